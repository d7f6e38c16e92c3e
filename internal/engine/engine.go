package engine

import "github.com/gridless-pde/gridless/internal/compile"

// Engine runs programs in one precision. Its results do not depend on the
// number of threads. It and what it makes serve one goroutine at a time.
type Engine interface {
	// SetSlots gives the slots of all programs new values.
	SetSlots(values []float64)
	// Interrupt, which any goroutine may call, makes long work end at once until
	// it is turned off again. Sums of squares are NaN meanwhile, and other results mean nothing.
	Interrupt(on bool)
	// NewSystem joins programs over a weight vector of the given size.
	NewSystem(weights int, programs ...*compile.Program) System
	// NewMatrix returns a symmetric matrix for the normal equations.
	NewMatrix(size int) Matrix
	// NewUpdate prepares a rule for vectors that the host holds.
	NewUpdate(rule Rule) Update
	// NewPacked returns the float64 routines for a quasi-Newton matrix.
	NewPacked(size int) Packed
	// Multiply stores left times right, row after row, in float64. The product must not overlap its factors.
	Multiply(product []float64, left, right Dense)
	// Share calls do once for each task, on the engine's threads.
	Share(tasks int, do func(worker, task int))
}

// System is a vector function r of the weights, with Jacobian J: the rows of
// some programs, each at its own points. Rows are ordered by program, then
// formula, then point.
//
// A result that is not finite shows in the sum of squares. Once a system has
// seen its largest set of points, no method allocates after its first call.
type System interface {
	// Bind sets a program's points, each a run of stride numbers: its axes and
	// then any further ones. The system keeps the slice, so bind it again after changing it.
	Bind(program int, points []float64, stride int)
	// Len returns the number of rows.
	Len() int
	// Residuals returns rᵀr, and stores r in rows unless that is nil.
	Residuals(weights, rows []float64) float64
	// Gradient returns rᵀr and stores Jᵀr, which is half of its gradient.
	Gradient(weights, gradient []float64) float64
	// Pullback stores Jᵀ seeds.
	Pullback(weights, seeds, result []float64)
	// Pushforward stores J direction in rows.
	Pushforward(weights, direction, rows []float64)
	// Normal stores JᵀJ in a matrix of the same engine.
	Normal(weights []float64, into Matrix)
	// SketchedNormal stores (JS)ᵀ(JS) in a matrix of the sketch's size.
	SketchedNormal(weights []float64, by *Sketch, into Matrix)
	// DualNormal returns JJᵀ, which is valid until the next Bind or normal
	// matrix. The system holds all of J for it.
	DualNormal(weights []float64) Matrix
}

// Sketch is a matrix S of Size columns, with a row for each weight. Row i is
// zero but for Factors[i] in column Buckets[i].
type Sketch struct {
	Size    int
	Buckets []int32
	Factors []float64
}

// Matrix is a symmetric matrix M that an engine owns.
type Matrix interface {
	Diagonal(dst []float64)
	// Factor prepares to solve with M + diag(shift), and reports whether that is positive definite. M is kept.
	Factor(shift []float64) bool
	// Solve replaces x by the solution for the right side x.
	Solve(x []float64)
}
