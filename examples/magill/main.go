package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
)

// sizes holds the studies that there are.
var sizes = map[string]study{
	"quick": {widths: []int{12}, places: []float64{0, 0.3, 0.6}, seeds: 2, tolerance: 1e-3, steps: 100},
	"full":  {widths: []int{12, 16, 20}, places: []float64{0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6}, seeds: 8, tolerance: 1e-4, steps: 300},
}

func main() {
	size := flag.String("size", "full", "quick, which takes some seconds, or full, which takes about 15 minutes on two cores")
	threads := flag.Int("threads", 0, "0 uses all cores")
	flag.Parse()
	s, known := sizes[*size]
	if !known || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	s.threads, s.log = *threads, os.Stderr
	if err := s.conduct(ctx, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "magill:", err)
		os.Exit(1)
	}
}
