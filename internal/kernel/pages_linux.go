package kernel

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePage = 2 << 20

// preferHugePages asks Linux to back x with huge pages, which spares the
// large matrices most of their TLB misses.
func preferHugePages[T Float](x []T) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&x[0])), len(x)*sizeOf[T]())
	if skip := int(-uintptr(unsafe.Pointer(&x[0])) % hugePage); skip+hugePage <= len(bytes) {
		// This is only advice: the memory works as well without it.
		_ = unix.Madvise(bytes[skip:], unix.MADV_HUGEPAGE)
	}
}
