package suite

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// within returns the points of a region, which is nil for all of the domain.
func within(region *expr.Node, points [][]float64) [][]float64 {
	if region == nil {
		return points
	}
	tape := expr.NewTape(region)
	return slices.DeleteFunc(slices.Clone(points), func(point []float64) bool { return tape.At(point, nil)[0] == 0 })
}

// interfaceViolations describes the conditions between two materials that the forms break.
func interfaceViolations(p *problem.Problem, between problem.Interface, forms []*expr.Node, points [][]float64) (found []string) {
	g := expr.NewGraph()
	for _, point := range points {
		var sides []*expr.Node
		for _, material := range between.Sides {
			sides = append(sides, branchesAt(g, forms, beside(p, material, point))...)
		}
		for _, equation := range between.Equations {
			values := expr.NewTape(residualAndSize(g, equation.Residual, sides, [][]float64{point})).At(point, nil)
			if !(math.Abs(values[0]) <= tolerance*values[1]) {
				found = append(found, fmt.Sprintf("%s: %s: the residual is %g at %v, among terms of size %g", between.Name, equation.Name, values[0], point, values[1]))
			}
		}
	}
	return found
}

// beside returns a point of a material that is next to one on its edge.
func beside(p *problem.Problem, material int, point []float64) []float64 {
	var near [][]float64
	for axis, a := range p.Axes {
		for _, step := range []float64{-1e-6, 1e-6} {
			if moved := slices.Clone(point); a.Role == problem.Space {
				moved[axis] += step * (a.Hi - a.Lo)
				near = append(near, moved)
			}
		}
	}
	pieces := p.Unknowns[0].Pieces
	inside := pieces[slices.IndexFunc(pieces, func(piece problem.Piece) bool { return piece.Material == material })].Inside
	return within(inside, near)[0]
}

// branchesAt returns the forms with each if, min and max replaced by the branch that it takes at a point.
func branchesAt(g *expr.Graph, forms []*expr.Node, point []float64) []*expr.Node {
	var choose func(n *expr.Node) *expr.Node
	choose = func(n *expr.Node) *expr.Node {
		if n.Kind != expr.Call {
			return nil
		}
		values := expr.NewTape(n.Args...).At(point, nil)
		branch := 0
		switch name := n.Func.Name; {
		case name == "if" && values[0] == 0:
			branch = 2
		case name == "if", name == "min" && values[1] < values[0], name == "max" && values[1] > values[0]:
			branch = 1
		case name != "min" && name != "max":
			return nil
		}
		return g.Rewrite(n.Args[branch:branch+1], choose)[0]
	}
	return g.Rewrite(forms, choose)
}
