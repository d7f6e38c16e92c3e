//go:build linux && (amd64 || arm64) && !static

package dynlib

import "github.com/ebitengine/purego"

// Open loads a library. Global offers its symbols to the plug-ins that it loads in turn.
func Open(file string, global bool) (uintptr, error) {
	if global {
		return purego.Dlopen(file, purego.RTLD_LAZY|purego.RTLD_GLOBAL)
	}
	return purego.Dlopen(file, purego.RTLD_LAZY)
}

// Close unloads a library, which runs what it has left for the exit. A Go program never would.
func Close(library uintptr) error { return purego.Dlclose(library) }

// Lookup returns the address of a function or a variable.
func Lookup(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

// Invoke calls a function that takes whole numbers and pointers, and returns a status.
func Invoke(function uintptr, args []uintptr) int32 {
	result, _, _ := purego.SyscallN(function, args...)
	return int32(result)
}
