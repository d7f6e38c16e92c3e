package model

import (
	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
)

// Number is the value of a fitted number.
type Number struct {
	// Label is its name.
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
		if len(fitted.Of) > 0 {
			continue
		}
		piece, value := m.Pieces[0], make([]float64, 1)
		program := compile.Forward(piece.Ansatz, []*expr.Node{expr.NewGraph().Field(fitted.Field, "")})
		cpu.NewEvaluator(program, piece.Weights, isa).Eval(value, middle, len(middle))
		numbers = append(numbers, Number{fitted.Name, fitted.Field, middle, value[0]})
	}
	return numbers, nil
}
