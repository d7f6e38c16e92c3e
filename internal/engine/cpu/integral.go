package cpu

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/kernel"
)

// An integral that varies with the point runs its body once for each node, on an inner
// tile with the same points in the lanes. In reverse, each run adds to the same rows of J.

// fit makes room in a tile for the routine and the bodies of its integrals.
func (r *routine[T]) fit(t *tile[T]) {
	t.fit(r.layout)
	if len(t.points) < r.recalledAxes*r.lanes {
		t.points = make([]float64, r.recalledAxes*r.lanes)
	}
	for _, body := range r.bodies {
		if t.inner == nil {
			t.inner = new(tile[T])
		}
		body.fit(t.inner)
	}
}

func (r *routine[T]) integral(s *compile.Integral, isa kernel.ISA) step[T] {
	to := r.offsetsOf(s.To)
	if s.Shared {
		sums := &sharedSums[T]{Integral: s, values: make([]float64, len(to))}
		r.shared = append(r.shared, sums)
		return func(t *tile[T]) {
			for i, offset := range to {
				fill(r.wideRow(t, offset), sums.values[i])
			}
		}
	}
	body := newRoutine[T](s.Body, isa)
	r.bodies, r.shared = append(r.bodies, body), append(r.shared, body.shared...)
	return func(t *tile[T]) {
		if r.recollect(t, s) {
			return
		}
		defer r.memorize(t, s)
		for _, offset := range to {
			clear(r.wideRow(t, offset))
		}
		r.enter(t, s, body)
		for at := 0; at < len(s.Nodes); at += s.Width {
			body.runAt(t.inner, s.First, s.Nodes[at:])
			for i, offset := range to {
				floats.Add(r.wideRow(t, offset), body.wideRow(t.inner, body.rows[i]))
			}
		}
	}
}

func (r *routine[T]) spread(s *compile.Spread, kernels *kernel.Set[T]) step[T] {
	adjoints := r.offsetsOf(s.Adjoints)
	if s.Shared {
		sums := r.shared[slices.IndexFunc(r.shared, func(sums *sharedSums[T]) bool { return sums.Integral == s.Integral })]
		sums.differentiated = true
		return func(t *tile[T]) {
			for i, offset := range adjoints {
				if adjoint := r.wideRow(t, offset); !isZero(adjoint) {
					sums.pull(t, i, adjoint, kernels)
				}
			}
		}
	}
	body := r.bodies[slices.IndexFunc(r.bodies, func(body *routine[T]) bool { return body.program == s.Body })]
	return func(t *tile[T]) {
		if !slices.ContainsFunc(adjoints, func(offset int) bool { return !isZero(r.wideRow(t, offset)) }) {
			return
		}
		r.enter(t, s.Integral, body)
		for i, offset := range adjoints {
			copy(body.wideRow(t.inner, body.seeds[i]), r.wideRow(t, offset))
		}
		for at := 0; at < len(s.Nodes); at += s.Width {
			body.runAt(t.inner, s.First, s.Nodes[at:])
			t.inner.run(body.reverse)
		}
	}
}

// enter hands the inner tile its points, and where its sums go.
func (r *routine[T]) enter(t *tile[T], s *compile.Integral, body *routine[T]) {
	inner := t.inner
	inner.weights, inner.gradient, inner.jacobian, inner.sketch = t.weights, t.gradient, t.jacobian, t.sketch
	hand := func(from, to []compile.Feed) {
		for _, target := range to {
			if len(from) > 0 && from[0].Index == target.Index {
				copy(body.wideRow(inner, body.offsets[target.Tensor]), r.wideRow(t, r.offsets[from[0].Tensor]))
				from = from[1:]
			}
		}
	}
	hand(s.Coordinates, body.program.Coordinates)
	hand(s.Slots, body.program.Slots)
}

// runAt runs a body forward with a node as its axes from first on.
func (r *routine[T]) runAt(t *tile[T], first int, node []float64) {
	for _, feed := range r.program.Coordinates {
		if feed.Index >= first {
			fill(r.wideRow(t, r.offsets[feed.Tensor]), node[feed.Index-first])
		}
	}
	r.draw.Run(t.wide)
	t.run(r.forward)
}

func (r *routine[T]) recall(s *compile.Recall) step[T] {
	point, to := r.offsetsOf(s.Point), r.offsets[s.To]
	r.recalledAxes = len(point)
	return func(t *tile[T]) {
		for axis, offset := range point {
			for lane, value := range r.wideRow(t, offset) {
				t.points[lane*len(point)+axis] = value
			}
		}
		s.Known.Batch(r.wideRow(t, to), t.points[:r.lanes*len(point)])
	}
}

func fill(row []float64, value float64) {
	for lane := range row {
		row[lane] = value
	}
}

func isZero(row []float64) bool {
	return !slices.ContainsFunc(row, func(value float64) bool { return value != 0 })
}
