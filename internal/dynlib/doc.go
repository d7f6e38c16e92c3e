// Package dynlib loads shared libraries at run time, without cgo. The build
// tag static leaves the loader out, and with it all dynamic linking.
package dynlib
