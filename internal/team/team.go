package team

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A Team is a fixed set of workers. One goroutine at a time may call Run.
type Team struct {
	size int

	// The current loop. A worker reads these only while it holds a task, and
	// Run cannot return, and so cannot replace them, until it has finished.
	do    func(worker, task int)
	tasks int

	unclaimed  atomic.Int64
	unfinished atomic.Int64
	closed     atomic.Bool

	work, done signal
	workers    sync.WaitGroup
}

// New starts a team of the given size, or of GOMAXPROCS if threads <= 0.
// The caller of Run is worker 0, so a team of one starts no goroutine.
func New(threads int) *Team {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	t := &Team{size: threads}
	t.work.init(func() bool { return t.unclaimed.Load() > 0 || t.closed.Load() })
	t.done.init(func() bool { return t.unfinished.Load() == 0 })
	for worker := 1; worker < threads; worker++ {
		t.workers.Go(func() {
			for !t.closed.Load() {
				t.drain(worker)
				t.work.wait()
			}
		})
	}
	return t
}

// Size returns the number of workers, the caller of Run included.
func (t *Team) Size() int { return t.size }

// Run calls do once for each task in [0, tasks) and returns when all calls have
// returned. Tasks are handed out in order to whichever worker is free, so Run
// never waits for a worker that has not taken one. It allocates nothing, and do
// must not call it.
func (t *Team) Run(tasks int, do func(worker, task int)) {
	if t.size == 1 || tasks <= 1 {
		for task := range tasks {
			do(0, task)
		}
		return
	}
	t.do, t.tasks = do, tasks
	t.unfinished.Store(int64(tasks))
	t.unclaimed.Store(int64(tasks))
	t.work.notify()
	t.drain(0)
	t.done.wait()
	t.do = nil
}

// Close stops the workers. Any later Run does all its tasks in the caller.
func (t *Team) Close() {
	t.closed.Store(true)
	t.work.notify()
	t.workers.Wait()
}

// drain does tasks until none is left to claim.
func (t *Team) drain(worker int) {
	for {
		left := t.unclaimed.Load()
		if left == 0 {
			return
		}
		if !t.unclaimed.CompareAndSwap(left, left-1) {
			continue
		}
		t.do(worker, t.tasks-int(left))
		if t.unfinished.Add(-1) == 0 {
			t.done.notify()
		}
	}
}
