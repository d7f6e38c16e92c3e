//go:build !noasm

package kernel

// accelerated needs no test of the CPU, since Go itself requires NEON on arm64.
func accelerated() []implementation {
	return []implementation{{NEON, setNEONFloat32(), setNEONFloat64()}}
}
