package model

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Number is the value of a fitted number.
type Number struct {
	// Label is its name, with the value of each discrete parameter that it varies along, as in D[A].
	Label string
	// Field is its index among the solution's formulas, and Point has coordinates at which that formula gives it.
	Field int
	Point []float64
	Value float64
}

// Numbers returns the fitted numbers, except those that vary over a range of a parameter.
func (m *Model) Numbers() ([]Number, error) {
	isa, err := cpu.ChooseISA()
	if err != nil {
		return nil, err
	}
	var middle []float64
	for _, a := range m.Names.Axes {
		middle = append(middle, Coordinate(a, 1, 2))
	}
	var numbers []Number
	for _, fitted := range m.Names.Fit {
		piece := m.Pieces[0]
		evaluator := cpu.NewEvaluator(compile.Forward(piece.Ansatz, []*expr.Node{expr.NewGraph().Field(fitted.Field, "")}), piece.Weights, isa)
		suffixes, points := m.Choices(fitted.Of, middle)
		for i, point := range points {
			n := Number{Label: fitted.Name + suffixes[i], Field: fitted.Field, Point: point}
			var value [1]float64
			evaluator.Eval(value[:], n.Point, len(n.Point))
			n.Value = value[0]
			numbers = append(numbers, n)
		}
	}
	return numbers, nil
}

// Choices moves a point to each choice of values for some axes, which it names as in [A]. There are none unless all those axes are discrete.
func (m *Model) Choices(axes []int, start []float64) (suffixes []string, points [][]float64) {
	for _, combination := range problem.Combinations(m.Names.Axes, axes) {
		suffix, point := "", slices.Clone(start)
		for i, axis := range axes {
			values := m.Names.Axes[axis].Values
			if point[axis] = values.Numbers[combination[i]]; len(values.Numbers) > 1 {
				suffix += "[" + values.Label(combination[i]) + "]"
			}
		}
		suffixes, points = append(suffixes, suffix), append(points, point)
	}
	return suffixes, points
}
