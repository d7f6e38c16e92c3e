package rankstest

import (
	"fmt"
	"sync"

	"github.com/gridless-pde/gridless/internal/engine/ranks"
)

// Run calls do for each rank at once, and waits for all.
func Run(size int, do func(ranks.World)) {
	links := make([]chan []float64, size)
	for rank := range links {
		links[rank] = make(chan []float64)
	}
	var all sync.WaitGroup
	for rank := range size {
		all.Go(func() { do(&world{rank, links}) })
	}
	all.Wait()
}

// world has a link from each rank to rank 0, which does the arithmetic.
type world struct {
	rank  int
	links []chan []float64
}

func (w *world) Rank() int { return w.rank }
func (w *world) Size() int { return len(w.links) }

func (w *world) Sum(numbers []float64) {
	w.reduce(numbers, func(a, b float64) float64 { return a + b })
}

func (w *world) Max(numbers []float64) {
	w.reduce(numbers, func(a, b float64) float64 { return max(a, b) })
}

func (w *world) reduce(numbers []float64, combine func(a, b float64) float64) {
	if w.rank > 0 {
		w.links[w.rank] <- numbers
		<-w.links[w.rank]
		return
	}
	var others [][]float64
	for _, link := range w.links[1:] {
		theirs := <-link
		if len(theirs) != len(numbers) {
			panic(fmt.Sprintf("the ranks are out of step: one has %d numbers, and another %d", len(numbers), len(theirs)))
		}
		for i, x := range theirs {
			numbers[i] = combine(numbers[i], x)
		}
		others = append(others, theirs)
	}
	for i, theirs := range others {
		copy(theirs, numbers)
		w.links[i+1] <- nil
	}
}
