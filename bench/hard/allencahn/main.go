package main

import (
	"bufio"
	"flag"
	"fmt"
	"log"
	"math"
	"os"

	"gonum.org/v1/gonum/dsp/fourier"
)

const (
	diffusion, reaction = 1e-4, 5
	// The published grid has so many intervals in x from 0 to 1, and in t.
	columns, rows = 256, 50
)

func main() {
	refine := flag.Int("refine", 32, "cells for each interval of the grid, and steps for each of its times")
	flag.Parse()
	cells, steps := columns**refine, *refine
	u, step := make([]float64, cells+1), 1/float64(rows*steps)
	for i := range u {
		x := float64(i) / float64(cells)
		u[i] = x * x * math.Cos(math.Pi*x)
	}
	transform, out := fourier.NewDCT(len(u)), bufio.NewWriter(os.Stdout)
	fmt.Fprintln(out, "x,t,u")
	for row := 0; row <= rows; row++ {
		for column := -columns; column < columns; column++ {
			fmt.Fprintf(out, "%g,%g,%.12g\n", float64(column)/columns, float64(row)/rows, u[max(column, -column)**refine])
		}
		for range steps {
			react(u, step/2)
			diffuse(transform, u, step)
			react(u, step/2)
		}
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}

func react(u []float64, time float64) {
	decay := math.Exp(-2 * reaction * time)
	for i, value := range u {
		u[i] = value / math.Sqrt(value*value+(1-value*value)*decay)
	}
}

func diffuse(transform *fourier.DCT, u []float64, time float64) {
	transform.Transform(u, u)
	for k := range u {
		wave := math.Pi * float64(k)
		u[k] *= math.Exp(-diffusion*wave*wave*time) / float64(2*(len(u)-1))
	}
	transform.Transform(u, u)
}
