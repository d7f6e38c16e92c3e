package diffusion

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Equation is Direction*u_t + tr(a hess(u))/2 + F(x, t, u, grad(u)) = 0, or an equation whose linearization has that form.
// Its formulas belong to Graph, and field 0 is the unknown.
type Equation struct {
	Graph *expr.Graph
	Axes  []problem.Axis
	// Space lists the axes of space, and Time is that of time or -1.
	Space []int
	Time  int
	// Direction is 1 if the data lie at the end of time, and -1 if at its start. Paths run toward the data.
	Direction float64

	// Residual is the left side above, and Driver is F. There is no driver if a depends on the unknown.
	Residual, Driver *expr.Node
	// Rate is the residual's derivative by the unknown, and Velocities has those by its slopes, by axis.
	Rate       *expr.Node
	Velocities []*expr.Node
	Motion

	// Data is the unknown at its end of time, and nil in a steady problem.
	Data *expr.Node
	// Walls are the sides that paths can reach. Unreached names those with a condition that no path does.
	Walls     []Wall
	Unreached []string
	// Fading lists the axes with an end that has no condition, and toward which their diffusion dies away, as that of a variance does.
	Fading []int
	// Obstacle, unless nil, is a floor for the unknown if Sense is 1, and a ceiling if it is -1.
	Obstacle *expr.Node
	Sense    float64

	problem *problem.Problem
	source  problem.Equation
	// curvatures are the second derivatives in the equation, and coefficients the residual's derivative by each.
	curvatures, coefficients []*expr.Node
}

