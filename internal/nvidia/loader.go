//go:build linux && (amd64 || arm64) && !static

package nvidia

import "github.com/ebitengine/purego"

func dlopen(name string) (uintptr, error) { return purego.Dlopen(name, purego.RTLD_LAZY) }

func dlsym(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

func invoke(function uintptr, args []uintptr) uintptr {
	result, _, _ := purego.SyscallN(function, args...)
	return result
}
