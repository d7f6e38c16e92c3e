package team

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestEachTaskRunsOnce(t *testing.T) {
	for _, threads := range []int{1, 2, 5, 32} {
		team := New(threads)
		busy := make([]atomic.Bool, threads)
		for round := range 2000 {
			runs := make([]int, round%13) // unsynchronized, for the race detector
			team.Run(len(runs), func(worker, task int) {
				if busy[worker].Swap(true) {
					t.Errorf("two tasks are on worker %d at once", worker)
				}
				runs[task]++
				busy[worker].Store(false)
			})
			for task, count := range runs {
				if count != 1 {
					t.Fatalf("%d threads: task %d of %d ran %d times", threads, task, len(runs), count)
				}
			}
		}
		team.Close()
	}
}

// Each task waits for all the others, so the test ends only if every parked
// worker wakes. The slow ones then make the caller park too.
func TestParkedWorkersWake(t *testing.T) {
	team := New(4)
	defer team.Close()
	for range 3 {
		for int(team.work.parked.Load()) < team.Size()-1 {
			time.Sleep(spinTime)
		}
		var arrived sync.WaitGroup
		var finished atomic.Int32
		arrived.Add(team.Size())
		team.Run(team.Size(), func(worker, _ int) {
			arrived.Done()
			arrived.Wait()
			for worker != 0 && team.done.parked.Load() == 0 {
				time.Sleep(spinTime)
			}
			finished.Add(1)
		})
		if got := int(finished.Load()); got != team.Size() {
			t.Fatalf("Run returned after %d tasks of %d", got, team.Size())
		}
	}
}

func TestCallerNeedsNoWorker(t *testing.T) {
	team := New(3)
	team.Close()
	next := 0
	team.Run(10, func(worker, task int) {
		if worker != 0 || task != next {
			t.Errorf("worker %d has task %d, want worker 0 and task %d", worker, task, next)
		}
		next++
	})
	if next != 10 {
		t.Errorf("%d tasks ran, want 10", next)
	}
}

func TestDefaultSize(t *testing.T) {
	team := New(0)
	defer team.Close()
	if got, want := team.Size(), runtime.GOMAXPROCS(0); got != want {
		t.Errorf("the size is %d, want %d", got, want)
	}
}

func TestRunAllocatesNothing(t *testing.T) {
	team := New(3)
	defer team.Close()
	do := func(_, _ int) { runtime.Gosched() }
	if count := testing.AllocsPerRun(100, func() { team.Run(8, do) }); count != 0 {
		t.Errorf("Run allocates %v times", count)
	}
}

func BenchmarkRun(b *testing.B) {
	team := New(0)
	defer team.Close()
	for b.Loop() {
		team.Run(team.Size(), func(_, _ int) {})
	}
}
