package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gridless-pde/gridless"
)

// Command is a gridless program, and a folder for what it writes.
type Command struct{ program, scratch string }

// NewCommand uses the given program, or builds one from the module in the current folder if that is empty.
func NewCommand(program string) (*Command, error) {
	scratch, err := os.MkdirTemp("", "gridless-bench-")
	if err != nil {
		return nil, err
	}
	c := &Command{program, scratch}
	if program == "" {
		c.program = filepath.Join(scratch, "gridless.exe")
		if output, err := exec.Command("go", "build", "-o", c.program, "github.com/gridless-pde/gridless/cmd/gridless").CombinedOutput(); err != nil {
			c.Close()
			return nil, fmt.Errorf("building gridless: %w\n%s", err, output)
		}
	}
	return c, nil
}

// Close removes all that was written.
func (c *Command) Close() { os.RemoveAll(c.scratch) }

// Run is one finished process.
type Run struct {
	gridless.Result
	// Wall is the seconds from the start of the process to its end.
	Wall float64 `json:"wall_seconds"`
	// PeakMB is the largest resident memory in millions of bytes, or 0 where the system does not tell.
	PeakMB float64 `json:"peak_mb"`
}

// TrueError returns the largest error of an unknown against its reference, relative to the variation, or NaN if there is none.
func (r Run) TrueError() float64 {
	worst := math.NaN()
	for _, score := range r.Reference {
		if own := score.RelativeToVariation; own != nil && !(worst >= *own) {
			worst = *own
		}
	}
	return worst
}

// Solve runs gridless solve on the text of standard input or a file, with further environment variables.
// A run that does not converge is no error.
func (c *Command) Solve(stdin []byte, env []string, args ...string) (Run, error) {
	folder := filepath.Join(c.scratch, "run")
	defer os.RemoveAll(folder)
	process := exec.Command(c.program, append([]string{"solve", "--json", "--progress", "off", "-o", folder}, args...)...)
	var complaints bytes.Buffer
	process.Stdin, process.Stderr, process.Env = bytes.NewReader(stdin), &complaints, append(os.Environ(), env...)
	start := time.Now()
	output, err := process.Output()
	run := Run{Wall: time.Since(start).Seconds()}
	if json.Unmarshal(output, &run.Result) != nil || run.Status == "" || run.Status == gridless.Failed {
		return run, fmt.Errorf("gridless solve gave no result (%v): %s", err, bytes.TrimSpace(complaints.Bytes()))
	}
	run.PeakMB = float64(peakBytes(process.ProcessState)) / 1e6
	return run, nil
}

// Tolerance returns the one that a problem file is solved to under some flags.
func (c *Command) Tolerance(args ...string) (float64, error) {
	process := exec.Command(c.program, append([]string{"check", "--json"}, args...)...)
	var complaints bytes.Buffer
	process.Stderr = &complaints
	output, err := process.Output()
	if err != nil {
		return 0, fmt.Errorf("gridless check: %w: %s", err, bytes.TrimSpace(complaints.Bytes()))
	}
	var description gridless.Description
	err = json.Unmarshal(output, &description)
	return description.Plan.Tolerance, err
}
