//go:build !(linux && (amd64 || arm64)) || static

package dynlib

import "errors"

var errNoLoader = errors.New("this build of Gridless cannot load libraries, which takes Linux and a build without the tag static")

// Open always fails.
func Open(string, bool) (uintptr, error) { return 0, errNoLoader }

// Close always fails.
func Close(uintptr) error { return errNoLoader }

// Lookup always fails.
func Lookup(uintptr, string) (uintptr, error) { return 0, errNoLoader }

// Invoke can be given no function.
func Invoke(uintptr, []uintptr) int32 { panic(errNoLoader) }
