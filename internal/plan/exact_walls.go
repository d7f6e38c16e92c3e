package plan

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// wall is a condition on one unknown over a patch of the domain's shape.
type wall struct {
	*surveyed
	// distance is nil where there is no formula for it.
	distance *expr.Node
	trimmed  bool
	// value is what the condition sets the unknown to, or nil if it holds first derivatives.
	value *expr.Node
}

// mostWalls bounds the formulas, which can grow with its square.
const mostWalls = 32

// isOnWall reports whether a condition lies on a patch of the domain's shape.
func (s *survey) isOnWall(e *surveyed) bool {
	patch := s.placeOf(e).Patch
	return patch != nil && patch.Body() == problem.BodyOf(s.Axes)
}

// walls returns the conditions on an unknown over patches that a lining might hold, and why it cannot hold the others.
func (s *survey) walls(unknown int) (walls []wall, refusals []refusal) {
	var conditions []*surveyed
	boxLike := true
	for _, e := range s.conditions() {
		if s.isOnWall(e) && e.holds(unknown) {
			_, whole := wholeSide(s.Axes, s.placeOf(e))
			conditions, boxLike = append(conditions, e), boxLike && whole && !e.residual.HasDerivative()
		}
	}
	if boxLike {
		return nil, nil
	}
	for _, e := range conditions {
		w := wall{surveyed: e}
		if !e.residual.HasDerivative() {
			w.value = s.prescribed(e)
		}
		if cause := s.unfit(w, unknown, len(conditions)); cause != "" {
			refusals = append(refusals, refusal{e, cause})
			continue
		}
		w.distance, w.trimmed = s.placeOf(e).Patch.Distance(s.g)
		walls = append(walls, w)
	}
	return walls, refusals
}

// unfit says why no lining can hold a condition, which is one of so many on the unknown.
func (s *survey) unfit(w wall, unknown, count int) string {
	u, place := s.Unknowns[unknown], s.placeOf(w.surveyed)
	space := place.Patch.Body().Frame().Space
	isPeriodic := func(axis int) bool { return s.Axes[axis].Periodic }
	isAcrossWall := func(leaf *expr.Node) bool {
		return leaf.Index == unknown && (leaf.Order == "" || leaf.Order.Len() == 1 && slices.Contains(space, leaf.Order.Axes()[0]))
	}
	isAxisOfShape := func(leaf *expr.Node) bool { return slices.Contains(space, leaf.Index) }
	switch {
	case count > mostWalls:
		return fmt.Sprintf("%s has conditions on more than %d faces", u.Name, mostWalls)
	case slices.ContainsFunc(space, isPeriodic):
		return "an axis of the shape is periodic"
	case !all(space, u.Varies) || !u.Admits(w.residual):
		return u.Name + " does not fill the domain"
	case s.HasMaterials():
		return "the domain has several materials"
	case w.residual.IsNonlocal():
		return "it holds an integral, or values at other places"
	case s.holdsFitted(w.residual):
		return "it holds a fitted number"
	case !all(place.Bounds, func(b problem.Bound) bool { return place.Spans(b.Axis) }) ||
		place.Test != nil && !all(expr.Leaves(expr.Axis, place.Test), isAxisOfShape):
		return "it holds on its face for only some values of the other axes"
	case w.source.Inequality || !all(w.leaves, isAcrossWall) || w.value == nil && !w.residual.HasDerivative():
		return "it neither sets one unknown to a formula, nor ties that unknown's own first derivatives"
	}
	for i, leaf := range w.leaves {
		if leaf.Order != "" && w.partials[i].HasDerivative() {
			return "it is not linear in the derivatives"
		}
	}
	return ""
}

// extends reports whether a formula that is given on the boundary is surely smooth throughout the domain.
// Data with a pole may solve the equation all around it, and no residual would then show that they are wrong.
func (s *survey) extends(formula *expr.Node, sc Scales) bool {
	const nearZero, rounding = 0.01, 1e-11
	if formula.Uses(expr.Input) || !s.isSmooth(formula, 0) {
		return false
	}
	region := sample.NewRegion(s.Axes, problem.Place{}, s.slots)
	for _, n := range expr.Sorted([]*expr.Node{formula}, nil) {
		var pole *expr.Node // is zero where n is singular
		switch {
		case n.Kind == expr.Div:
			pole = n.Args[1]
		case n.Kind != expr.Call:
		case n.Calls("sqrt", "^", "log", "log10", "gamma"):
			pole = n.Args[0]
		case n.Func.Name == "bessely":
			pole = n.Args[1]
		case n.Func.Name == "tan":
			pole = s.g.Call("cos", n.Args[0])
		}
		if pole == nil || pole.Uses(expr.Field) || !pole.Uses(expr.Axis) {
			continue
		}
		if _, least := s.nearestZero(pole, region); least <= nearZero*typicalSize(s.valuesOf(pole, s.points[0], nil)) {
			return false
		}
	}
	data := s.g.Substitute(formula, expr.Field, func(*expr.Node) *expr.Node { return s.g.Const(1) })
	return s.isPeriodic(data, sc, rounding*s.sizeOf(data, s.points[0], nil))
}
