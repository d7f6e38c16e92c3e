package problem

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// lagrangian is the variation of an objective plus multipliers times its constraints. Integrating it by parts leaves
// the equations for a stationary point: those of Euler and Lagrange or the adjoint ones, and the natural conditions.
type lagrangian struct {
	*reader
	tree *syntax.Node
	// reduced is the variation by the unknowns of fewer axes, each on its own domain.
	interior, reduced variation
	sides             []*side
	// bounds are the inequalities that hold throughout the domain.
	bounds []statement
	convex bool
}

// deriveOptimality turns a problem with an objective into one of equations alone.
func (r *reader) deriveOptimality(tree *syntax.Node) {
	if tree == nil || r.HasFailed() {
		return
	}
	r.reportObjective(tree)
	l := &lagrangian{reader: r, tree: tree, convex: true}
	equations := r.terms[0]
	constraints := l.sortConditions()
	l.varyIntegral(r.g.Const(1), r.Objective.formula, face{}, nil)
	for _, s := range l.sides {
		l.convex = l.convex && r.isMonotone(&s.variation)
	}
	l.convex = l.convex && r.isMonotone(l.merged())
	for _, st := range constraints {
		l.constrainIntegral(st)
	}
	r.Objective.Equations = len(equations.statements)
	if r.Objective.Equations > r.Objective.Unknowns {
		r.Fail(r.Objective.Position, "there are more equations than unknowns, which leaves nothing to choose",
			"declare the control as a further unknown")
		return
	}
	l.freeControls()
	for _, st := range equations.statements {
		l.constrain(st)
	}
	l.addOpenSides()
	gradients := l.integrateByParts()
	for _, s := range l.sides {
		l.addNaturalConditions(s)
	}
	for k, u := range r.Unknowns[:r.Objective.Unknowns] {
		l.addStationarity(k, u, slices.Concat(gradients.addends[r.g.Field(k, "")], l.reduced.addends[r.g.Field(k, "")]))
	}
	if len(equations.statements) == 0 && !r.HasFailed() {
		l.refuse("unknowns that all have fewer axes than the domain", "remove the axes that none of them has")
	}
	r.Objective.Convex, r.Train.ViscosityOff = l.convex, true
}

func (l *lagrangian) refuse(what, remedy string) {
	if !l.HasFailed() {
		l.Unsupported(l.Objective.Position, "minimize with "+what, remedy)
	}
}

// merged returns the variation by all unknowns throughout the domain.
func (l *lagrangian) merged() *variation {
	var all variation
	for _, v := range []variation{l.interior, l.reduced} {
		for _, leaf := range v.leaves {
			all.add(leaf, v.addends[leaf]...)
		}
	}
	return &all
}

// sortConditions gives each side its conditions. Of those at the place domain, it
// keeps the inequalities as bounds, moves local equations to the others, and returns the integral ones.
func (l *lagrangian) sortConditions() (integrals []statement) {
	for _, t := range l.terms[1:] {
		var kept []statement
		for _, st := range t.statements {
			l.convex = l.convex && (st.Inequality || l.isLinear(st.Residual))
			isNumber := !slices.ContainsFunc(l.domainAxes(), func(axis int) bool { return l.variesAlong(st.Residual, axis) })
			_, _, bounds := l.excessOf(st)
			switch whole := t.Place.IsWhole(); {
			case st.Inequality && bounds == 0 || st.Residual.IsNonlocal() && !(whole && isNumber):
				l.Unsupported(st.Position, "minimize with this kind of condition",
					"use equations at sides, bounds on one unknown, and integrals that equal a number")
			case whole && st.Inequality:
				l.bounds = append(l.bounds, st)
			case whole && isNumber:
				integrals, kept = append(integrals, st), append(kept, st)
			case whole:
				l.terms[0].statements = append(l.terms[0].statements, st)
			default:
				if s := l.sideAt(face{t.Place, t.Name}); s != nil && st.Inequality {
					s.bounds = append(s.bounds, st)
				} else if s != nil {
					s.conditions, kept = append(s.conditions, st), append(kept, st)
				}
			}
		}
		t.statements = kept
	}
	l.dropEmptyConditions()
	return integrals
}

func (l *lagrangian) addMultiplier(st statement, u Unknown) *expr.Node {
	u.Name, u.Position, u.Min, u.Max, u.Auxiliary = fmt.Sprintf("multiplier%d", len(l.Unknowns)-l.Objective.Unknowns+1),
		st.Position, math.Inf(-1), math.Inf(1), true
	l.Unknowns = append(l.Unknowns, u)
	if u.Of != nil {
		l.g.Restrict(len(l.Unknowns)-1, u.Of)
	}
	return l.g.Field(len(l.Unknowns)-1, "")
}

// constrainIntegral gives a condition that is one number a multiplier. Where
// that multiplies derivatives, as under a chain's length, only a positive one gives a minimum.
func (l *lagrangian) constrainIntegral(st statement) {
	guess := 0.0
	if st.Residual.HasDerivative() {
		guess = 1
	}
	of := append([]int{}, axesWhere(l.Axes, func(a Axis) bool { return a.Role == Parameter })...)
	l.varyIntegral(l.addMultiplier(st, Unknown{Fitted: true, Of: of, Guess: l.g.Const(guess)}), st.Residual, face{}, nil)
}

