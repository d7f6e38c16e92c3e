package plan

import (
	"cmp"
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
)

// roundedWithin is the share of a residual's size within which a power of it turns into a square.
// That keeps the slope of its root finite at 0.
const roundedWithin = 1e-3

// underLoss turns an equation's scaled residual, whose square is its weighted squared loss, into a row whose square is the loss that it asks for.
func (f *formulator) underLoss(e *surveyed, scaled *expr.Node, size float64) *expr.Node {
	g, loss, root := f.g, e.source.Loss, math.Sqrt(cmp.Or(e.source.Weight, 1))
	r := g.Scale(1/root, scaled)
	var row *expr.Node
	switch {
	case loss.Power > 0:
		rounding := roundedWithin
		if f.Problem.Train.EqualWeights {
			rounding *= size
		}
		length := g.Call("sqrt", g.Add(g.Square(r), g.Const(rounding*rounding)))
		if half := loss.Power/2 - 1; half < 0 {
			row = g.Div(r, g.Pow(length, g.Const(-half)))
		} else {
			row = g.Mul(r, g.Pow(length, g.Const(half)))
		}
	case loss.Huber > 0:
		knee, magnitude := g.Const(loss.Huber), g.Call("abs", r)
		beyond := g.Call("sqrt", g.Mul(knee, g.Sub(g.Scale(2, magnitude), knee)))
		row = g.If(g.Less(magnitude, knee), r, g.Mul(g.Call("sign", r), beyond))
	default:
		return scaled
	}
	return f.inTraining(g.Scale(root, row), scaled)
}
