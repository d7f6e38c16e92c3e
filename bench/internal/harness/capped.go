package harness

import (
	"fmt"
	"os/exec"
	"strings"
)

// Usage is what a process took, and how it ended.
type Usage struct {
	// Exit is -1 if the process was killed.
	Exit       int     `json:"exit"`
	CPUSeconds float64 `json:"cpu_seconds"`
	PeakMB     float64 `json:"peak_mb"`
	Complaints string  `json:"-"`
}

// Capped runs any command in the scratch folder, with caps on its heap and its CPU time. It needs a POSIX shell.
func (c *Command) Capped(bytes int64, seconds int, args ...string) (Usage, error) {
	caps := fmt.Sprintf(`ulimit -d %d && ulimit -t %d && exec "$0" "$@"`, bytes>>10, seconds)
	process := exec.Command("sh", append([]string{"-c", caps, c.program}, args...)...)
	var complaints strings.Builder
	process.Dir, process.Stderr = c.scratch, &complaints
	if err := process.Run(); process.ProcessState == nil {
		return Usage{}, err
	}
	state := process.ProcessState
	return Usage{state.ExitCode(), (state.UserTime() + state.SystemTime()).Seconds(), float64(peakBytes(state)) / 1e6, complaints.String()}, nil
}
