package model

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Program is all that a Func does, as steps that can be printed in another language.
type Program struct {
	Title  string
	Axes   []problem.Axis
	Labels []string
	// Choice has one row: the index of the piece that holds a point, or -1 outside the domain. It has no weights.
	Choice *compile.Program
	Pieces []PieceProgram
	// Recalled holds what each compile.Recall of the pieces evaluates.
	Recalled map[*expr.Function]*Program
}

// PieceProgram has a row for each label.
type PieceProgram struct {
	*compile.Program
	Weights []float64
}

// Program returns the function's steps, with a label for each formula.
func (f *Func) Program(labels []string) *Program {
	m, g := f.model, expr.NewGraph()
	p := &Program{Title: m.Title, Axes: m.Names.Axes, Labels: labels, Recalled: map[*expr.Function]*Program{}}
	for known, field := range f.recalled {
		p.Recalled[known] = field.Program([]string{"field"})
	}
	var later []*expr.Node
	for _, end := range f.ends {
		later = append(later, g.Less(g.Const(end), g.Axis(f.time)))
	}
	choice := g.If(m.membership(g), g.Sum(later...), g.Const(-1))
	p.Choice = compile.Forward(&network.Ansatz{Lengths: m.Pieces[0].Ansatz.Lengths}, []*expr.Node{choice})
	for i, evaluator := range f.evaluators {
		program := evaluator.Settled()
		program.Draw = m.snapped(program.Draw)
		p.Pieces = append(p.Pieces, PieceProgram{program, m.Pieces[i].Weights})
	}
	return p
}

// membership is Contains as a formula.
func (m *Model) membership(g *expr.Graph) *expr.Node {
	var tests []*expr.Node
	for i, a := range m.Names.Axes {
		x, gap := g.Axis(i), reach*(a.Hi-a.Lo)
		within := func(lo, hi float64) *expr.Node {
			return g.Mul(g.LessEqual(g.Const(lo), x), g.LessEqual(x, g.Const(hi)))
		}
		switch {
		case a.Values != nil:
			var matches []*expr.Node
			for _, value := range a.Values.Numbers {
				matches = append(matches, within(value-gap, value+gap))
			}
			tests = append(tests, g.Sum(matches...))
		case a.Log:
			factor := math.Pow(a.Hi/a.Lo, reach)
			tests = append(tests, within(a.Lo/factor, a.Hi*factor))
		default:
			lo, hi := finiteLimits(a)
			tests = append(tests, within(lo-gap, hi+gap))
		}
	}
	return g.Mul(g.Product(tests...), problem.InShapeFormula(g, m.Names.Axes))
}

// finiteLimits has the largest numbers for the open ends of an axis, since not every language can write infinity.
func finiteLimits(a problem.Axis) (lo, hi float64) {
	lo, hi = a.Limits()
	return max(lo, -math.MaxFloat32), min(hi, math.MaxFloat32)
}

// snapped makes a formula of the coordinates move them onto their ranges first.
func (m *Model) snapped(draw compile.Formula) compile.Formula {
	g, axes := expr.NewGraph(), m.Names.Axes
	draw.Inputs, draw.Outputs = slices.Clone(draw.Inputs), slices.Clone(draw.Outputs)
	for i, in := range draw.Inputs {
		draw.Inputs[i].Node = g.Axis(in.Node.Index)
	}
	for i, root := range g.Rewrite(draw.Roots(), func(n *expr.Node) *expr.Node {
		if n.Kind == expr.Axis {
			lo, hi := finiteLimits(axes[n.Index])
			return g.Call("clip", g.Axis(n.Index), g.Const(lo), g.Const(hi))
		}
		return nil
	}) {
		draw.Outputs[i].Node = root
	}
	return draw
}
