//go:build linux

package main

import (
	"bufio"
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gridless-pde/gridless"
)

// onLoopback keeps MPICH and Open MPI 4 to shared memory and the loopback, and lets them start more ranks than cores in a container.
var onLoopback = []string{
	"HYDRA_IFACE=lo", "HYDRA_LAUNCHER=fork", "UCX_TLS=self,sm",
	"OMPI_MCA_oob_tcp_if_include=lo", "OMPI_MCA_plm=isolated", "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader",
	"OMPI_MCA_rmaps_base_oversubscribe=1", "OMPI_MCA_hwloc_base_binding_policy=none", "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
}

// launcher is the path of an mpiexec.
type launcher string

func eachLauncher(t *testing.T, test func(*testing.T, launcher)) {
	paths := filepath.SplitList(os.Getenv("GRIDLESS_MPIEXEC"))
	if len(paths) == 0 {
		t.Skip("set GRIDLESS_MPIEXEC to a list of launchers")
	}
	for i, path := range paths {
		t.Run(fmt.Sprint("launcher ", i+1), func(t *testing.T) { test(t, launcher(path)) })
	}
}

// command starts ranks that first run a line of shell, in which $rank is their number. Each is told of one core, so none spins.
func (l launcher) command(t *testing.T, ranks int, before string, args ...string) *exec.Cmd {
	const hung = 3 * time.Minute
	ctx, cancel := context.WithTimeout(t.Context(), hung)
	t.Cleanup(cancel)
	script := "rank=$PMI_RANK$OMPI_COMM_WORLD_RANK\n" + before + "\nexec gridless \"$@\""
	process := exec.CommandContext(ctx, string(l), slices.Concat([]string{"-n", strconv.Itoa(ranks), "sh", "-c", script, "sh"}, args)...)
	process.Env = slices.Concat(os.Environ(), onLoopback, []string{"GOMAXPROCS=1"})
	process.Cancel = func() error { return process.Process.Signal(syscall.SIGTERM) } // which the launcher passes on
	return process
}

// expectEnd runs a process, which must end with a code and have said something exactly once.
func expectEnd(t *testing.T, process *exec.Cmd, code int, text string) {
	t.Helper()
	if output, _ := process.CombinedOutput(); process.ProcessState.ExitCode() != code || strings.Count(string(output), text) != 1 {
		t.Fatalf("want exit code %d and %q once, but got %d:\n%s", code, text, process.ProcessState.ExitCode(), output)
	}
}

func expectSameSolution(t *testing.T, folders ...string) {
	t.Helper()
	var values []float64
	for _, folder := range folders {
		model, err := gridless.Open(folder)
		if err != nil {
			t.Fatal(err)
		}
		u, err := model.Func("u")
		if err != nil {
			t.Fatal(err)
		}
		if values = append(values, u.At(0.3, 0.4)); !(math.Abs(values[len(values)-1]-values[0]) < 1e-6) {
			t.Errorf("the runs give %v", values)
		}
	}
}

func TestRanksMatchOneProcess(t *testing.T) {
	eachLauncher(t, func(t *testing.T, l launcher) {
		alone, shared, resumed := t.TempDir(), t.TempDir(), t.TempDir()
		solveToBudget(t, alone, 6)
		expectEnd(t, l.command(t, 4, "", solveArguments(shared, 6, "--json")...), exitUnconverged, `"steps": 6`)
		// With cores to spare, the ranks use MPI's blocking sums.
		expectEnd(t, l.command(t, 2, "export GOMAXPROCS=2", solveArguments(resumed, 1)...), exitUnconverged, "wrote")
		expectEnd(t, l.command(t, 3, "", solveArguments(resumed, 6, "--resume")...), exitUnconverged, "wrote")
		expectSameSolution(t, alone, shared, resumed)
	})
}

