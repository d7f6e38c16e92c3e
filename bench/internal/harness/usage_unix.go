//go:build unix

package harness

import (
	"os"
	"runtime"
	"syscall"
	"time"
)

func peakBytes(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak * 1024
}

// processorTime returns that which this process has used.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails for a bad argument only
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
