package main

import (
	_ "embed"
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/gridless-pde/gridless/bench/internal/harness"
)

//go:embed burgers.yaml
var burgers []byte

// workload is an optimizer on a network. A draw of points lasts for cycle steps.
type workload struct {
	name, optimizer             string
	layers, width, steps, cycle int
}

var workloads = []workload{
	{"Adam, 4 x 64", "adam", 4, 64, 300, 100},
	{"Gauss-Newton, 3 x 20", "gauss-newton", 3, 20, 5, 3},
}

func (w workload) overrides(points, steps int) []string {
	return []string{
		fmt.Sprint("network.layers=", w.layers), fmt.Sprint("network.width=", w.width), fmt.Sprint("train.points=", points),
		fmt.Sprintf("train.stages=[{optimizer: %s, steps: %d}]", w.optimizer, steps),
	}
}

func main() {
	log.SetFlags(0)
	var assumed network
	program := flag.String("gridless", "", "the `program` to time (default: build it)")
	points := flag.Int("points", 16384, "the `count` of points")
	repeats := flag.Int("repeats", 3, "take the fastest of this `count` of runs")
	flag.Float64Var(&assumed.Latency, "latency", 3e-6, "assume these `seconds` for each round of a sum on a real network")
	flag.Float64Var(&assumed.Bandwidth, "bandwidth", 3e9, "assume these `bytes` a second for each rank on a real network")
	probing := flag.Bool("probe", false, "be a rank that times sums, as the benchmark itself asks")
	flag.Parse()
	if *probing {
		check(probe())
		return
	}
	if flag.NArg() == 0 {
		log.Fatal("name at least one mpiexec")
	}
	command, err := harness.NewCommand(*program)
	check(err)
	err = comparison{command, *points, *repeats}.print(flag.Args())
	command.Close()
	check(err)
	check(printNetworks(flag.Args(), assumed))
	check(printModel(*points, assumed))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func header(names ...string) {
	fmt.Println()
	harness.Header(os.Stdout, names...)
}

func row(cells ...string) { harness.Row(os.Stdout, cells...) }
