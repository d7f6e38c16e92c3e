package mpi

import (
	"unsafe"

	"github.com/gridless-pde/gridless/internal/dynlib"
)

// reduction holds all that MPI is given the address of. That is thus on the heap, where it cannot move, and a call allocates nothing.
type reduction struct {
	numbers []float64
	args    [7]uintptr
	request uintptr
	done    int32
	status  [8]uintptr // larger than that of either library
}

// Sum replaces each number by its sum over the ranks. All get the same bits.
func (w *World) Sum(numbers []float64) { w.reduce(numbers, w.library.sum) }

// Max replaces each number by the largest of any rank.
func (w *World) Max(numbers []float64) { w.reduce(numbers, w.library.max) }

func (w *World) reduce(numbers []float64, operation uintptr) {
	l, function := w.library, w.library.allreduce
	if w.patient {
		function = l.iallreduce // which also takes the last argument
	}
	for w.numbers = numbers; len(w.numbers) > 0; {
		count := min(len(w.numbers), mostElements)
		w.invoke(function, l.inPlace, address(&w.numbers[0]), uintptr(count), l.double, operation, l.world, address(&w.request))
		if w.patient {
			w.await()
		}
		w.numbers = w.numbers[count:]
	}
	w.numbers = nil
}

func (w *World) await() {
	const testsPerSleep, microseconds = 64, 50
	for {
		for range testsPerSleep {
			if w.invoke(w.library.test, address(&w.request), address(&w.done), address(&w.status)); w.done != 0 {
				return
			}
		}
		w.invoke(w.library.usleep, microseconds) // Go's own sleep can last a millisecond
	}
}

func (w *World) invoke(function uintptr, args ...uintptr) {
	dynlib.Invoke(function, w.args[:copy(w.args[:], args)])
}

func address[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }
