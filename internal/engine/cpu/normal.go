package cpu

import (
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/kernel"
)

// jacobian is the part of J that is being written to the engine's panel.
type jacobian[T kernel.Float] struct {
	rows []jacobianRow[T]
	// evaluated holds the tile that each worker ran forward last.
	evaluated []site[T]
	task      func(worker, task int)
}

// jacobianRow is one formula at the points of one tile.
type jacobianRow[T kernel.Float] struct {
	site[T]
	formula int
}

func (s *system[T]) Normal(weights []float64, into engine.Matrix) {
	matrix, j := into.(*kernel.Symmetric), &s.jacobian
	if s.panel == nil || len(s.panel.Tile(0)) != len(weights)*kernel.Lanes[T]() {
		s.panel = kernel.NewPanel[T](len(weights), s.isa)
	}
	if j.evaluated == nil {
		j.evaluated = make([]site[T], len(s.tiles))
	}
	clear(j.evaluated)
	s.setWeights(weights)
	for _, b := range s.batches {
		if b.drawnAt != s.slotChanges { // two workers may share a tile, and must not both save its values
			s.Residuals(weights, nil)
		}
	}

	matrix.Zero()
	for i, at := range s.sites {
		for formula := range at.rows {
			j.rows = append(j.rows, jacobianRow[T]{at, formula})
			if len(j.rows) == s.panel.Tiles() || i == len(s.sites)-1 && formula == len(at.rows)-1 {
				s.team.Run(len(j.rows), j.task)
				s.panel.AddGram(matrix, len(j.rows))
				j.rows = j.rows[:0]
			}
		}
	}
}

func (s *system[T]) differentiateRow(worker, task int) {
	t, row := s.tiles[worker], s.jacobian.rows[task]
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
	t.gradient, t.jacobian = nil, s.panel.Tile(task)
	clear(t.jacobian)
	t.run(row.reverse)
}
