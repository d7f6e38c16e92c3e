package eigen

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// pencil is an eigenproblem in the form A u = μ B u, where μ is sign times a power of the file's eigenvalue.
type pencil struct {
	g     *expr.Graph
	axes  []problem.Axis
	slots []float64
	// fields counts the unknowns of one mode.
	fields int
	terms  []pencilTerm
	power  int
	// sign makes the eigenvalues rise without bound.
	sign float64
	// evaluate gives the coefficients their values. Singular are functions that the basis needs beside its polynomials.
	evaluate Evaluator
	singular []*expr.Node
}

// Evaluator returns each formula's values at some points, of which there is at least one.
type Evaluator func(formulas []*expr.Node, points [][]float64) [][]float64

func (pc *pencil) tabulate(formulas []*expr.Node, points [][]float64) [][]float64 {
	tape, values := expr.NewTape(formulas...), make([][]float64, len(formulas))
	for _, point := range points {
		for i, value := range tape.At(point, pc.slots) {
			values[i] = append(values[i], value)
		}
	}
	return values
}

type pencilTerm struct {
	place problem.Place
	rows  []row
}

// row is an equation, as the coefficients of its leaves in A and in B.
type row struct{ leaves, a, b []*expr.Node }

// mostPower allows for a frequency under a plate's or a beam's equation.
const mostPower = 4

const forNonlinear = "for a nonlinear problem, declare the eigenvalue under fit, and add a condition such as domain: integral(u^2) = 1"

func newPencil(p *problem.Problem, singular []*expr.Node) (*pencil, error) {
	pc := &pencil{g: expr.NewGraph(), axes: p.Axes[:len(p.Axes)-1], fields: p.Eigen.Value, sign: 1, slots: problem.FinalValues(p.Annealed), singular: singular}
	pc.evaluate = pc.tabulate
	var mistakes problem.Mistakes
	for _, term := range p.Terms {
		own := pencilTerm{place: term.Place}
		for _, e := range term.Equations {
			r, cause, remedy := pc.split(pc.g.Own(e.Residual))
			if own.rows = append(own.rows, r); cause != "" {
				mistakes = append(mistakes, p.MistakeAt(e.Position, cause, remedy))
			}
		}
		pc.terms = append(pc.terms, own)
	}
	if len(mistakes) > 0 {
		return nil, slices.CompactFunc(mistakes, func(a, b problem.Mistake) bool { return a.Position == b.Position })
	}
	return pc, nil
}

// split returns the row of a residual, or why it has none.
func (pc *pencil) split(residual *expr.Node) (r row, cause, remedy string) {
	g, value := pc.g, pc.g.Field(pc.fields, "")
	atZero := func(n *expr.Node, vanishes func(leaf *expr.Node) bool) *expr.Node {
		return g.RewriteOne(n, func(leaf *expr.Node) *expr.Node {
			if leaf.Kind == expr.Field && vanishes(leaf) {
				return g.Const(0)
			}
			return nil
		})
	}
	isValue := func(leaf *expr.Node) bool { return leaf == value }
	isField := func(leaf *expr.Node) bool { return leaf != value }
	r.leaves = slices.DeleteFunc(expr.Leaves(expr.Field, residual), isValue)
	coefficients := g.Partials(residual, r.leaves)
	switch {
	case slices.ContainsFunc(expr.Leaves(expr.Field, coefficients...), isField):
		return r, "an eigenproblem must be linear in its unknowns, and this is not", forNonlinear
	case !atZero(residual, isField).Is(0):
		return r, "zero must meet every equation and condition of an eigenproblem, and it does not meet this", "remove the term that holds no unknown; the modes are normalised already"
	}
	for _, c := range coefficients {
		a, b := atZero(c, isValue), g.Const(0)
		for power := 1; c.Uses(expr.Field); power++ {
			c = g.Scale(1/float64(power), g.Partials(c, []*expr.Node{value})[0])
			if b = g.Neg(atZero(c, isValue)); !b.Is(0) && pc.power == 0 {
				pc.power = power
			}
			if power > mostPower || !b.Is(0) && power != pc.power || !b.Is(0) && c.Uses(expr.Field) {
				return r, "the eigenvalue must enter as one whole power, such as lam or lam^2, and here it does not", forNonlinear
			}
		}
		r.a, r.b = append(r.a, a), append(r.b, b)
	}
	return r, "", ""
}

// apply returns the sum of coefficients times leaves, for the unknowns of a mode.
func (pc *pencil) apply(leaves, coefficients []*expr.Node, mode int) *expr.Node {
	terms := make([]*expr.Node, len(leaves))
	for i, leaf := range leaves {
		terms[i] = pc.g.Mul(coefficients[i], pc.g.Field(mode*pc.fields+leaf.Index, leaf.Order))
	}
	return pc.g.Sum(terms...)
}

// eigenvalue returns the file's eigenvalue for μ. A power's root keeps its sign.
func (pc *pencil) eigenvalue(mu float64) float64 {
	return math.Copysign(math.Pow(math.Abs(mu), 1/float64(pc.power)), pc.sign*mu)
}

// gain returns the factor by which a derivative scales the slowest wave that fits the domain.
func (pc *pencil) gain(order expr.Order) float64 {
	gain := 1.0
	for _, axis := range order.Axes() {
		gain *= math.Pi / (pc.axes[axis].Hi - pc.axes[axis].Lo)
	}
	return gain
}
