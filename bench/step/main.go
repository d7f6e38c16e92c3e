package main

import (
	"embed"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/bench/internal/harness"
	"github.com/gridless-pde/gridless/internal/kernel"
)

//go:embed *.yaml gpu_peer.py
var files embed.FS

var (
	allWorkloads = []string{"burgers-3x20", "sod-4x32", "sod-4x64", "sod-16x128", "poisson10-4x64"}
	peerNames    = []string{"jax", "torch"}
)

const gpuName = "cuda"

type benchmark struct {
	peers, python, program, out string
	seconds                     float64
	repeats                     int
	workloads, precisions, isas []string
	command                     *harness.Command
}

// row is one measurement. Its solver is a peer, or the instruction set or device of Gridless.
type row struct {
	Workload     string  `json:"workload"`
	Precision    string  `json:"precision"`
	Solver       string  `json:"solver"`
	Milliseconds float64 `json:"ms"`
}

func main() {
	log.SetFlags(0)
	var b benchmark
	var supported []string
	for _, isa := range kernel.Supported() {
		supported = append(supported, string(isa))
	}
	flag.StringVar(&b.peers, "peers", "", "the `folder` that holds the peers' step.py")
	flag.StringVar(&b.python, "python", "python3", "a Python `program` that has JAX, Optax and PyTorch")
	flag.StringVar(&b.program, "gridless", "", "the `program` to time (default: build this checkout)")
	flag.StringVar(&b.out, "out", "step.jsonl", "append each row to this `file`")
	flag.Float64Var(&b.seconds, "seconds", 3, "how much longer a long run is than a short one")
	flag.IntVar(&b.repeats, "repeats", 3, "take the median of so many pairs of runs")
	precisions := flag.String("precision", "float32,float64", "a `list` of precisions")
	isas := flag.String("isa", strings.Join(supported, ","), "a `list` of values of GRIDLESS_ISA, or cuda to put all solvers on the GPU")
	flag.Parse()
	b.precisions, b.isas = strings.Split(*precisions, ","), strings.Split(*isas, ",")
	if b.workloads = flag.Args(); len(b.workloads) == 0 {
		b.workloads = allWorkloads
	}
	for _, name := range b.workloads {
		if !slices.Contains(allWorkloads, name) {
			log.Fatalf("there is no workload %q; choose from %s", name, strings.Join(allWorkloads, ", "))
		}
	}
	if b.repeats < 1 || !(b.seconds > 0) {
		log.Fatal("-repeats and -seconds must be above 0")
	}
	if err := b.run(); err != nil {
		log.Fatal(err)
	}
}

func (b *benchmark) run() (err error) {
	timeGridless := b.timeGPU
	if !b.onGPU() {
		if b.command, err = harness.NewCommand(b.program); err != nil {
			return err
		}
		defer b.command.Close()
		timeGridless = b.timeGridless
	}
	solvers := b.isas
	if b.peers != "" {
		solvers = slices.Concat(peerNames, b.isas)
	}
	for _, precision := range b.precisions {
		var rows []row
		// Each workload's solvers run back to back, so that they meet the machine in the same state.
		for _, workload := range b.workloads {
			for _, solver := range solvers {
				r, measure := row{Workload: workload, Precision: precision, Solver: solver}, timeGridless
				if slices.Contains(peerNames, solver) {
					measure = b.timePeer
				}
				if r.Milliseconds, err = measure(r); err != nil {
					return fmt.Errorf("%s, %s, %s: %w", workload, precision, solver, err)
				}
				if err := harness.Save(b.out, r); err != nil {
					return err
				}
				log.Printf("%s, %s, %s: %.4g ms", workload, precision, solver, r.Milliseconds)
				rows = append(rows, r)
			}
		}
		b.tabulate(os.Stdout, precision, rows)
	}
	return nil
}

func (b *benchmark) onGPU() bool { return slices.Equal(b.isas, []string{gpuName}) }

func (b *benchmark) timePeer(r row) (float64, error) {
	args := []string{filepath.Join(b.peers, "step.py"), r.Solver, r.Workload}
	if b.onGPU() {
		script, _ := files.ReadFile("gpu_peer.py")
		args = []string{"-c", string(script), b.peers, r.Solver, r.Workload}
	}
	if r.Precision == "float64" {
		args = append(args, "--f64")
	}
	output, err := harness.Python(b.python, args...).Output()
	if err != nil {
		return 0, err
	}
	var timing struct{ Best float64 }
	err = json.Unmarshal(output, &timing)
	return timing.Best, err
}

func (b *benchmark) timeGridless(r row) (float64, error) {
	text, err := files.ReadFile(r.Workload + ".yaml")
	if err != nil {
		return 0, err
	}
	seconds, err := timeStep(b.seconds, b.repeats, func(steps int) (float64, error) {
		run, err := b.command.Solve(text, []string{"GRIDLESS_ISA=" + r.Solver},
			"-", "--set", "train.precision="+r.Precision, "--set", fmt.Sprint("train.stages.1.steps=", steps))
		if err == nil && run.Steps != steps {
			err = fmt.Errorf("the run took %d steps, not %d: %s", run.Steps, steps, run.Reason)
		}
		return run.Wall, err
	})
	return 1000 * seconds, err
}
