package kernel

import (
	"fmt"
	"slices"
	"strings"
)

// An ISA names an instruction set.
type ISA string

// The instruction sets.
const (
	Plain  ISA = "go"
	AVX2   ISA = "avx2"
	AVX512 ISA = "avx512"
	NEON   ISA = "neon"
)

// An implementation is the routines of one instruction set in both precisions.
type implementation struct {
	isa    ISA
	single *Set[float32]
	double *Set[float64]
}

var implementations = append(accelerated(), implementation{Plain, plainSet[float32](), plainSet[float64]()})

// Supported lists the instruction sets that this CPU and build can run, best
// first. The last is always Plain.
func Supported() []ISA {
	var list []ISA
	for _, each := range implementations {
		list = append(list, each.isa)
	}
	return list
}

// Choose returns the instruction set of the given name, or the best one if the
// name is empty.
func Choose(name string) (ISA, error) {
	supported := Supported()
	if name == "" {
		return supported[0], nil
	}
	if slices.Contains(supported, ISA(name)) {
		return ISA(name), nil
	}
	var names []string
	for _, isa := range supported {
		names = append(names, string(isa))
	}
	return "", fmt.Errorf("instruction set %q is not available on this machine; choose from %s", name, strings.Join(names, ", "))
}

// For returns the routines of an instruction set, which must be supported.
func For[T Float](isa ISA) *Set[T] {
	for _, each := range implementations {
		if each.isa != isa {
			continue
		}
		if set, ok := any(each.single).(*Set[T]); ok {
			return set
		}
		return any(each.double).(*Set[T])
	}
	panic(fmt.Sprintf("kernel: unsupported instruction set %q", isa))
}
