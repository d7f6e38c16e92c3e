package plan

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// findSuddenFluxes tries each initial value against each condition.
func (f *frontFinder) findSuddenFluxes() {
	const mostAxes = 3
	if len(f.Axes) > mostAxes || len(f.Data) > 0 || f.HasMaterials() || len(f.poles) > 0 { // a thin well has inputs of its own
		return
	}
	for _, initial := range f.conditions() {
		if f.prescribed(initial) != nil && initial.leaves[0].Order == "" {
			for _, flux := range f.conditions() {
				f.findSuddenFlux(initial, flux)
			}
		}
	}
}

// findSuddenFlux looks for a flux through a side that the initial value of a diffusing unknown does
// not have, as when a hot body is quenched. The slope jumps at that corner, so a kink spreads from it.
func (f *frontFinder) findSuddenFlux(initial, flux *surveyed) {
	t, k := problem.TimeAxis(f.Axes), initial.leaves[0].Index
	start, whole := wholeSide(f.Axes, f.placeOf(initial))
	wall, wallWhole := wholeSide(f.Axes, f.placeOf(flux))
	if !whole || !wallWhole || start.Axis != t || wall.Axis == t || f.ordersAlong(t)[k] != 1 {
		return
	}
	slope := f.g.Derivative(initial.leaves[0], wall.Axis)
	isOther := func(leaf *expr.Node) bool { return leaf != slope && leaf != initial.leaves[0] }
	if !slices.Contains(flux.leaves, slope) || slices.ContainsFunc(flux.leaves, isOther) || f.ordersAlong(wall.Axis)[k] != 2 {
		return
	}
	gap := f.g.Substitute(flux.residual, expr.Field, func(leaf *expr.Node) *expr.Node {
		if leaf == slope {
			return f.g.Derivative(f.prescribed(initial), wall.Axis)
		}
		return f.prescribed(initial)
	})
	// A small kink is smoothed away before it costs the network anything.
	const telling = 0.1
	if f.sizeOf(f.onSide(f.onSide(gap, start), wall), f.points[0], nil) > telling*f.residualSize(flux, f.scales) {
		f.add(f.at(initial, start, wall.Axis, wall.Lo, false))
	}
}
