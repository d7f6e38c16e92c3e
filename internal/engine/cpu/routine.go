package cpu

import (
	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/kernel"
)

// routine is a program made ready to run on one tile. It does not change during a sweep, so workers share it.
type routine[T kernel.Float] struct {
	*layout
	program          *compile.Program
	draw             *kernel.Formula[float64]
	forward, reverse []step[T]
	rows, seeds      []int // offsets in the wide arena
	// bodies are those of the integrals that vary with the point. Shared has the others, at any depth.
	bodies       []*routine[T]
	shared       []*sharedSums[T]
	recalledAxes int
}

type step[T kernel.Float] func(*tile[T])

// tile is one worker's memory, and what its steps read and write outside of it.
type tile[T kernel.Float] struct {
	narrow  []T
	wide    []float64
	weights []T
	// Sums go to gradient, or, if that is nil, to the tensor jacobian.
	gradient, jacobian []T
	// With a sketch, they reach jacobian through the tensor unfolded.
	sketch      *sketch[T]
	unfolded    []T
	left, right []int // the offsets of its factors
	// inner runs the body of an integral, and points holds those of a recall.
	inner  *tile[T]
	points []float64
	// memo is nil unless the weights never change.
	memo map[memoKey]float64
}

// unfoldedRows is how many columns of J wait to be sketched, few enough to stay in the L1 cache.
const unfoldedRows = 64

// fit makes room for a routine.
func (t *tile[T]) fit(l *layout) {
	if t.unfolded == nil {
		t.unfolded = kernel.Aligned[T](unfoldedRows * l.lanes)
	}
	if len(t.narrow) < l.narrowSize {
		t.narrow = kernel.Aligned[T](l.narrowSize)
	}
	if len(t.wide) < l.wideSize {
		t.wide = kernel.Aligned[float64](l.wideSize)
	}
}

func newRoutine[T kernel.Float](p *compile.Program, isa kernel.ISA) *routine[T] {
	r := &routine[T]{layout: newLayout(p, kernel.Lanes[T]()), program: p}
	r.draw = r.wideFormula(&p.Draw, isa)
	r.forward, r.reverse = r.steps(p.Forward, isa), r.steps(p.Reverse, isa)
	r.rows, r.seeds = r.offsetsOf(p.Rows), r.offsetsOf(p.Seeds)
	return r
}

func (r *routine[T]) wideFormula(f *compile.Formula, isa kernel.ISA) *kernel.Formula[float64] {
	return kernel.For[float64](isa).Compile(r.instructions(f), r.lanes/kernel.Lanes[float64]())
}

func (r *routine[T]) steps(list []compile.Step, isa kernel.ISA) []step[T] {
	kernels := kernel.For[T](isa)
	steps := make([]step[T], len(list))
	for i, item := range list {
		switch s := item.(type) {
		case *compile.Product:
			steps[i] = r.product(s, kernels)
		case *compile.Gather:
			steps[i] = r.gather(s, kernels)
		case *compile.Sum:
			steps[i] = r.sum(s, kernels)
		case *compile.Integral:
			steps[i] = r.integral(s, isa)
		case *compile.Spread:
			steps[i] = r.spread(s, kernels)
		case *compile.Recall:
			steps[i] = r.recall(s)
		case *compile.Formula:
			if shape := r.shapeOf(s); shape.Wide {
				f := r.wideFormula(s, isa)
				steps[i] = func(t *tile[T]) { f.Run(t.wide) }
			} else {
				f := kernels.Compile(r.instructions(s), shape.Rows)
				steps[i] = func(t *tile[T]) { f.Run(t.narrow) }
			}
		}
	}
	return steps
}

func (r *routine[T]) product(s *compile.Product, kernels *kernel.Set[T]) step[T] {
	to, from, w := r.offsets[s.To], r.offsets[s.From], s.Weights
	return func(t *tile[T]) {
		var bias []T
		if s.Bias != compile.NoBias {
			bias = t.weights[s.Bias:]
		}
		kernels.Product(t.narrow[to:], t.weights[w.Offset:], w.RowStride, w.ColumnStride, t.narrow[from:], w.Rows, w.Columns, bias, s.Accumulate)
	}
}

func (r *routine[T]) gather(s *compile.Gather, kernels *kernel.Set[T]) step[T] {
	lanes := r.lanes
	to, from := r.offsets[s.To]+s.ToRow*lanes, r.offsets[s.From]+s.FromRow*lanes
	if r.shapes[s.To].Wide {
		return func(t *tile[T]) { kernels.Widen(t.wide[to:], t.narrow[from:from+lanes]) }
	}
	return func(t *tile[T]) { kernels.Narrow(t.narrow[to:], t.wide[from:from+lanes]) }
}

func (r *routine[T]) sum(s *compile.Sum, kernels *kernel.Set[T]) step[T] {
	left, right, w, lanes := r.offsetsOf(s.Left), r.offsetsOf(s.Right), s.Weights, r.lanes
	sketched := r.sketchedSum(s, kernels)
	return func(t *tile[T]) {
		switch {
		case t.gradient != nil:
			kernels.Correlate(t.gradient[w.Offset:], w.RowStride, t.narrow, left, right, w.Rows, w.Columns)
		case t.sketch != nil:
			sketched(t)
		default:
			kernels.Outer(t.jacobian[w.Offset*lanes:], w.RowStride, t.narrow, left, right, w.Rows, w.Columns, true)
		}
	}
}

// sketchedSum forms a few columns of J at a time and adds them to their buckets, so that no tile of J is ever whole.
func (r *routine[T]) sketchedSum(s *compile.Sum, kernels *kernel.Set[T]) step[T] {
	w := s.Weights
	return func(t *tile[T]) {
		for j := 0; j < w.Columns; j += unfoldedRows {
			count := min(unfoldedRows, w.Columns-j)
			t.right = r.appendRows(t.right[:0], s.Right, j)
			for i := range w.Rows {
				t.left = r.appendRows(t.left[:0], s.Left, i)
				kernels.Outer(t.unfolded, 0, t.narrow, t.left, t.right, 1, count, false)
				first := w.Offset + i*w.RowStride + j
				kernels.Scatter(t.jacobian, t.unfolded, t.sketch.buckets[first:first+count], t.sketch.factors[first:])
			}
		}
	}
}

// appendRows appends the offset of the given row of each tensor.
func (r *routine[T]) appendRows(offsets []int, tensors []compile.Tensor, row int) []int {
	for _, tensor := range tensors {
		offsets = append(offsets, r.offsets[tensor]+row*r.lanes)
	}
	return offsets
}

// load computes the per-draw values of up to a tile of points. Spare lanes repeat the last point, so they stay finite.
func (r *routine[T]) load(t *tile[T], points []float64, stride int, slots []float64) {
	last := len(points)/stride - 1
	for _, feed := range r.program.Coordinates {
		row := r.wideRow(t, r.offsets[feed.Tensor])
		for lane := range row {
			row[lane] = points[min(lane, last)*stride+feed.Index]
		}
	}
	for _, feed := range r.program.Slots {
		fill(r.wideRow(t, r.offsets[feed.Tensor]), slots[feed.Index])
	}
	r.draw.Run(t.wide)
}

func (r *routine[T]) wideRow(t *tile[T], offset int) []float64 {
	return t.wide[offset : offset+r.lanes]
}

func (t *tile[T]) run(steps []step[T]) {
	for _, step := range steps {
		step(t)
	}
}