// signalRank sends a signal to rank 1 of a run that has kept a checkpoint, and returns the job's exit code.
func (l launcher) signalRank(t *testing.T, folder string, signal syscall.Signal) int {
	ids := t.TempDir()
	process := l.command(t, 3, "echo $$ > "+ids+"/$rank", solveArguments(folder, 1e6, "--progress", "json", "--checkpoint-every", "0.001")...)
	progress, err := process.StderrPipe()
	if err != nil || process.Start() != nil {
		t.Fatal("cannot start the launcher", err)
	}
	lines := bufio.NewScanner(progress)
	for reports := 0; reports < 2 && lines.Scan(); {
		reports += strings.Count(lines.Text(), `"step"`)
	}
	text, _ := os.ReadFile(filepath.Join(ids, "1"))
	id, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || syscall.Kill(id, signal) != nil {
		t.Fatal("cannot signal rank 1", err)
	}
	for lines.Scan() {
	}
	process.Wait()
	return process.ProcessState.ExitCode()
}

func TestOneRankEndsTheJobAndItResumes(t *testing.T) {
	eachLauncher(t, func(t *testing.T, l launcher) {
		killed, interrupted := t.TempDir(), t.TempDir()
		if code := l.signalRank(t, killed, syscall.SIGKILL); code == 0 || code == exitUnconverged {
			t.Errorf("a job that lost a rank ends with %d", code)
		}
		if code := l.signalRank(t, interrupted, syscall.SIGTERM); code != exitInterrupted {
			t.Errorf("an interrupted job ends with %d", code)
		}
		for _, folder := range []string{killed, interrupted} {
			if _, err := os.Stat(filepath.Join(folder, "checkpoint")); err != nil {
				t.Error(err)
			}
			expectEnd(t, l.command(t, 2, "", solveArguments(folder, 1e6, "--resume", "--tolerance", "1e-3")...), 0, "converged:")
		}
	})
}

func TestRanksGiveUpTogether(t *testing.T) {
	eachLauncher(t, func(t *testing.T, l launcher) {
		folder := t.TempDir()
		for _, c := range []struct {
			before string
			args   []string
			code   int
			text   string
		}{
			{"", solveArguments(folder, 1e6, "--seconds", "0.5"), exitUnconverged, "0.5 seconds ran out"},
			{"", solveArguments(folder, 1, "--device", "cuda"), exitMistake, "cannot share a run on GPUs"},
			{"", solveArguments(filepath.Join(folder, "result.json"), 1), exitMistake, "is a file"},
			{"", []string{"solve", "-"}, exitMistake, "standard input"},
			{"", []string{"solve", "../../bench/many/hjb.yaml", "-o", folder}, exitMistake, "MPI ranks cannot share"},
			{`[ $rank = 1 ] && cd /`, solveArguments(folder, 1), exitMistake, "rank 1: "},
			{`set -- "$@" --seed 1$rank`, solveArguments(folder, 1), exitMistake, "not those of rank 0"},
			{`[ $rank = 1 ] && export GRIDLESS_ISA=go`, solveArguments(folder, 1), exitMistake, "round differently"},
		} {
			expectEnd(t, l.command(t, 2, c.before, c.args...), c.code, c.text)
		}
	})
}

func TestLaunchWithoutLibraryIsAnError(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "run")
	launched := func(library string) *exec.Cmd {
		process := exec.Command("gridless", solveArguments(folder, 1)...)
		process.Env = append(os.Environ(), "PMI_SIZE=4", "GRIDLESS_MPI="+library)
		return process
	}
	expectEnd(t, launched(filepath.Join(folder, "libmpi.so")), exitFailed, "one of 4 processes, but it cannot use MPI")
	expectEnd(t, launched("libm.so.6"), exitFailed, "cannot use MPI")
	if _, err := os.Stat(folder); err == nil {
		t.Error("the run began all the same")
	}
	expectEnd(t, launched("off"), exitUnconverged, "wrote")
}
