package problem

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
)

// findJumps makes cuts of the switches in all that the equations differentiate across a jump.
func (r *reader) findJumps() {
	const most = 1000
	seen := map[*scope.Trace]bool{}
	for _, st := range r.terms[0].statements {
		if seen[st.trace] {
			continue
		}
		seen[st.trace] = true
		derivations := st.trace.Derivations()
		for _, d := range derivations[:min(len(derivations), most)] {
			switches := r.switches(d.Of)
			if switches == nil || r.exhausted() || r.findJump(d.Of, d.Axes, area{}) == nil {
				continue
			}
			parts := []*expr.Node{d.Of}
			if v := scope.Scalar(d.Of); v.IsComplex() {
				re, im := r.scope.Parts(d.Tree, v)
				parts = slices.Concat(re.Parts, im.Parts)
			}
			for _, part := range parts {
				r.jumping = append(r.jumping, scope.Derivation{Tree: d.Tree, Of: part, Axes: d.Axes})
			}
			r.fixSwitches(switches)
		}
	}
}

// findSteps makes cuts of a few switches at which a source or a coefficient jumps outside any derivative.
func (r *reader) findSteps() {
	residuals, space := residualsOf(r.terms[0]), r.spaceAxes()
	if !r.gainsFromCuts(residuals) {
		return
	}
	for _, residual := range residuals {
		if switches := r.switches(residual); switches != nil && slices.ContainsFunc(space, residual.MayJumpAlong) &&
			r.findJump(residual, r.spaceLeaves(), area{}) != nil {
			r.fixSwitches(switches)
		}
	}
}

// gainsFromCuts reports whether such steps are worth their materials. One smooth network converges there
// too, but slowly. It is kept for waves, eigen and minimize, and for files that set their own loss.
func (r *reader) gainsFromCuts(residuals []*expr.Node) bool {
	const mostSwitches = 8
	all, space, train := r.g.Sum(residuals...), r.spaceAxes(), r.file.Get("train")
	switches, order := r.switches(all), r.highestSpaceOrder(residuals...)
	switch {
	case switches == nil || len(switches) > mostSwitches || all.IsNonlocal():
	case slices.ContainsFunc(r.Axes, Axis.IsUnbounded) || len(space) > 3:
	case r.Eigen != nil || r.minimizes():
	case order == 0 || order > 2 || r.timeAxis() >= 0 && (order < 2 || len(space) < 2):
	case train.Get("stages") != nil || train.Get("loss") != nil || train.Get("weights") != nil:
	default:
		return r.hasAllSeconds(all, space)
	}
	return false
}

func (r *reader) fixSwitches(switches []*expr.Node) {
	for _, flipping := range switches {
		if slices.Contains(r.fixed, flipping) || len(r.cuts) > maxCuts {
			continue
		}
		if cuts, ok := r.cutsOf(flipping); ok {
			r.fixed, r.cuts = append(r.fixed, flipping), append(r.cuts, cuts...)
		}
	}
}

// withSwitches returns a formula with some switches replaced by their values at a point.
func (r *reader) withSwitches(formula *expr.Node, switches []*expr.Node, point []float64) *expr.Node {
	var fix func(n *expr.Node) *expr.Node
	fix = func(n *expr.Node) *expr.Node {
		if n.Calls("abs") {
			if sign := fix(r.g.Call("sign", n.Args[0])); sign != nil {
				return r.g.Mul(sign, r.g.Rewrite(n.Args, fix)[0])
			}
		}
		// x/abs(x) must have a value on the interface too.
		for i := 0; n.Kind == expr.Div && i < 2; i++ {
			if size := n.Args[i]; size.Calls("abs") && size.Args[0] == n.Args[1-i] {
				return fix(r.g.Call("sign", size.Args[0]))
			}
		}
		if n.Kind != expr.Call || !slices.Contains(switches, n) {
			return nil
		}
		return r.g.Const(expr.NewTape(n).At(point, nil)[0])
	}
	return r.g.RewriteOne(formula, fix)
}
