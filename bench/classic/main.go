package main

import (
	"flag"
	"log"
	"strconv"

	"github.com/gridless-pde/gridless"
)

func main() {
	log.SetFlags(0)
	python := flag.String("python", "", "a Python interpreter that has JAX")
	experiment := flag.String("mhd", "", "compare the example mhd with this CSV `file`")
	threads := flag.Int("threads", 0, "the most threads that Gridless may use (default: all cores)")
	flag.Parse()
	var sizes []int
	for _, arg := range flag.Args() {
		cells, err := strconv.Atoi(arg)
		if err != nil {
			log.Fatalf("%q is not a number of cells", arg)
		}
		sizes = append(sizes, cells)
	}
	var err error
	if *experiment != "" {
		err = matchExperiment(*experiment, sizes, *threads)
	} else {
		err = timeSod(*python, sizes, *threads)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func example(name string, overrides ...string) (*gridless.Problem, error) {
	e, err := gridless.FindExample(name)
	if err != nil {
		return nil, err
	}
	return gridless.Parse(e.Text, overrides...)
}

// values returns the columns at the points, point after point.
func values(r *gridless.ClassicResult) ([]float64, error) {
	all := make([]float64, r.Points.Len()*len(r.Columns.Labels()))
	return all, r.Columns.Eval(all, r.Points.Append(nil, 0, r.Points.Len()))
}