// constrain gives an equation its adjoint unknown.
func (l *lagrangian) constrain(st statement) {
	leaves := expr.Leaves(expr.Field, st.Residual)
	if st.Residual.IsNonlocal() || !slices.ContainsFunc(leaves, func(leaf *expr.Node) bool { return l.Unknowns[leaf.Index].Of == nil }) {
		l.Unsupported(st.Position, "minimize with an equation that is nonlocal, or holds only unknowns of fewer axes",
			"state it as a differential equation throughout the domain")
		return
	}
	var own variation
	own.vary(l.g, l.addMultiplier(st, Unknown{}), st.Residual)
	l.convex = l.convex && l.isLinear(st.Residual)
	for _, leaf := range own.leaves {
		if l.Unknowns[leaf.Index].Of == nil {
			l.interior.add(leaf, own.addends[leaf]...)
		} else {
			l.varyReduced(own.addends[leaf][0], leaf, face{}, l.domainAxes())
		}
	}
}

// freeControls lets the unknowns that no equation differentiates reach their bounds, which then join the inequalities.
func (l *lagrangian) freeControls() {
	g, differentiated := l.g, map[int]bool{}
	for _, leaf := range fields(l.terms[0]) {
		differentiated[leaf.Index] = differentiated[leaf.Index] || leaf.Order != ""
	}
	l.Objective.BoundsState = slices.ContainsFunc(l.bounds, func(bound statement) bool {
		_, leaf, _ := l.excessOf(bound)
		return differentiated[leaf.Index]
	})
	for k := range l.Objective.Unknowns {
		u := &l.Unknowns[k]
		if differentiated[k] {
			continue
		}
		for sign, bound := range []float64{u.Min, u.Max} {
			if excess := g.Scale(float64(2*sign-1), g.Sub(g.Field(k, ""), g.Const(bound))); num.Finite(bound) {
				u.Reaches, l.bounds = true,
					append(l.bounds, statement{Equation: Equation{Residual: g.Call("max", excess, g.Const(0)), Inequality: true}})
			}
		}
	}
}

// bounded turns the gradient by an unknown into what is zero at a minimum within bounds: there the gradient may push against one.
func (l *lagrangian) bounded(unknown int, gradient *expr.Node, bounds []statement) *expr.Node {
	for _, bound := range bounds {
		switch excess, leaf, side := l.excessOf(bound); {
		case side == 0 || leaf.Index != unknown:
		case side > 0:
			gradient = l.g.Call("max", gradient, excess)
		default:
			gradient = l.g.Call("min", gradient, l.g.Neg(excess))
		}
	}
	return gradient
}

func (l *lagrangian) derived(name string, residual *expr.Node) statement {
	return statement{Equation: Equation{Name: name, Text: "from the objective", Position: l.Objective.Position, Residual: residual}, group: name, tree: l.tree, trace: &scope.Trace{}}
}

func (l *lagrangian) addStationarity(k int, u Unknown, addends []*expr.Node) {
	if len(addends) == 0 || l.cancels(addends, area{}) {
		if !l.HasFailed() {
			l.Fail(u.Position, "neither the objective nor any equation changes with "+u.Name+" inside its domain",
				"remove it, or limit it to the axes of the side that it acts on, as in of: [t]")
		}
		return
	}
	st := l.derived("stationary in "+u.Name, l.bounded(k, l.g.Sum(addends...), l.bounds))
	if u.Of == nil {
		l.terms[0].statements = append(l.terms[0].statements, st)
		return
	}
	t := &term{Term: Term{Name: st.Name}, statements: []statement{st}}
	for axis, a := range l.Axes {
		if middle := (a.Lo + a.Hi) / 2; !u.Varies(axis) && a.Shape == "" {
			t.Place.Bounds = append(t.Place.Bounds, Bound{axis, middle, middle})
		}
	}
	l.terms = append(l.terms, t)
}

// integrateByParts moves all derivatives off the changes in the interior. It returns what is left there, and hands the rest to the sides.
func (l *lagrangian) integrateByParts() (left variation) {
	g := l.g
	for _, leaf := range l.interior.leaves {
		coefficient := g.Sum(l.interior.addends[leaf]...)
		for order := leaf.Order; order != ""; {
			axis := order.Axes()[0]
			order = order.Without(0)
			for _, s := range l.sides {
				if component := s.normal[axis]; component != nil {
					s.add(g.Field(leaf.Index, order), g.Mul(component, coefficient))
				}
			}
			coefficient = g.Neg(l.derivative(coefficient, axis, area{}))
		}
		left.add(g.Field(leaf.Index, ""), coefficient)
	}
	return left
}

// derivative differentiates a coefficient, unless it jumps.
func (l *lagrangian) derivative(coefficient *expr.Node, axis int, a area) *expr.Node {
	if l.Axes[axis].Role == Parameter || ordersOf(expr.Leaves(expr.Field, coefficient)).total >= scope.MaxOrder {
		l.refuse(fmt.Sprintf("a derivative along a parameter, or a gradient of an order above %d", scope.MaxOrder),
			"use lower derivatives, along the axes of the domain")
	} else if j := l.findJump(coefficient, []*expr.Node{l.g.Axis(axis)}, a); j != nil && !l.HasFailed() {
		l.FailIn(l.tree.Start, "the gradient of the objective differentiates across the jump where "+l.describe(j, l.tree, &scope.Trace{}),
			"smooth the jump, as with tanh((x - x0)/width), or write abs(a) as sqrt(a^2 + 1e-6)")
	}
	if l.HasFailed() || !l.scope.Afford(l.tree, len(expr.Sorted([]*expr.Node{coefficient}, nil))) {
		return l.g.Const(0)
	}
	return l.g.Derivative(coefficient, axis)
}
