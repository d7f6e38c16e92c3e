package main

import (
	"cmp"
	"runtime/debug"
)

// release is set by the linker in a release build.
var release string

// version falls back on what the go command recorded: the module's version, or one made from the commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(release, info.Main.Version, "(devel)")
	}
	return cmp.Or(release, "(devel)")
}
