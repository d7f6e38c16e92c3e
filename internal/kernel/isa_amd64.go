//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

// accelerated lists the assembly that this CPU can run, best first.
func accelerated() []implementation {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	var list []implementation
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		list = append(list, implementation{AVX512, setAVX512Float32(), setAVX512Float64()})
	}
	return append(list, implementation{AVX2, setAVX2Float32(), setAVX2Float64()})
}