// Read returns the problem as a diffusion. Its error is a problem.Mistakes that says why it is none.
func Read(p *problem.Problem) (*Equation, error) {
	e := &Equation{Graph: expr.NewGraph(), Axes: p.Axes, Time: -1, problem: p}
	for _, step := range []func() error{e.readAxes, e.readConditions, e.readResidual, e.readMotion, e.checkEnds} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// Refuse returns a mistake at the equation.
func (e *Equation) Refuse(cause, remedy string) error {
	return e.refuseAt(e.source.Position, cause, remedy)
}

func (e *Equation) refuseAt(at problem.Position, cause, remedy string) error {
	return problem.Mistakes{e.problem.MistakeAt(at, cause, remedy)}
}

// FiniteRemedy is the way out of most refusals.
const FiniteRemedy = "give every axis a finite range, which ends where the solution has died away, and put conditions there"

func (e *Equation) unfit(at problem.Position, why string) error {
	return e.refuseAt(at, "neither the backward SDE method nor Deep Galerkin fits: "+why, FiniteRemedy)
}

// Own copies a formula of the problem, with annealed constants at their final values.
func (e *Equation) Own(formula *expr.Node) *expr.Node {
	return e.Graph.FixSlots(problem.FinalValues(e.problem.Annealed), formula)[0]
}

// Replace returns the formulas with those leaves of a kind replaced for which by gives a node.
func (e *Equation) Replace(kind expr.Kind, by func(leaf *expr.Node) *expr.Node, formulas ...*expr.Node) []*expr.Node {
	return e.Graph.Rewrite(formulas, func(n *expr.Node) *expr.Node {
		switch {
		case !n.Uses(kind):
			return n
		case n.Kind == kind:
			return by(n)
		}
		return nil
	})
}

// Unknown returns the unknown, differentiated along the axes.
func (e *Equation) Unknown(axes ...int) *expr.Node { return e.Graph.Field(0, expr.OrderOf(axes...)) }

// Without returns the formulas with 0 for the derivatives of the unknown from an order on.
func (e *Equation) Without(order int, formulas ...*expr.Node) []*expr.Node {
	return e.Replace(expr.Field, func(leaf *expr.Node) *expr.Node {
		if leaf.Order.Len() >= order {
			return e.Graph.Const(0)
		}
		return leaf
	}, formulas...)
}

// Order returns that of the highest derivative of the unknown in the formulas, or -1 if they do not hold it.
func Order(formulas ...*expr.Node) int {
	order := -1
	for _, leaf := range expr.Leaves(expr.Field, formulas...) {
		order = max(order, leaf.Order.Len())
	}
	return order
}

// IsLinear reports whether the equation is so, apart from its obstacle.
func (e *Equation) IsLinear() bool {
	return e.Driver != nil && !e.Rate.Uses(expr.Field) && Order(e.Velocities...) < 0
}

func (e *Equation) readAxes() error {
	p := e.problem
	if len(p.Unknowns) != 1 || len(p.Terms[0].Equations) != 1 {
		return e.unfit(p.Unknowns[len(p.Unknowns)-1].Position, "they solve one equation for one real unknown")
	}
	e.source = p.Terms[0].Equations[0]
	if u := p.Unknowns[0]; u.Of != nil || u.Form != nil || u.Guess != nil {
		return e.unfit(u.Position, "they take an unknown with no of, form or guess")
	}
	for k, a := range e.Axes {
		switch {
		case a.Shape != "":
			return e.unfit(e.source.Position, "they take no shapes")
		case a.Periodic:
			return e.unfit(e.source.Position, "the axis "+a.Name+" is periodic")
		case a.Role == problem.Space:
			e.Space = append(e.Space, k)
		case a.Role == problem.Time:
			e.Time = k
		}
	}
	return nil
}

// solveFor returns the value of the unknown at which a formula that is linear in it vanishes, and its slope. Both are nil for any other.
func (e *Equation) solveFor(formula *expr.Node) (value, slope *expr.Node) {
	g := e.Graph
	if Order(formula) != 0 || formula.IsNonlocal() {
		return nil, nil
	}
	slope = g.Partials(formula, []*expr.Node{e.Unknown()})[0]
	if slope.Uses(expr.Field) || slope.Is(0) {
		return nil, nil
	}
	return g.Neg(g.Div(e.Without(0, formula)[0], slope)), slope
}

// splitObstacle reads max(a, b) or min(a, b), where b bounds the unknown. It returns a, the slope of b, and 1 for max or -1 for min.
func (e *Equation) splitObstacle(residual *expr.Node) (rest, slope *expr.Node, extreme float64) {
	_, call := expr.Split(residual)
	if extreme = 1; call.Kind != expr.Call || call.Func.Name != "max" && call.Func.Name != "min" {
		return residual, nil, 0
	} else if call.Func.Name == "min" {
		extreme = -1
	}
	for i, branch := range call.Args {
		if e.Obstacle, slope = e.solveFor(branch); slope != nil {
			return call.Args[1-i], slope, extreme
		}
	}
	return residual, nil, 0
}

func (e *Equation) readResidual() error {
	g, at := e.Graph, e.source.Position
	if e.source.Inequality || e.source.Residual.IsNonlocal() {
		return e.unfit(at, "they take no inequality, integral or value at another place")
	}
	residual, obstacleSlope, extreme := e.splitObstacle(e.Own(e.source.Residual))
	var diagonal []*expr.Node
	for _, leaf := range expr.Leaves(expr.Field, residual) {
		axes := leaf.Order.Axes()
		inSpace := !slices.ContainsFunc(axes, func(k int) bool { return e.Axes[k].Role != problem.Space })
		switch {
		case len(axes) > 2 || !inSpace && leaf.Order != expr.OrderOf(e.Time):
			return e.unfit(at, "the equation holds "+e.problem.Print(leaf)+", and they go to second order in space and first in time")
		case len(axes) == 2:
			if e.curvatures = append(e.curvatures, leaf); axes[0] == axes[1] {
				diagonal = append(diagonal, leaf)
			}
		}
	}
	if len(e.curvatures) == 0 {
		return e.unfit(at, "the equation has no diffusion, which is a second derivative in space")
	}
	var factor *expr.Node
	if e.Time < 0 {
		factor = g.Const(e.signOf(g.Sum(g.Partials(residual, diagonal)...)))
	} else if factor = g.Scale(e.Direction, g.Partials(residual, []*expr.Node{e.Unknown(e.Time)})[0]); Order(factor) > 0 {
		return e.unfit(at, "the derivative in time has a factor that holds another derivative")
	}
	sign := e.signOf(factor)
	if sign == 0 || factor.Is(0) {
		return e.unfit(at, "the equation is neither parabolic nor elliptic throughout the domain")
	}
	if e.Obstacle != nil {
		if e.Sense = sign * extreme; e.signOf(obstacleSlope) != -sign {
			return e.Refuse("the two branches of the free boundary have signs that contradict each other", "write it like max(u_t + lap(u), g - u) = 0 with data at the end, or max(lap(u) - u_t, g - u) = 0")
		}
	}
	e.linearize(g.Div(residual, factor))
	return nil
}

func (e *Equation) linearize(residual *expr.Node) {
	g := e.Graph
	e.Residual, e.coefficients = residual, g.Partials(residual, e.curvatures)
	lower := residual
	if Order(e.coefficients...) < 0 {
		e.Driver = e.Replace(expr.Field, func(leaf *expr.Node) *expr.Node {
			if leaf.Order.Len() == 2 || e.Time >= 0 && leaf == e.Unknown(e.Time) {
				return g.Const(0)
			}
			return leaf
		}, residual)[0]
		lower = e.Driver
	}
	leaves := []*expr.Node{e.Unknown()}
	for _, k := range e.Space {
		leaves = append(leaves, e.Unknown(k))
	}
	partials := g.Partials(lower, leaves)
	e.Rate, e.Velocities = partials[0], e.byAxis(partials[1:])
}

// byAxis spreads a formula for each axis of space over all axes, with 0 for the others.
func (e *Equation) byAxis(inSpace []*expr.Node) []*expr.Node {
	all := slices.Repeat([]*expr.Node{e.Graph.Const(0)}, len(e.Axes))
	for i, k := range e.Space {
		all[k] = inSpace[i]
	}
	return all
}

// signOf returns the sign that a formula has at typical points where it is not 0, or 0 if it has both.
func (e *Equation) signOf(formula *expr.Node) (sign float64) {
	for _, values := range e.typical(formula) {
		if value := values[0]; value*sign < 0 {
			return 0
		} else if math.Abs(value) > 0 {
			sign = math.Copysign(1, value)
		}
	}
	return sign
}
