package nvidia

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"unsafe"
	"weak"
)

// Address is a place in the device's memory.
type Address uint64

// Array is memory of the device for some Ts, which hold no Go pointers. It is
// freed some time after the garbage collector has found it out of use. The zero value is empty.
type Array[T any] struct {
	*block
	capacity int
}

type block struct {
	address Address
	device  *Device // also keeps it from being batched with other small objects, which would delay its collection
}

// memory is what a device has allocated.
type memory struct {
	blocks map[Address]weak.Pointer[block]
	// staging is pinned memory through which uploads go without waiting for the queue. Its first staged bytes are in use.
	staging []byte
	staged  int
	copies  [][2][]byte // to and from
}

const stagingBytes = 32 << 20

// At returns the address of element i.
func (a *Array[T]) At(i int) Address {
	if a.block == nil {
		return 0
	}
	return a.address + Address(i*sizeOf[T]())
}

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*sizeOf[T]())
}

// Reserve makes room for count elements. If that moves the array, its contents are lost.
func (a *Array[T]) Reserve(d *Device, count int) {
	if count <= a.capacity {
		return
	}
	if a.block != nil {
		d.free(a.address)
		count += count / 8 // what has grown once will vary again
	}
	a.block, a.capacity = d.allocate(count*sizeOf[T]()), count
}

// Set makes the array hold the runs of values, end to end.
func (a *Array[T]) Set(d *Device, runs ...[]T) {
	a.Reserve(d, lengthOf(runs))
	// Runs that lie together in the staging memory go as one copy.
	to, first := a.At(0), d.staged
	flush := func() {
		if size := d.staged - first; size > 0 {
			d.call(d.driver, "cuMemcpyHtoDAsync_v2", uintptr(to), uintptr(unsafe.Pointer(&d.staging[first])), uintptr(size), 0)
			to += Address(size)
		}
	}
	for _, run := range runs {
		for data := bytesOf(run); len(data) > 0 && d.err == nil; {
			if d.staged == len(d.staging) {
				flush()
				d.resetStaging()
				first = 0
			}
			size := copy(d.staging[d.staged:], data)
			data, d.staged = data[size:], d.staged+size
		}
	}
	flush()
}

// Offer is Set for a kernel to finish, by copying count elements from an address in the host's memory. It
// must be the next one queued. Large arrays are simply set, and the count is 0. Share spreads the copying over threads.
func (a *Array[T]) Offer(d *Device, share func(tasks int, do func(worker, task int)), runs ...[]T) (from Address, count int) {
	const mostBytes, taskBytes, alignment = 1 << 20, 16 << 10, 128
	count = lengthOf(runs)
	a.Reserve(d, count)
	size := count * sizeOf[T]()
	if d.staged += -d.staged & (alignment - 1); size <= mostBytes && d.staged+size >= len(d.staging) {
		d.resetStaging()
	}
	if size > mostBytes || d.err != nil {
		a.Set(d, runs...)
		return 0, 0
	}
	from, d.copies = Address(uintptr(unsafe.Pointer(&d.staging[d.staged]))), d.copies[:0]
	for _, run := range runs {
		for piece := range slices.Chunk(bytesOf(run), taskBytes) {
			d.copies = append(d.copies, [2][]byte{d.staging[d.staged:], piece})
			d.staged += len(piece)
		}
	}
	share(len(d.copies), func(_, task int) { copy(d.copies[task][0], d.copies[task][1]) })
	return from, count
}

func lengthOf[T any](runs [][]T) (count int) {
	for _, run := range runs {
		count += len(run)
	}
	return count
}

func (d *Device) resetStaging() {
	d.staged = 0
	if d.staging != nil {
		d.call(d.driver, "cuCtxSynchronize")
		return
	}
	var pinned *byte
	if d.call(d.driver, "cuMemAllocHost_v2", uintptr(unsafe.Pointer(&pinned)), stagingBytes); d.err == nil {
		d.staging = unsafe.Slice(pinned, stagingBytes)
	}
}

// Get waits for all work, and copies the elements from first on.
func (a *Array[T]) Get(d *Device, values []T, first int) {
	if data := bytesOf(values); len(data) > 0 {
		d.call(d.driver, "cuMemcpyDtoH_v2", uintptr(unsafe.Pointer(&data[0])), uintptr(a.At(first)), uintptr(len(data)))
		d.staged = 0
	}
}

// Zero makes the array hold count zeros.
func (a *Array[T]) Zero(d *Device, count int) {
	if a.Reserve(d, count); count > 0 {
		d.call(d.driver, "cuMemsetD8Async", uintptr(a.At(0)), 0, uintptr(count*sizeOf[T]()), 0)
	}
}

func (d *Device) allocate(bytes int) *block {
	b := &block{device: d}
	if d.err != nil {
		return b
	}
	d.freeUnused()
	err := d.try(d.driver, "cuMemAlloc_v2", uintptr(unsafe.Pointer(&b.address)), uintptr(bytes))
	if failure, ok := errors.AsType[*statusError](err); ok && failure.status == statusOutOfMemory {
		runtime.GC()
		d.freeUnused()
		if d.try(d.driver, "cuMemAlloc_v2", uintptr(unsafe.Pointer(&b.address)), uintptr(bytes)) != nil {
			d.err = fmt.Errorf("the %s has no room for %d MB more; use a smaller network or fewer points, or end its other jobs", d.Name, 1+bytes>>20)
			return b
		}
		err = nil
	}
	if d.err = err; err == nil {
		if d.blocks == nil {
			d.blocks = map[Address]weak.Pointer[block]{}
		}
		d.blocks[b.address] = weak.Make(b)
	}
	return b
}

func (d *Device) freeUnused() {
	for address, b := range d.blocks {
		if b.Value() == nil {
			d.free(address)
		}
	}
}

// free waits, since queued work may still use the memory.
func (d *Device) free(address Address) {
	if _, ok := d.blocks[address]; ok {
		d.call(d.driver, "cuCtxSynchronize")
		d.Fail(d.try(d.driver, "cuMemFree_v2", uintptr(address)))
		delete(d.blocks, address)
	}
}

func (d *Device) freeAll() {
	_ = d.try(d.driver, "cuCtxSynchronize")
	for address := range d.blocks {
		_ = d.try(d.driver, "cuMemFree_v2", uintptr(address))
	}
	if d.staging != nil {
		_ = d.try(d.driver, "cuMemFreeHost", uintptr(unsafe.Pointer(&d.staging[0])))
	}
	d.memory = memory{}
}
