package main

import (
	"flag"
	"log"
	"strconv"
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
