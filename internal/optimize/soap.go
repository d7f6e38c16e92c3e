package optimize

import (
	"cmp"
	"math/bits"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
)

// Block is a row-major matrix within the weights.
type Block struct{ Offset, Rows, Columns int }

func (b Block) of(vector []float64) engine.Dense {
	return engine.RowMajor(vector[b.Offset:][:b.Rows*b.Columns], b.Rows, b.Columns)
}

// SOAP is the state of Adam run in the eigenvectors of GGᵀ and GᵀG, for the
// gradient G of each block (Vyas et al., arXiv 2409.11321; for differential
// equations, Wang et al., arXiv 2502.00604).
type SOAP struct {
	// Moments are in the rotated coordinates.
	Moments Moments
	// Blocks must be set before the first step. A weight that lies in none is not rotated.
	Blocks []Block
	// Forgetting has a default for the zero value.
	Forgetting Forgetting
	// Widest, unless 0, is the longest side of a block that is rotated.
	Widest int
	// Sides holds those of the rows and of the columns of each block.
	Sides [][2]Side

	engine                 engine.Engine
	rotated, step, scratch []float64
}

// Side is a running sum of GGᵀ or GᵀG, and a recent basis of its eigenvectors, in columns. Both are nil for a side that is not rotated.
type Side struct{ Covariance, Basis []float64 }

// Step moves the weights by one step of the given rate. The gradient is Jᵀr.
func (s *SOAP) Step(e engine.Engine, weights, gradient []float64, rate float64) {
	s.Forgetting = cmp.Or(s.Forgetting, Forgetting{0.01, adamForgetting.Square})
	for _, b := range s.Blocks[len(s.Sides):] {
		s.Sides = append(s.Sides, [2]Side{s.newSide(b.Rows), s.newSide(b.Columns)})
	}
	s.engine, s.rotated, s.step = e, num.Resized(s.rotated, len(weights)), num.Resized(s.step, len(weights))
	copy(s.rotated, gradient)
	for i, b := range s.Blocks {
		sides := &s.Sides[i]
		s.observe(&sides[0], b.of(gradient))
		s.observe(&sides[1], b.of(gradient).Transposed())
		if isRefreshDue(s.Moments.Steps+1, s.longestRotated(b)) {
			s.refresh(b, sides)
		}
		s.transform(b.of(s.rotated), square(sides[0].Basis, b.Rows).Transposed(), square(sides[1].Basis, b.Columns))
	}
	clear(s.step)
	s.Moments.step(e, s.step, s.rotated, rate, s.Forgetting)
	for i, b := range s.Blocks {
		sides := &s.Sides[i]
		s.transform(b.of(s.step), square(sides[0].Basis, b.Rows), square(sides[1].Basis, b.Columns).Transposed())
	}
	floats.Add(weights, s.step)
}

// isRefreshDue spaces out the eigendecompositions, whose cost grows with a
// block's side faster than that of a gradient. Early bases go stale sooner.
func isRefreshDue(step, side int) bool {
	period := max(10, side/2)
	return step%period == 0 || step < period && bits.OnesCount(uint(step)) == 1
}

func (s *SOAP) rotates(side int) bool { return s.Widest == 0 || side <= s.Widest }

func (s *SOAP) longestRotated(b Block) int {
	if longest := max(b.Rows, b.Columns); s.rotates(longest) {
		return longest
	}
	return min(b.Rows, b.Columns)
}

func (s *SOAP) newSide(n int) Side {
	if !s.rotates(n) {
		return Side{}
	}
	side := Side{Covariance: make([]float64, n*n), Basis: make([]float64, n*n)}
	for i := range n {
		side.Basis[i*n+i] = 1
	}
	return side
}

func square(elements []float64, n int) engine.Dense { return engine.RowMajor(elements, n, n) }

func (s *SOAP) observe(side *Side, g engine.Dense) {
	if side.Basis == nil {
		return
	}
	s.scratch = num.Resized(s.scratch, g.Rows*g.Rows)
	s.engine.Multiply(s.scratch, g, g.Transposed())
	floats.AddScaledTo(side.Covariance, s.scratch, 1-s.Forgetting.Square, side.Covariance)
}

// transform replaces x by left x right. A factor with no elements is the identity.
func (s *SOAP) transform(x, left, right engine.Dense) {
	s.scratch = num.Resized(s.scratch, x.Rows*x.Columns)
	if left.Elements == nil {
		copy(s.scratch, x.Elements)
	} else {
		s.engine.Multiply(s.scratch, left, x)
	}
	if right.Elements == nil {
		copy(x.Elements, s.scratch)
	} else {
		s.engine.Multiply(x.Elements, engine.RowMajor(s.scratch, x.Rows, x.Columns), right)
	}
}

// refresh finds a block's eigenvectors anew, and carries the moments over to them.
func (s *SOAP) refresh(b Block, sides *[2]Side) {
	left, right := s.turn(&sides[0], b.Rows).Transposed(), s.turn(&sides[1], b.Columns)
	if m := &s.Moments; m.Steps > 0 {
		s.transform(b.of(m.Mean), left, right)
		// The variances of uncorrelated coordinates mix by the squares of a rotation.
		floats.Mul(left.Elements, left.Elements)
		floats.Mul(right.Elements, right.Elements)
		s.transform(b.of(m.Square), left, right)
	}
}

// turn renews a side's basis, unless the decomposition fails, and returns the old basis transposed times the new.
func (s *SOAP) turn(side *Side, n int) engine.Dense {
	if side.Basis == nil {
		return engine.Dense{}
	}
	old, rotation := square(side.Basis, n), make([]float64, n*n)
	var eigen mat.EigenSym
	if eigen.Factorize(mat.NewSymDense(n, side.Covariance), true) {
		side.Basis = make([]float64, n*n)
		eigen.VectorsTo(mat.NewDense(n, n, side.Basis))
	}
	s.engine.Multiply(rotation, old.Transposed(), square(side.Basis, n))
	return square(rotation, n)
}
