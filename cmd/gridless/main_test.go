package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gridless-pde/gridless"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"gridless": main}) }

func TestScripts(t *testing.T) {
	golden, err := filepath.Abs("../../internal/model/testdata/format1.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:   "testdata",
		Setup: func(env *testscript.Env) error { env.Setenv("GOLDEN", golden); return nil },
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits CODE ARGUMENT... runs gridless, and expects that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec("gridless", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, not %s", code, args[0])
	}
}

func TestSignalsKeepTheModel(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent a signal")
	}
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		folder := t.TempDir()
		var output strings.Builder
		process := exec.CommandContext(t.Context(), "gridless", "solve", "../../examples/burgers.yaml", "-o", folder, "--tolerance", "1e-14", "--progress", "json", "--json")
		process.Stdout = &output
		progress, err := process.StderrPipe()
		if err != nil || process.Start() != nil {
			t.Fatal("cannot start gridless", err)
		}
		lines := bufio.NewScanner(progress)
		if !lines.Scan() || !json.Valid(lines.Bytes()) {
			t.Fatalf("the first progress is %q", lines.Text())
		}
		if err := process.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		for lines.Scan() {
		}
		if err := process.Wait(); process.ProcessState.ExitCode() != exitInterrupted || !strings.Contains(output.String(), `"status": "interrupted"`) {
			t.Errorf("%v: %v, %s", signal, err, &output)
		}
		if _, err := gridless.Open(folder); err != nil {
			t.Error(err)
		}
	}
}

func TestPlainProgressIsSparse(t *testing.T) {
	var log strings.Builder
	d := &display{out: &log, format: (*display).line}
	for step := range 60000 {
		d.step(gridless.Progress{Step: step, Seconds: float64(step) / 100})
	}
	if lines := strings.Count(log.String(), "\n"); lines < 10 || lines > 40 || strings.Contains(log.String(), "\r") {
		t.Errorf("ten minutes give %d lines", lines)
	}
}

func TestBarFitsTheTerminalAndIsErased(t *testing.T) {
	var screen strings.Builder
	d := &display{out: &screen, annealed: []string{"τ"}, format: (*display).bar, columns: func() int { return 71 }}
	d.step(gridless.Progress{Step: 7, Seconds: 1, Loss: 0.5, Estimate: 0.02, Done: 0.5, Annealed: []float64{0.25}, Optimizer: "adam"})
	d.close()
	want := "\r[========        ]   1.0 s  step 7  loss 5.0e-01  error 2.0e-02  τ 0.2\r" + strings.Repeat(" ", 70) + "\r"
	if screen.String() != want {
		t.Errorf("%q", screen.String())
	}
}
