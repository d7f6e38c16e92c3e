package problem

import "github.com/gridless-pde/gridless/internal/expr"

// isUnreachable reports whether a side needs no condition by Fichera's test: the diffusion
// across it vanishes there, and the drift does not lead out. So it is at a price of zero.
func (r *reader) isUnreachable(side clause, orders derivativeOrders) bool {
	if len(r.Unknowns) != 1 || len(r.terms[0].statements) != 1 || orders.total != 2 || len(side.pins) != 1 || side.patch != nil {
		return false
	}
	g, residual := r.g, r.terms[0].statements[0].Residual
	var end Bound
	for axis, at := range side.pins {
		end = Bound{axis, at, at}
	}
	atEnd := func(formula *expr.Node) *expr.Node {
		return g.Substitute(formula, expr.Axis, func(leaf *expr.Node) *expr.Node {
			if leaf.Index == end.Axis {
				return g.Const(end.Lo)
			}
			return nil
		})
	}
	diffusion := g.PartialBy(residual, g.Field(0, expr.OrderOf(end.Axis, end.Axis)))
	if residual.IsNonlocal() || !atEnd(diffusion).Is(0) {
		return false
	}
	inward := r.signOf(diffusion, area{})
	if end.Lo == r.Axes[end.Axis].Hi {
		inward = -inward
	}
	drift := atEnd(g.Sub(g.PartialBy(residual, g.Field(0, expr.OrderOf(end.Axis))), g.Derivative(diffusion, end.Axis)))
	return inward != 0 && (drift.Is(0) || inward*r.signOf(drift, area{}) > 0)
}
