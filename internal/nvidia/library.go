package nvidia

import (
	"bytes"
	"fmt"

	"github.com/gridless-pde/gridless/internal/dynlib"
)

// library is a shared library whose functions take whole numbers and pointers, and return a status.
type library struct {
	title     string
	handle    uintptr
	functions map[string]uintptr
}

// load opens the first of the files that the system's loader finds.
func load(title, remedy string, files ...string) (*library, error) {
	handle, _, err := dynlib.OpenFirst(files, false)
	if err != nil {
		return nil, fmt.Errorf("cannot load %s (%w); %s", title, err, remedy)
	}
	return &library{title, handle, map[string]uintptr{}}, nil
}

// loadToolkit opens a library of CUDA 13 or 12. An older driver cannot run what CUDA 13 makes.
func loadToolkit(title string, driverVersion int32, of13, of12 string) (*library, error) {
	const remedy = "install the CUDA toolkit, version %s, and add its folder of libraries to LD_LIBRARY_PATH"
	const cuda13 = 13000
	if driverVersion < cuda13 {
		return load(title, fmt.Sprintf(remedy, "12"), of12)
	}
	return load(title, fmt.Sprintf(remedy, "12 or 13"), of13, of12)
}

// statusError is a call that did not return success.
type statusError struct {
	library, function string
	status            int32
}

func (e *statusError) Error() string {
	return fmt.Sprintf("%s of %s failed with status %d", e.function, e.library, e.status)
}

//go:uintptrescapes
func (l *library) call(name string, args ...uintptr) error {
	function, ok := l.functions[name]
	if !ok {
		var err error
		if function, err = dynlib.Lookup(l.handle, name); err != nil {
			return fmt.Errorf("%s has no function %s; install a newer version", l.title, name)
		}
		l.functions[name] = function
	}
	if status := dynlib.Invoke(function, args); status != 0 {
		return &statusError{l.title, name, status}
	}
	return nil
}

func cString(text string) *byte { return &append([]byte(text), 0)[0] }

func untilNul(text []byte) string {
	text, _, _ = bytes.Cut(text, []byte{0})
	return string(text)
}
