package machine

import (
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// caps returns those of the container, the heap and the address space. One that cannot be read is 0.
func caps() []uint64 {
	container, _ := memlimit.FromCgroup()
	var heap, addresses syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_DATA, &heap)
	_ = syscall.Getrlimit(syscall.RLIMIT_AS, &addresses)
	return []uint64{container, heap.Cur, addresses.Cur}
}
