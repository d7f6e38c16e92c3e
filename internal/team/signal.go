package team

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// spinTime is about twice the cost of parking a thread and waking it.
	spinTime = 200 * time.Microsecond
	// pollsPerYield keeps each stretch of spinning to a few microseconds.
	pollsPerYield = 1000
)

// A signal lets goroutines wait for a condition on atomic variables.
type signal struct {
	ready  func() bool
	parked atomic.Int32
	mutex  sync.Mutex
	wake   sync.Cond
}

func (s *signal) init(ready func() bool) {
	s.ready = ready
	s.wake.L = &s.mutex
}

// wait returns once the condition has been seen to hold.
func (s *signal) wait() {
	if s.spin() {
		return
	}
	s.mutex.Lock()
	// Counting before looking means that either this goroutine sees the
	// condition or notify sees the count.
	s.parked.Add(1)
	for !s.ready() {
		s.wake.Wait()
	}
	s.parked.Add(-1)
	s.mutex.Unlock()
}

// spin polls the condition for spinTime, and reports whether it came to hold.
func (s *signal) spin() bool {
	if s.ready() {
		return true
	}
	for start := time.Now(); time.Since(start) < spinTime; runtime.Gosched() {
		for range pollsPerYield {
			if s.ready() {
				return true
			}
		}
	}
	return false
}

// notify wakes the parked goroutines. Call it after making the condition true.
func (s *signal) notify() {
	if s.parked.Load() > 0 {
		s.mutex.Lock()
		s.wake.Broadcast()
		s.mutex.Unlock()
	}
}
