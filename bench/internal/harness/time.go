package harness

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Program returns the path of the gridless program.
func (c *Command) Program() string { return c.program }

// Path returns that of a file which Close removes.
func (c *Command) Path(name string) string { return filepath.Join(c.scratch, name) }

// Cost is what some work took. A figure that the system does not tell is 0.
type Cost struct {
	Seconds    float64 `json:"seconds"`
	CPUSeconds float64 `json:"cpu_seconds"`
	PeakMB     float64 `json:"peak_mb"`
}

// Time runs any process. Its error holds what the process complained of.
func Time(process *exec.Cmd) (Cost, error) {
	var complaints strings.Builder
	process.Stderr = &complaints
	start := time.Now()
	if err := process.Run(); err != nil {
		return Cost{}, fmt.Errorf("%s: %w: %s", process, err, &complaints)
	}
	state := process.ProcessState
	return Cost{time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), float64(peakBytes(state)) / 1e6}, nil
}

// TimeCall is Time for work within this process, and gives no memory.
func TimeCall(work func() error) (Cost, error) {
	start, used := time.Now(), processorTime()
	err := work()
	return Cost{Seconds: time.Since(start).Seconds(), CPUSeconds: (processorTime() - used).Seconds()}, err
}
