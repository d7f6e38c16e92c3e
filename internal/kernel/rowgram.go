package kernel

import (
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/team"
)

const (
	// A task of Product crosses squareTiles tiles with as many, sliceRows weights
	// at a time: one slice fits in the L1 cache, and the task's sums in L2.
	squareTiles = 4
	sliceRows   = 96
	// spareTiles lets the number of points waver without a new matrix.
	spareTiles = 2
)

// A RowGram holds all of a Jacobian J, in tiles like those of a Panel, and
// forms JJᵀ. Different goroutines may fill different tiles at once.
type RowGram[T Float] struct {
	n      int
	isa    ISA
	set    *Set[T]
	team   *team.Team
	tiles  [][]T
	used   int
	matrix *Symmetric
	sums   [][]T // for each worker
	square func(worker, task int)
}

// NewRowGram returns a Jacobian of no rows for n weights, which does its work on t.
func NewRowGram[T Float](n int, isa ISA, t *team.Team) *RowGram[T] {
	g := &RowGram[T]{n: n, isa: isa, set: For[T](isa), team: t}
	for range t.Size() {
		g.sums = append(g.sums, Aligned[T](squareTiles*squareTiles*Lanes[T]()*Lanes[T]()))
	}
	g.square = g.squareTask
	return g
}

// Resize sets the number of tiles. It allocates only if there are more than ever before.
func (g *RowGram[T]) Resize(tiles int) {
	if g.matrix == nil || tiles > len(g.tiles) {
		for len(g.tiles) < tiles+spareTiles {
			g.tiles = append(g.tiles, Aligned[T](g.n*Lanes[T]()))
		}
		g.matrix = NewSymmetric(len(g.tiles)*Lanes[T](), g.isa, g.team)
	}
	g.used = tiles
	g.matrix.resize(tiles * Lanes[T]())
}

// Tile returns tile i, a tensor of n rows.
func (g *RowGram[T]) Tile(i int) []T { return g.tiles[:g.used][i] }

// Product returns JJᵀ, summed in precision T. Lane p of tile i is its row
// i*Lanes + p. The matrix is valid until the next Resize or Product.
func (g *RowGram[T]) Product() *Symmetric {
	squares := num.CeilDiv(g.used, squareTiles)
	g.team.Run(squares*(squares+1)/2, g.square)
	return g.matrix
}

func (g *RowGram[T]) squareTask(worker, task int) {
	lanes := Lanes[T]()
	row, column := triangularIndex(task)
	top, left := row*squareTiles, column*squareTiles
	for first := 0; first < g.n; first += sliceRows {
		for b := left; b < min(left+squareTiles, g.used); b++ {
			for a := top; a < min(top+squareTiles, b+1); a++ {
				sums := g.sums[worker][((a-top)*squareTiles+b-left)*lanes*lanes:]
				g.set.Product(sums, g.tiles[a][first*lanes:], 1, lanes, g.tiles[b][first*lanes:], lanes, min(sliceRows, g.n-first), nil, first > 0)
				if first+sliceRows >= g.n {
					g.store(sums, a*lanes, b*lanes)
				}
			}
		}
	}
}

// store copies a tile's square of sums to the matrix, from the given corner.
func (g *RowGram[T]) store(sums []T, top, left int) {
	lanes := Lanes[T]()
	for column := 0; column < lanes; column += side {
		for i := range min(lanes, left+column+side-top) {
			g.set.widen(g.matrix.upper.band((left+column)/side, top+i), sums[i*lanes+column:][:side])
		}
	}
}
