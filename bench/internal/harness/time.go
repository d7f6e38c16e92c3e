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

// Time runs any command, and discards what it prints.
func (c *Command) Time(args ...string) (seconds, peakMB float64, err error) {
	var complaints strings.Builder
	process, start := exec.Command(c.program, args...), time.Now()
	process.Stderr = &complaints
	if err := process.Run(); err != nil {
		return 0, 0, fmt.Errorf("gridless %s: %w: %s", args[0], err, &complaints)
	}
	return time.Since(start).Seconds(), float64(peakBytes(process.ProcessState)) / 1e6, nil
}
