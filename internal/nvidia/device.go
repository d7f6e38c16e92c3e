package nvidia

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"unsafe"
)

// Device is the first GPU that the driver shows. Work is queued, and done in
// order. After a failure all calls do nothing, and Err tells why. It serves one goroutine at a time.
type Device struct {
	Name string
	// Capability is the compute capability, such as 90. SharedBytes is the most shared memory that a block can have.
	Capability, Multiprocessors, SharedBytes int

	driver   *library
	version  int32
	ordinal  int32
	context  uintptr
	compiler *Compiler
	modules  map[string]uintptr // by source
	launch   [1]unsafe.Pointer  // the arguments of a kernel
	memory
	algebra
	err error
}

// Values of the driver's enumerations.
const (
	attributeMultiprocessors = 16
	attributeMajor           = 75
	attributeMinor           = 76
	attributeSharedBytes     = 97
	functionSharedBytes      = 8
	statusOutOfMemory        = 2
)

// Open loads the driver and NVRTC. The caller must Close the device.
func Open() (*Device, error) {
	driver, err := load("the NVIDIA driver", "install it, or use --device cpu", "libcuda.so.1")
	if err != nil {
		return nil, err
	}
	d := &Device{driver: driver, modules: map[string]uintptr{}}
	attribute := func(which uintptr) int {
		var value int32
		d.call(driver, "cuDeviceGetAttribute", uintptr(unsafe.Pointer(&value)), which, uintptr(d.ordinal))
		return int(value)
	}
	name := make([]byte, 256)
	d.call(driver, "cuInit", 0)
	d.call(driver, "cuDriverGetVersion", uintptr(unsafe.Pointer(&d.version)))
	d.call(driver, "cuDeviceGet", uintptr(unsafe.Pointer(&d.ordinal)), 0)
	d.call(driver, "cuDeviceGetName", uintptr(unsafe.Pointer(&name[0])), uintptr(len(name)), uintptr(d.ordinal))
	d.Name, d.Capability = untilNul(name), 10*attribute(attributeMajor)+attribute(attributeMinor)
	d.Multiprocessors, d.SharedBytes = attribute(attributeMultiprocessors), attribute(attributeSharedBytes)
	if d.err != nil {
		return nil, fmt.Errorf("%w; check that nvidia-smi lists a GPU and CUDA_VISIBLE_DEVICES does not hide it, or use --device cpu", d.err)
	}
	// CUDA 13 has dropped these GPUs, though a driver of that version still runs them.
	const oldestOf13, latestOf12 = 75, 12990
	if d.Capability < oldestOf13 {
		d.version = min(d.version, latestOf12)
	}
	if d.compiler, err = newCompiler(d.version); err != nil {
		return nil, err
	}
	var context uintptr
	if d.call(driver, "cuDevicePrimaryCtxRetain", uintptr(unsafe.Pointer(&context)), uintptr(d.ordinal)); d.err != nil {
		return nil, d.err
	}
	d.context = context
	return d, nil
}

// Close frees all that the device holds. Err keeps its value.
func (d *Device) Close() {
	if d.context == 0 {
		return
	}
	d.closeAlgebra()
	d.freeAll()
	for _, module := range d.modules {
		_ = d.try(d.driver, "cuModuleUnload", module)
	}
	_ = d.driver.call("cuDevicePrimaryCtxRelease_v2", uintptr(d.ordinal))
	d.context = 0
}

// Err returns the first failure.
func (d *Device) Err() error { return d.err }

// Fail makes an error the device's failure, unless it is nil or there is one already.
func (d *Device) Fail(err error) { d.err = cmp.Or(d.err, err) }

//go:uintptrescapes
func (d *Device) call(l *library, name string, args ...uintptr) {
	if d.err == nil {
		d.err = d.try(l, name, args...)
	}
}

// try calls a function even after a failure. A context belongs to a thread, and goroutines move between threads.
//
//go:uintptrescapes
func (d *Device) try(l *library, name string, args ...uintptr) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if d.context != 0 {
		if err := d.driver.call("cuCtxSetCurrent", d.context); err != nil {
			return d.explained(err)
		}
	}
	return d.explained(l.call(name, args...))
}

// explained adds the driver's own words to one of its errors.
func (d *Device) explained(err error) error {
	failure, ok := errors.AsType[*statusError](err)
	if !ok || failure.library != d.driver.title {
		return err
	}
	var text *byte
	if d.driver.call("cuGetErrorString", uintptr(failure.status), uintptr(unsafe.Pointer(&text))) != nil {
		return err
	}
	length := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(text), length)) != 0 {
		length++
	}
	return fmt.Errorf("%w: %s", err, unsafe.String(text, length))
}

// Kernel is a compiled function whose one argument is an A.
type Kernel[A any] struct {
	device   *Device
	function uintptr
	// Argument is what the next launch passes. It must have the layout of the kernel's struct, and no Go pointers.
	Argument A
}

// NewKernel returns a kernel of the source, which is compiled on first use. It may take all of the shared memory.
func NewKernel[A any](d *Device, source, name string) *Kernel[A] {
	module, ok := d.modules[source]
	if !ok && d.err == nil {
		code, err := d.compiler.Compile(source, d.Capability)
		d.Fail(err)
		if d.call(d.driver, "cuModuleLoadData", uintptr(unsafe.Pointer(&module)), uintptr(unsafe.Pointer(unsafe.SliceData(code)))); d.err == nil {
			d.modules[source] = module
		}
	}
	k := &Kernel[A]{device: d}
	d.call(d.driver, "cuModuleGetFunction", uintptr(unsafe.Pointer(&k.function)), module, uintptr(unsafe.Pointer(cString(name))))
	d.call(d.driver, "cuFuncSetAttribute", k.function, functionSharedBytes, uintptr(d.SharedBytes))
	return k
}

// Launch queues the kernel, unless there are no blocks.
func (k *Kernel[A]) Launch(blocks, threads, sharedBytes int) {
	if d := k.device; blocks > 0 {
		d.launch[0] = unsafe.Pointer(&k.Argument)
		d.call(d.driver, "cuLaunchKernel", k.function, uintptr(blocks), 1, 1, uintptr(threads), 1, 1, uintptr(sharedBytes), 0, uintptr(unsafe.Pointer(&d.launch)), 0)
	}
}
