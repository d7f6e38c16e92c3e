package plan

import (
	"fmt"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// Formulation is the least-squares problem for one setting: the loss is the sum
// over terms of the mean square of their rows.
//
// A point of a term is its coordinates, the root of its weight, and then two
// numbers for each of the term's targets, or its Relief, or its normal.
type Formulation struct {
	Setting
	Axes   []problem.Axis
	Ansatz *network.Ansatz
	Terms  []Term
	// Data follows Terms in the loss. It has a term for each of the problem's sets, and then one for any sources.
	Data []DataTerm
	// Annealed lists the problem's annealed constants, and then the plan's own.
	Annealed []problem.Annealed
	// Fields are the unknowns, as formulas to compile with the ansatz.
	Fields []*expr.Node
	// Regions has for each unknown a formula that is 1 where it exists, and 0 elsewhere.
	Regions []*expr.Node
	// Attention is the weight, from 0 to 1, of a point in the error estimate.
	Attention *expr.Node
	// Directions is the size of the normal equations in the automatic recipe and the error estimate: the weights, or the sketch.
	Directions int
	// Growth is nil unless all data lie at one end of an axis.
	Growth *Growth
	// Pasts are what the rows take from earlier windows.
	Pasts []Past
	// Exact names the places whose conditions are built into the ansatz.
	Exact []string

	// One of factors scales each equation in training, and one of balanced in judging.
	factors, balanced  []float64
	jumpSlot           int
	smoothing          []int
	groups             []group
	outlets            []outlet // of each unknown
	fourier            problem.Fourier
	xavier, hasContact bool
	activation         *expr.Node
	clips              map[int]problem.Unknown
	// linear marks the unknowns that are their size times an output, plus other terms.
	linear  []bool
	caveats []caveat
	// pieces counts the formulas that interfaces have added to the ansatz's unknowns.
	pieces int
}

// Term is the part of the loss on one place.
type Term struct {
	Name  string
	Place problem.Place
	// Rows are the scaled residuals, times the root of a point's weight.
	Rows []*expr.Node
	// Signs are formulas, none negative, that are large where points matter: the
	// squared residual, the squared slope, and the squared slope of the stretched coordinates.
	Signs []*expr.Node
	// Leaks, in a problem that can form shocks, are residuals scaled so that their mean over
	// part of the place is the mass that it creates, relative to the solution's size.
	Leaks []*expr.Node
	// ConservedSlopes has, for each leak in the interior, the squared slope of that mass, scaled as in Signs.
	ConservedSlopes []*expr.Node
	// Relieved is set where fronts grow thin during training, so that each point carries a Relief.
	Relieved bool
	// Normals is how many components of its normal each point carries, where the place has no formulas for them.
	Normals int
	// Foci are spots of the place's unit cube near which the data may change too sharply for points to notice.
	Foci [][]float64
	// Gradings crowd the points toward some sides of a box.
	Gradings []sample.Grading
	// Targets are formulas of the previous window's solution. A point carries the value and the estimated error of each.
	Targets []*expr.Node
	// Points is the count for a step, and JudgingPoints that for a careful error estimate.
	Points, JudgingPoints int
	Sampling              problem.Sampling
}

// Stride returns how many numbers a point of a term has.
func (f *Formulation) Stride(term Term) int {
	if term.Relieved {
		return len(f.Axes) + 2
	}
	return len(f.Axes) + 1 + term.Normals + 2*len(term.Targets)
}

// Rows returns about how many rows the loss has.
func (f *Formulation) Rows() int {
	rows := 0
	for _, term := range f.Terms {
		rows += term.Points * len(term.Rows)
	}
	for _, term := range f.Data {
		rows += term.Points * len(term.Rows)
	}
	return rows
}

// Slots returns the values of all slots for training, given those of the annealed ones.
func (f *Formulation) Slots(dst, annealed []float64) []float64 {
	return append(append(append(dst[:0], annealed...), 0), f.factors...)
}

// JudgingSlots returns them for judging a solution against the problem itself:
// constants are final, a window's targets are corrected by their estimated errors,
// and the file's weights, which could hide a term, are left out. Only the width
// of jumps stays as it is, since the solution's own features depend on it.
func (f *Formulation) JudgingSlots(dst, annealed []float64) []float64 {
	dst = dst[:0]
	for i, a := range f.Annealed {
		dst = append(dst, a.Value)
		if i == f.jumpSlot {
			dst[i] = annealed[i]
		}
	}
	return append(append(dst, 1), f.balanced...)
}

// Caveats names what the error estimate leaves out, at the given values of the annealed constants.
func (f *Formulation) Caveats(annealed []float64) []string {
	var caveats []string
	for _, c := range f.caveats {
		if c.annealed >= 0 {
			c.text = strings.Replace(c.text, "{}", fmt.Sprintf("%.2g", annealed[c.annealed]/2), 1)
		}
		caveats = append(caveats, c.text)
	}
	return caveats
}
