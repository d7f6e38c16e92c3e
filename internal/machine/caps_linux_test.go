package machine

import (
	"slices"
	"syscall"
	"testing"
)

func TestCapsOfTheProcessCount(t *testing.T) {
	for _, resource := range []int{syscall.RLIMIT_DATA, syscall.RLIMIT_AS} {
		var old syscall.Rlimit
		if err := syscall.Getrlimit(resource, &old); err != nil {
			t.Fatal(err)
		}
		lowered := syscall.Rlimit{Cur: min(old.Cur, 1<<60) - 4096, Max: old.Max}
		if err := syscall.Setrlimit(resource, &lowered); err != nil {
			t.Fatal(err)
		}
		found, isNear := caps(), func(bytes uint64) bool { return bytes <= lowered.Cur && lowered.Cur-bytes <= 2*reserved() }
		if err := syscall.Setrlimit(resource, &old); err != nil || !slices.ContainsFunc(found, isNear) {
			t.Errorf("the caps %v lack %d: %v", found, lowered.Cur, err)
		}
	}
}
