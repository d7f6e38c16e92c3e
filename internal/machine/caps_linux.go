package machine

import (
	"fmt"
	"os"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// caps returns those of the container, the heap and the address space. One that cannot be read is 0.
func caps() []uint64 {
	container, _ := memlimit.FromCgroup()
	var heap, addresses syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_DATA, &heap)
	_ = syscall.Getrlimit(syscall.RLIMIT_AS, &addresses)
	return []uint64{container, heap.Cur, addresses.Cur - min(addresses.Cur, reserved())}
}

// reserved returns the addresses that are taken and hold nothing, of which Go's runtime has over a gigabyte.
func reserved() uint64 {
	var all, resident uint64
	pages, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(pages), &all, &resident)
	return (all - resident) * uint64(os.Getpagesize())
}
