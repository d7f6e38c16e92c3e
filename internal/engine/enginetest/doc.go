// Package enginetest holds the programs on which every engine is tested.
package enginetest
