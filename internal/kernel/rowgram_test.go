package kernel

import (
	"testing"

	"github.com/gridless-pde/gridless/internal/team"
)

func TestRowGramMultipliesRows(t *testing.T) {
	for _, isa := range Supported() {
		checkRowGram[float32](t, isa)
		checkRowGram[float64](t, isa)
	}
}

func checkRowGram[T Float](t *testing.T, isa ISA) {
	const n = sliceRows + 5
	workers := team.New(3)
	defer workers.Close()
	g, lanes, random := NewRowGram[T](n, isa, workers), Lanes[T](), seeded()
	for _, tiles := range []int{2, squareTiles + 1, 1} {
		g.Resize(tiles)
		for i := range tiles {
			randomize(random, g.Tile(i))
		}
		m := g.Product()
		for i := range tiles * lanes {
			for j := i; j < tiles*lanes; j++ {
				a, b, want := g.Tile(i/lanes), g.Tile(j/lanes), T(0)
				for w := range n {
					want += a[w*lanes+i%lanes] * b[w*lanes+j%lanes]
				}
				if got := m.At(i, j); got != float64(want) {
					t.Fatalf("%s, %d tiles: element %d, %d is %v, want %v", isa, tiles, i, j, got, want)
				}
			}
		}
	}
}

func TestScatter(t *testing.T) { eachSet(t, checkScatter[float32], checkScatter[float64]) }

func checkScatter[T Float](t *testing.T, s *Set[T]) {
	lanes, random, rows := Lanes[T](), seeded(), []int32{2, 0, 2, 3}
	dst, src, factors := guarded[T](t, random, 4*lanes), guarded[T](t, random, 4*lanes), guarded[T](t, random, 4)
	want := append([]T(nil), dst...)
	for i, x := range src {
		want[int(rows[i/lanes])*lanes+i%lanes] += factors[i/lanes] * x
	}
	s.Scatter(dst, src, rows, factors)
	expectSame(t, dst, want)
	expectPanic(t, "a row beyond the end", func() { s.Scatter(dst, src, []int32{4}, factors) })
}
