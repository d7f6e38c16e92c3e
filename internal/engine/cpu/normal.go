package cpu

import (
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/kernel"
)

// jacobian is the part of J that is being written.
type jacobian[T kernel.Float] struct {
	// rows lists all of J. Those in hand go to the tiles of the store.
	rows, inHand []jacobianRow[T]
	store        interface{ Tile(i int) []T }
	// sketch, unless it is nil, folds the columns.
	sketch *sketch[T]
	// evaluated holds the tile that each worker ran forward last.
	evaluated []site[T]
	task      func(worker, task int)
}

// jacobianRow is one formula at the points of one tile.
type jacobianRow[T kernel.Float] struct {
	site[T]
	formula int
}

// sketch is an engine.Sketch in the engine's precision.
type sketch[T kernel.Float] struct {
	buckets []int32
	factors []T
}

func (s *system[T]) Normal(weights []float64, into engine.Matrix) {
	s.normal(weights, nil, len(weights), into)
}

func (s *system[T]) SketchedNormal(weights []float64, by *engine.Sketch, into engine.Matrix) {
	if s.sketch.factors == nil {
		s.sketch.factors = make([]T, len(weights))
	}
	s.sketch.buckets = by.Buckets
	s.kernels.Narrow(s.sketch.factors, by.Factors)
	s.normal(weights, &s.sketch, by.Size, into)
}

func (s *system[T]) normal(weights []float64, by *sketch[T], columns int, into engine.Matrix) {
	if s.panel == nil || len(s.panel.Tile(0)) != columns*kernel.Lanes[T]() {
		s.panel = kernel.NewPanel[T](columns, s.isa)
	}
	matrix := into.(*kernel.Symmetric)
	matrix.Zero()
	s.jacobian.store, s.jacobian.sketch = s.panel, by
	for rows := s.listRows(weights); len(rows) > 0 && !s.interrupted.Load(); {
		count := min(len(rows), s.panel.Tiles())
		s.differentiate(rows[:count])
		s.panel.AddGram(matrix, count)
		rows = rows[count:]
	}
}

// listRows prepares to differentiate at the weights.
func (s *system[T]) listRows(weights []float64) []jacobianRow[T] {
	j := &s.jacobian
	if j.evaluated == nil {
		j.evaluated = make([]site[T], len(s.tiles))
	}
	clear(j.evaluated)
	s.shareSums(weights, true, j.sketch)
	s.setWeights(weights)
	for _, b := range s.batches {
		if b.drawnAt != s.slotChanges { // two workers may share a tile, and must not both save its values
			s.Residuals(weights, nil)
		}
	}
	j.rows = j.rows[:0]
	for _, at := range s.sites {
		for formula := range at.rows {
			j.rows = append(j.rows, jacobianRow[T]{at, formula})
		}
	}
	return j.rows
}

func (s *system[T]) differentiate(rows []jacobianRow[T]) {
	s.jacobian.inHand = rows
	s.team.Run(len(rows), s.jacobian.task)
}

func (s *system[T]) differentiateRow(worker, task int) {
	t, row := s.tiles[worker], s.jacobian.inHand[task]
	if s.interrupted.Load() {
		return
	}
	if evaluated := &s.jacobian.evaluated[worker]; *evaluated != row.site {
		s.evaluate(t, row.site)
		*evaluated = row.site
	}
	for _, offset := range row.seeds {
		clear(row.wideRow(t, offset))
	}
	seed := t.wide[row.seeds[row.formula]:][:row.pointsIn(row.index)]
	for lane := range seed {
		seed[lane] = 1
	}
	t.gradient, t.jacobian, t.sketch = nil, s.jacobian.store.Tile(task), s.jacobian.sketch
	clear(t.jacobian)
	t.run(row.reverse)
}
