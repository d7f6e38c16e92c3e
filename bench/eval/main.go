package main

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/bench/internal/harness"
	"github.com/gridless-pde/gridless/export"
)

var (
	python     = flag.String("python", "", "an interpreter that has numpy and onnxruntime")
	program    = flag.String("program", "", "the gridless program (default: build it)")
	runFolder  = flag.String("run", "", "the run folder to evaluate (default: solve the Burgers example)")
	expression = flag.String("expression", "u", "what to evaluate")
	count      = flag.Int("points", 1e6, "points in a call")
	exported   = flag.Float64("export", 1e8, "about how many points to export; they take 100 bytes each on the disk")
	repeats    = flag.Int("repeats", 15, "timings, of which the median counts")
)

func main() {
	flag.Parse()
	if err := measure(); err != nil {
		log.Fatal(err)
	}
}

func measure() error {
	command, err := harness.NewCommand(*program)
	if err != nil {
		return err
	}
	defer command.Close()
	if *runFolder == "" {
		*runFolder = command.Path("burgers.out")
		if _, _, err := command.Time("solve", "examples/burgers.yaml", "-o", *runFolder); err != nil {
			return err
		}
	}
	model, err := gridless.Open(*runFolder)
	if err != nil {
		return err
	}
	harness.Header(os.Stdout, "What", "Time", "Peak memory")
	// A process starts with the peak memory of its parent, so the commands come first.
	if err := timeCommand(model, command); err != nil {
		return err
	}
	if err := timeGo(model); err != nil || *python == "" {
		return err
	}
	return timePython(model, command)
}

func median(work func()) time.Duration {
	seconds := make([]float64, *repeats)
	for i := range seconds {
		start := time.Now()
		work()
		seconds[i] = time.Since(start).Seconds()
	}
	return time.Duration(harness.Median(seconds) * 1e9)
}

func milliseconds(seconds float64) string { return fmt.Sprintf("%.1f ms", 1e3*seconds) }

func timeGo(model *gridless.Model) error {
	f, err := model.Func(*expression)
	if err != nil {
		return err
	}
	axes, values := model.Axes(), make([]float64, *count)
	points := make([]float64, *count*len(axes))
	for i := range points {
		a := axes[i%len(axes)]
		points[i] = a.Lo + rand.Float64()*(a.Hi-a.Lo)
	}
	calls := min(*count, 20_000)
	harness.Row(os.Stdout, "Go, `Func.At`", (median(func() {
		for i := range calls {
			f.At(points[i*len(axes):][:len(axes)]...)
		}
	}) / time.Duration(calls)).String(), "")
	harness.Row(os.Stdout, fmt.Sprintf("Go, `Func.Eval`, %d points", *count), milliseconds(median(func() { err = f.Eval(values, points) }).Seconds()), "")
	return err
}

func timePython(model *gridless.Model, command *harness.Command) error {
	graph := command.Path("model.onnx")
	if _, err := export.File(context.Background(), graph, model, export.Options{Expressions: []string{*expression}}); err != nil {
		return err
	}
	peer := harness.Python(*python, "-B", filepath.Join("bench", "eval", "peer.py"), *runFolder, graph, *expression, strconv.Itoa(*count), strconv.Itoa(*repeats))
	peer.Env = append(peer.Env, "PYTHONPATH=python", "GRIDLESS_PROGRAM="+command.Program())
	output, err := peer.Output()
	if err != nil {
		return err
	}
	var rows []struct {
		What    string
		Seconds float64
	}
	err = json.Unmarshal(output, &rows)
	for _, row := range rows {
		harness.Row(os.Stdout, row.What, milliseconds(row.Seconds), "")
	}
	return err
}

func timeCommand(model *gridless.Model, command *harness.Command) error {
	row := func(what string, points float64, args ...string) error {
		axes := model.Axes()
		side := math.Round(math.Pow(points, 1/float64(len(axes))))
		for _, a := range axes {
			args = append(args, "--grid", fmt.Sprintf("%s=%g", a.Name, side))
		}
		seconds, peakMB, err := command.Time(append(args, *runFolder, *expression)...)
		if err == nil {
			harness.Row(os.Stdout, fmt.Sprintf("%s, %.0f points", what, math.Pow(side, float64(len(axes)))), milliseconds(seconds), fmt.Sprintf("%.0f MB", peakMB))
		}
		return err
	}
	if err := row("`gridless eval`", float64(*count), "eval"); err != nil {
		return err
	}
	for _, format := range []string{".csv", ".npz", ".nc", ".vtu"} {
		file := command.Path("values" + format)
		if err := cmp.Or(row("`gridless export` "+format, *exported, "export", "-o", file), os.Remove(file)); err != nil {
			return err
		}
	}
	return nil
}
