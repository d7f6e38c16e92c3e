package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/gridless-pde/gridless/bench/internal/harness"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/team"
)

const (
	rows = 4096 // of the Jacobian
	runs = 7
)

var sizes = []int{1000, 2000, 3000, 4000}

type measurement struct {
	Routine string     `json:"routine"`
	Dtype   string     `json:"dtype"`
	N       int        `json:"n"`
	ISA     kernel.ISA `json:"isa"`
	Ms      float64    `json:"ms"`
	GFlops  float64    `json:"gflops"`
}

func main() {
	log.SetFlags(0)
	name := flag.String("isa", "", "instruction set (default: the best)")
	threads := flag.Int("threads", 0, "number of threads (default: one a core)")
	flag.Parse()
	isa, err := kernel.Choose(*name)
	if err != nil {
		log.Fatal(err)
	}
	workers := team.New(*threads)
	defer workers.Close()

	for _, n := range sizes {
		matrix := kernel.NewSymmetric(n, isa, workers)
		timeGram[float32](matrix, n, isa)
		timeGram[float64](matrix, n, isa)
		timeFactor(matrix, n, isa)
	}
}

func timeGram[T kernel.Float](matrix *kernel.Symmetric, n int, isa kernel.ISA) {
	random, panel := rand.New(rand.NewPCG(1, 1)), kernel.NewPanel[T](n, isa)
	for i := range panel.Tiles() {
		tile := panel.Tile(i)
		for at := range tile {
			tile[at] = T(random.NormFloat64())
		}
	}
	matrix.Zero()
	report(measurement{Routine: "syrk", Dtype: fmt.Sprintf("%T", T(0)), N: n, ISA: isa}, float64(n)*float64(n+1)*rows, func() {
		for left := rows / kernel.Lanes[T](); left > 0; left -= panel.Tiles() {
			panel.AddGram(matrix, min(left, panel.Tiles()))
		}
	})
}

func timeFactor(matrix *kernel.Symmetric, n int, isa kernel.ISA) {
	shift := slices.Repeat([]float64{1}, n)
	report(measurement{Routine: "potrf", Dtype: "float64", N: n, ISA: isa}, math.Pow(float64(n), 3)/3, func() {
		if !matrix.Factor(shift) {
			log.Fatal("the matrix is not positive definite")
		}
	})
}

// report prints the median time of work, after one run to warm up.
func report(m measurement, flops float64, work func()) {
	work()
	seconds := make([]float64, runs)
	for i := range seconds {
		start := time.Now()
		work()
		seconds[i] = time.Since(start).Seconds()
	}
	median := harness.Median(seconds)
	m.Ms, m.GFlops = math.Round(median*1e6)/1e3, math.Round(flops/median/1e6)/1e3
	if err := json.NewEncoder(os.Stdout).Encode(m); err != nil {
		log.Fatal(err)
	}
}
