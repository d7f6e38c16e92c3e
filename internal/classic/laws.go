package classic

import (
	"fmt"
	"slices"
	"time"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// mostUnknowns bounds the symbolic work on matrices.
const mostUnknowns = 32

// Laws is a problem as a system of balance laws. It is not safe for concurrent use.
//
// The leaves of its formulas are x, t, and the unknowns and their slopes as fields.
type Laws struct {
	algebra
	problem     *problem.Problem
	point       []float64 // holds the parameters
	space, time problem.Axis
	x, t        *expr.Node
	w, slopes   []*expr.Node

	// One of each for every equation.
	conserved, flux, diffusive, source []*expr.Node

	initial []*expr.Node
	// sides holds the conditions at the lower and the upper end.
	sides [2][]condition

	// starts are some initial states, and samples random states near them.
	starts, samples []sample
	// size is each unknown's largest value in the samples.
	size []float64
	// mass holds the derivatives of the conserved quantities by the unknowns.
	mass matrix
	recovery
	waves
	// These bound the eigenvalues of the diffusion and of the sources' derivative.
	diffusivity, stiffness *expr.Node

	// reading is how long all this took to find.
	reading time.Duration
}

// Read finds the balance laws in a problem, or returns problem.Mistakes that say why there are none.
// The point has a coordinate for each axis, of which those of the parameters count.
func Read(p *problem.Problem, point []float64) (*Laws, error) {
	if len(p.Terms[0].Equations) == 0 {
		return nil, problem.Mistakes{p.MistakeAt(p.Unknowns[0].Position, "the classical methods need equations", useSolve)}
	}
	began := time.Now()
	l := &Laws{algebra: algebra{expr.NewGraph(), map[*expr.Node]polynomial{}}, problem: p, point: point}
	for _, step := range []func() error{l.readAxes, l.readEquations, l.readConditions, l.findRecovery, l.findWaves} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	l.reading = time.Since(began)
	return l, nil
}

func (l *Laws) equations() []problem.Equation { return l.problem.Terms[0].Equations }

func (l *Laws) refuse(e problem.Equation, cause, remedy string) error {
	return problem.Mistakes{l.problem.MistakeAt(e.Position, cause, remedy)}
}

// refuseSystem is for what no one equation is to blame for.
func (l *Laws) refuseSystem(cause, remedy string) error {
	return l.refuse(l.equations()[0], cause, remedy)
}

const useSolve = "use solve, which takes equations of any form"

func (l *Laws) readAxes() error {
	spaces := 0
	for i, a := range l.problem.Axes {
		switch a.Role {
		case problem.Space:
			l.space, l.x = a, l.g.Axis(i)
			spaces++
		case problem.Time:
			l.time, l.t = a, l.g.Axis(i)
		}
	}
	switch unknowns := len(l.problem.Unknowns); {
	case l.t == nil:
		return l.refuseSystem("the classical methods march in time, and this problem has no axis t", useSolve)
	case spaces != 1:
		return l.refuseSystem(fmt.Sprintf("the classical methods need one space axis, and this problem has %d", spaces), useSolve)
	case slices.ContainsFunc(l.problem.Unknowns, func(u problem.Unknown) bool { return u.Of != nil }):
		return l.refuseSystem("the classical methods take neither fitted numbers nor unknowns of fewer axes", useSolve)
	case l.space.IsUnbounded():
		return l.refuseSystem("the classical methods need a finite range of space", useSolve)
	case l.space.Shape != "" || l.problem.HasMaterials() || slices.ContainsFunc(l.problem.Terms, func(t problem.Term) bool { return t.Place.Patch != nil }):
		return l.refuseSystem("the classical methods take no shapes, materials or moving places", useSolve)
	case l.problem.Using(expr.Moved, expr.Mean) != nil:
		return l.refuse(*l.problem.Using(expr.Moved, expr.Mean), "the classical methods take neither integrals nor values at other places", useSolve)
	case unknowns > mostUnknowns:
		return l.refuseSystem(fmt.Sprintf("the classical methods take at most %d unknowns, and this problem has %d", mostUnknowns, unknowns), useSolve)
	case unknowns != len(l.equations()):
		return l.refuseSystem("the classical methods need one equation for each unknown", useSolve)
	}
	for j, u := range l.problem.Unknowns {
		if u.Form != nil {
			return problem.Mistakes{l.problem.MistakeAt(u.Position, "the classical methods cannot use the form of "+u.Name, "write what it imposes under conditions")}
		}
		l.w = append(l.w, l.g.Field(j, ""))
		l.slopes = append(l.slopes, l.g.Field(j, expr.OrderOf(l.x.Index)))
	}
	return nil
}

// adopt copies a formula of the problem, with its parameters and annealed constants as literals.
func (l *Laws) adopt(n *expr.Node) *expr.Node {
	return l.g.RewriteOne(n, func(n *expr.Node) *expr.Node {
		switch {
		case n.Kind == expr.Slot:
			return l.g.Const(l.problem.Annealed[n.Index].Value)
		case n.Kind == expr.Axis && l.problem.Axes[n.Index].Role == problem.Parameter:
			return l.g.Const(l.point[n.Index])
		}
		return nil
	})
}

// substitute puts values in the place of leaves.
func (l *Laws) substitute(formulas, leaves, values []*expr.Node) []*expr.Node {
	return l.g.Rewrite(formulas, func(n *expr.Node) *expr.Node {
		if i := slices.Index(leaves, n); i >= 0 {
			return values[i]
		}
		return nil
	})
}

// derivativeIn returns the first derivative of an unknown in n that is not among the allowed ones, or nil.
func derivativeIn(n *expr.Node, allowed ...*expr.Node) *expr.Node {
	for _, leaf := range expr.Leaves(expr.Field, n) {
		if leaf.Order != "" && !slices.Contains(allowed, leaf) {
			return leaf
		}
	}
	return nil
}

func nonzero(formulas []*expr.Node) bool {
	return slices.ContainsFunc(formulas, func(n *expr.Node) bool { return !n.Is(0) })
}

// each returns the list of what f gives for 0 up to count.
func each[T any](count int, f func(i int) T) []T {
	list := make([]T, count)
	for i := range list {
		list[i] = f(i)
	}
	return list
}
