package paths

import (
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/problem"
)

// pointFunction is a function of the unknown's value at one point, and its slope.
type pointFunction struct{ function, slope *expr.Node }

// at returns both for a value of the unknown.
func (f *pointFunction) at(value float64) (result, slope float64) {
	both := expr.NewTape(f.function, f.slope).Eval(func(*expr.Node) float64 { return value })
	return both[0], both[1]
}

// readGoal sets the origin: the goal's point, or else around at the time farthest from the data.
func (pl *Plan) readGoal() error {
	pl.origin = make([]float64, len(pl.Axes))
	for k, a := range pl.Axes {
		pl.origin[k] = model.Middle(a)
	}
	if pl.Time >= 0 {
		pl.origin[pl.Time], _ = pl.Ends()
	}
	if pl.Problem.Train.Goal == nil {
		return nil
	}
	refuse := func(cause, remedy string) error {
		return problem.Mistakes{pl.Problem.MistakeAt(pl.Problem.Train.Keys["goal"], cause, remedy)}
	}
	if pl.goal, pl.origin = pl.readPointFunction(pl.Problem.Train.Goal.Text); pl.goal == nil {
		return refuse("with "+pl.Method()+" the goal must be a function of the unknown's value at one point", "give every axis a number, as in u(x=0, t=0)")
	}
	if pl.Time >= 0 && pl.remaining(pl.origin[pl.Time]) == 0 {
		return refuse("the goal lies at the time of the data, which give it already", "ask for the unknown at another time")
	}
	return nil
}

// readPointFunction returns an expression as a function of the unknown at one point, or nil if it is none.
func (pl *Plan) readPointFunction(expression string) (*pointFunction, []float64) {
	components, _, err := pl.Problem.Names.Expression(expression)
	if err != nil || len(components) != 1 || components[0].Uses(expr.Mean, expr.Axis) {
		return nil, nil
	}
	states := expr.States(components[0])
	if len(states) != 1 || states[0].Kind != expr.Moved || states[0].Order != "" || len(states[0].Site()) != len(pl.Axes) {
		return nil, nil
	}
	g, point := expr.NewGraph(), make([]float64, len(pl.Axes))
	for k, at := range states[0].Site() {
		point[k] = at.Value
	}
	function := g.Rewrite(components, func(n *expr.Node) *expr.Node {
		if n == states[0] {
			return g.Input(0)
		}
		return nil
	})[0]
	return &pointFunction{function, g.Partials(function, []*expr.Node{g.Input(0)})[0]}, point
}

// isAnchored reports whether the origin is a point that the user has named, whose value Monte Carlo then corrects.
func (pl *Plan) isAnchored() bool {
	for k, a := range pl.Axes {
		if k != pl.Time && !a.IsUnbounded() {
			return pl.goal != nil
		}
	}
	return pl.goal != nil || pl.Time >= 0
}

// correction returns a formula that is 1 at the origin. It fades within a twentieth of the time to the data.
func (pl *Plan) correction() *expr.Node {
	g := pl.Graph
	if pl.Time < 0 {
		return g.Const(1)
	}
	const shares = 20
	return g.Call("exp", g.Neg(g.Square(g.Scale(shares/pl.horizon, g.Sub(g.Axis(pl.Time), g.Const(pl.origin[pl.Time]))))))
}

// yardstick returns what the error of the unknown at the origin is relative to: the change that would double the goal, or the value itself.
// One that is all but zero is judged against the unknown's size.
func (pl *Plan) yardstick(value float64) float64 {
	const leastShare = 1e-3
	if pl.goal != nil {
		result, slope := pl.goal.at(value)
		value = result / slope
	}
	if !(math.Abs(value) > leastShare*pl.size) || math.IsInf(value, 0) {
		return pl.size
	}
	return math.Abs(value)
}
