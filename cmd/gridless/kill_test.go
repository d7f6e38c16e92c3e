//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

// solveArguments are those of a run that anneals, and takes some tenths of a second.
func solveArguments(folder string, steps int, more ...string) []string {
	return append([]string{
		"solve", "../../examples/heat.yaml", "-o", folder, "--steps", strconv.Itoa(steps), "--tolerance", "1e-13", "--threads", "1",
		"--set", "constants.k.anneal_from=0.3", "--set", "network={layers: 3, width: 10}",
	}, more...)
}

// solveToBudget returns the bytes of the model.
func solveToBudget(t *testing.T, folder string, steps int, more ...string) []byte {
	t.Helper()
	process := exec.Command("gridless", solveArguments(folder, steps, more...)...)
	output, _ := process.CombinedOutput()
	model, err := os.ReadFile(filepath.Join(folder, "model.safetensors"))
	if process.ProcessState.ExitCode() != exitUnconverged || err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return model
}

func TestKilledRunsResumeToTheSameBits(t *testing.T) {
	kills := 2
	if slow.Wanted() {
		kills = 50
		t.Run("between checkpoints", func(t *testing.T) { killAndResume(t, kills, 300, "0.2") })
	}
	// Checkpoints this close together let a kill fall within the writing of one.
	t.Run("during checkpoints", func(t *testing.T) { killAndResume(t, kills, 60, "0.002") })
}

func killAndResume(t *testing.T, kills, steps int, every string) {
	began := time.Now()
	want := solveToBudget(t, t.TempDir(), steps)
	duration, random := time.Since(began), rand.New(rand.NewPCG(1, 2))
	for range kills {
		folder := t.TempDir()
		process := exec.Command("gridless", solveArguments(folder, steps, "--checkpoint-every", every)...)
		if err := process.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(1.2 * random.Float64() * float64(duration)))
		process.Process.Kill()
		process.Wait()
		if _, err := gridless.Open(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Error(err)
		}
		if !bytes.Equal(solveToBudget(t, folder, steps, "--resume"), want) {
			t.Error("the resumed run ends with other bits")
		}
		if staged, _ := filepath.Glob(filepath.Join(folder, ".*.tmp")); len(staged) > 0 {
			t.Errorf("%s stay behind", staged)
		}
	}
}

// A run that begins anew also ends with the same bits, so this shows that the work before a kill is kept.
func TestCheckpointIsWrittenWhileTheRunLives(t *testing.T) {
	folder := t.TempDir()
	endless := []string{"solve", "../../examples/burgers.yaml", "-o", folder, "--tolerance", "1e-14", "--threads", "1", "--checkpoint-every", "1e-9"}
	process := exec.CommandContext(t.Context(), "gridless", append(endless, "--progress", "json")...)
	progress, err := process.StderrPipe()
	if err != nil || process.Start() != nil {
		t.Fatal("cannot start gridless", err)
	}
	var reached, resumed struct {
		Step, Steps int
	}
	for lines := bufio.NewScanner(progress); reached.Step < 4 && lines.Scan(); {
		json.Unmarshal(lines.Bytes(), &reached)
	}
	process.Process.Kill()
	process.Wait()
	output, _ := exec.Command("gridless", append(endless, "--resume", "--steps", "1", "--json")...).Output()
	if err := json.Unmarshal(output, &resumed); err != nil || resumed.Steps < max(reached.Step-1, 3) {
		t.Errorf("a run that was killed after step %d resumes as %s", reached.Step, output)
	}
}

// A limit on the size of a file makes writing fail halfway, as a full disk does.
func TestFullDiskLeavesWhatResumes(t *testing.T) {
	const steps = 12
	want := solveToBudget(t, t.TempDir(), steps)
	for _, blocks := range []string{"2", "32"} { // too few for the model, and enough for it alone
		folder := t.TempDir()
		solveToBudget(t, folder, steps/2)
		limited := append([]string{"-c", "ulimit -f " + blocks + `; exec gridless "$@"`, "sh"}, solveArguments(folder, steps, "--resume", "--json")...)
		process := exec.Command("sh", limited...)
		output, _ := process.Output()
		if process.ProcessState.ExitCode() != exitFailed || !strings.Contains(string(output), `"status": "failed"`) {
			t.Errorf("with %s blocks: %s", blocks, output)
		}
		if _, err := gridless.Open(folder); err != nil {
			t.Error(err)
		}
		if !bytes.Equal(solveToBudget(t, folder, steps, "--resume"), want) {
			t.Error("the resumed run ends with other bits")
		}
	}
}

func TestFolderIsLockedWhileItsRunLives(t *testing.T) {
	folder := t.TempDir()
	first := exec.CommandContext(t.Context(), "gridless", "solve", "../../examples/burgers.yaml", "-o", folder, "--tolerance", "1e-14", "--threads", "1")
	progress, err := first.StderrPipe()
	if err != nil || first.Start() != nil || !bufio.NewScanner(progress).Scan() {
		t.Fatal("cannot start gridless", err)
	}
	second := exec.Command("gridless", solveArguments(folder, 1)...)
	if output, _ := second.CombinedOutput(); second.ProcessState.ExitCode() != exitMistake || !strings.Contains(string(output), "is locked") {
		t.Errorf("the second run says: %s", output)
	}
	first.Process.Kill()
	first.Wait()
	solveToBudget(t, folder, 1)
}
