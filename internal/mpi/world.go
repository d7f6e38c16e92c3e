package mpi

import (
	"fmt"
	"hash/crc32"
	"os"
	"runtime"
	"unsafe"

	"github.com/gridless-pde/gridless/internal/dynlib"
)

// mostElements keeps the count of a call well within a C int.
const mostElements = 1 << 27

// World is all the processes of a launch. They must call its methods in the same order, one goroutine at a time.
type World struct {
	library         *library
	rank, size      int32
	threads         int
	closing, closed chan struct{}
	// patient ranks sleep while they wait, since MPI's own spinning would keep the awaited rank off its core.
	patient bool
	reduction
}

// Join returns nil unless the program was started as one of several processes. A program can join only once.
func Join() (*World, error) {
	size, files := launch()
	if size <= 1 {
		return nil, nil
	}
	// UCX would take over the signals that Go's panics rest on.
	os.Setenv("UCX_HANDLE_ERRORS", "none")
	os.Setenv("UCX_ERROR_SIGNALS", "")
	// Its hooks in libc are slow to install, and do not see Go return memory, which would leave its cache of pinned pages stale.
	os.Setenv("UCX_MEM_EVENTS", "no")
	os.Setenv("UCX_RCACHE_ENABLE", "n")
	w, err := open(files, size)
	if err != nil {
		return nil, fmt.Errorf("this is one of %d processes, but it cannot use MPI (%w); "+
			"add the folder of the launcher's own MPICH or Open MPI library to LD_LIBRARY_PATH, or name its file in %s", size, err, Variable)
	}
	cores, neighbours := runtime.GOMAXPROCS(0), w.countAlike(seat())
	shortage := []float64{float64(neighbours - cores)}
	w.Max(shortage)
	w.threads, w.patient = max(1, cores/neighbours), shortage[0] > 0
	return w, nil
}

func open(files []string, size int) (*World, error) {
	l, err := load(files)
	if err != nil {
		return nil, err
	}
	w, started := &World{library: l, closing: make(chan struct{}), closed: make(chan struct{})}, make(chan error)
	go w.live(started)
	if err := <-started; err != nil {
		return nil, err
	}
	w.patient = true // until it is known that each rank has a core
	call(l.rank, l.world, uintptr(unsafe.Pointer(&w.rank)))
	call(l.size, l.world, uintptr(unsafe.Pointer(&w.size)))
	if w.Size() != size {
		w.Close()
		return nil, fmt.Errorf("%s sees only %d, so it does not belong to the launcher", l.file, w.size)
	}
	return w, nil
}

// live starts and ends MPI, which must happen on one thread. Between, any thread may call it.
func (w *World) live(started chan<- error) {
	const serialized = 2 // MPI_THREAD_SERIALIZED
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var provided int32
	if status := call(w.library.initThread, 0, 0, serialized, uintptr(unsafe.Pointer(&provided))); status != 0 || provided < serialized {
		started <- fmt.Errorf("%s does not start with MPI_THREAD_SERIALIZED: it gives status %d and level %d", w.library.file, status, provided)
		return
	}
	started <- nil
	<-w.closing
	call(w.library.finalize)
	dynlib.Close(w.library.handle) // only then does MPICH take leave of its launcher, which would otherwise kill the job
	close(w.closed)
}

// Close waits for the other processes to close. One that exits without it ends the job.
func (w *World) Close() {
	w.patient = true
	w.Sum([]float64{0})
	close(w.closing)
	<-w.closed
}

// Rank numbers the process, from 0.
func (w *World) Rank() int { return int(w.rank) }

// Size returns the number of processes.
func (w *World) Size() int { return int(w.size) }

// Threads returns this process's part of the cores that it may run on.
func (w *World) Threads() int { return w.threads }

// Broadcast returns the data of one rank.
func (w *World) Broadcast(data []byte, from int) []byte {
	length := []float64{0}
	if w.Rank() == from {
		length[0] = float64(len(data))
	}
	if w.Sum(length); w.Rank() != from {
		data = make([]byte, int(length[0]))
	}
	for at, l := 0, w.library; at < len(data); at += mostElements {
		call(l.bcast, uintptr(unsafe.Pointer(&data[at])), uintptr(min(len(data)-at, mostElements)), l.byte, uintptr(from), l.world)
	}
	return data
}

// countAlike returns how many ranks give the same text as this one.
func (w *World) countAlike(text string) (count int) {
	hashes := make([]float64, w.size)
	hashes[w.rank] = float64(crc32.ChecksumIEEE([]byte(text)))
	w.Sum(hashes)
	for _, hash := range hashes {
		if hash == hashes[w.rank] {
			count++
		}
	}
	return count
}
