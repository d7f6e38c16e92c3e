//go:build !(linux && (amd64 || arm64)) || static

package nvidia

import "errors"

var errNoLoader = errors.New("this build of Gridless cannot load libraries, which takes Linux and a build without the tag static")

func dlopen(string) (uintptr, error) { return 0, errNoLoader }

func dlsym(uintptr, string) (uintptr, error) { return 0, errNoLoader }

func invoke(uintptr, []uintptr) uintptr { panic(errNoLoader) }
