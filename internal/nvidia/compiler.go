package nvidia

import (
	"fmt"
	"math"
	"strings"
	"unsafe"
)

// Compiler is NVRTC. It needs neither a GPU nor a driver.
type Compiler struct{ *library }

// NewCompiler loads the newest version that it finds.
func NewCompiler() (*Compiler, error) { return newCompiler(math.MaxInt32) }

func newCompiler(driverVersion int32) (*Compiler, error) {
	l, err := loadToolkit("NVRTC", driverVersion, "libnvrtc.so.13", "libnvrtc.so.12")
	return &Compiler{l}, err
}

// Compile returns the machine code of CUDA C++ for a compute capability, such as 90. All functions are the device's.
func (c *Compiler) Compile(source string, capability int) ([]byte, error) {
	var program, size uintptr
	if err := c.call("nvrtcCreateProgram", uintptr(unsafe.Pointer(&program)), uintptr(unsafe.Pointer(cString(source))), uintptr(unsafe.Pointer(cString("gridless.cu"))), 0, 0, 0); err != nil {
		return nil, err
	}
	defer func() { _ = c.call("nvrtcDestroyProgram", uintptr(unsafe.Pointer(&program))) }()
	fetch := func(sizeOf, contents string) ([]byte, error) {
		if err := c.call(sizeOf, program, uintptr(unsafe.Pointer(&size))); err != nil {
			return nil, err
		}
		data := make([]byte, size+1)
		return data[:size], c.call(contents, program, uintptr(unsafe.Pointer(&data[0])))
	}
	options := []*byte{cString(fmt.Sprint("--gpu-architecture=sm_", capability)), cString("--std=c++17"), cString("--device-as-default-execution-space"), cString("--disable-warnings")}
	if err := c.call("nvrtcCompileProgram", program, uintptr(len(options)), uintptr(unsafe.Pointer(&options[0]))); err != nil {
		log, _ := fetch("nvrtcGetProgramLogSize", "nvrtcGetProgramLog")
		return nil, fmt.Errorf("cannot compile for sm_%d: %w: %.2000s", capability, err, strings.TrimSpace(untilNul(log)))
	}
	return fetch("nvrtcGetCUBINSize", "nvrtcGetCUBIN")
}
