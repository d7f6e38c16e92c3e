package plan

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// must is for steps that a test does not examine.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// read reads a problem, whose unknown is u unless it says otherwise.
func read(t *testing.T, text string, overrides ...string) *problem.Problem {
	t.Helper()
	if !strings.Contains(text, "unknowns:") {
		text += "\nunknowns: [u]"
	}
	p, err := problem.Read("p.yaml", []byte(text), ".", overrides)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func planFor(t *testing.T, text string, overrides ...string) *Plan {
	t.Helper()
	pl, err := New(read(t, text, overrides...))
	if err != nil {
		t.Fatal(err)
	}
	return pl
}

// expectRefusal checks that planning fails with a mistake on the line that names the cause.
func expectRefusal(t *testing.T, p *problem.Problem, line int, cause string) {
	t.Helper()
	_, err := New(p)
	mistakes, _ := errors.AsType[problem.Mistakes](err)
	for _, m := range mistakes {
		if m.Line == line && strings.Contains(m.Cause, cause) && m.Remedy != "" {
			return
		}
	}
	t.Errorf("got %v\nwant a mistake on line %d with %q", err, line, cause)
}

// solution is an untrained model.
type solution struct {
	*Formulation
	names   problem.Names
	weights []float64
}

// randomSolution has weights of about the given size in all layers.
func randomSolution(pl *Plan, setting Setting, size float64) solution {
	f := pl.Formulate(setting)
	s := solution{f, pl.Problem.Names, make([]float64, f.Ansatz.Weights)}
	for i := range s.weights {
		s.weights[i] = size * sample.Key(11).Signed(i)
	}
	return s
}

// values evaluates an expression at fixed points of the domain, with some axes pinned.
func (s solution) values(expression string, pins ...problem.Bound) []float64 {
	m := &model.Model{Names: s.names, Pieces: []model.Piece{{Ansatz: s.Resolved(problem.FinalValues(s.Annealed), nil), Weights: s.weights}}}
	formulas, _, err := s.names.Expression(expression)
	f := must(m.Compile(must(formulas, err)...))
	var points []float64
	for _, point := range sample.NewRegion(s.Axes, problem.Place{Bounds: pins}, nil).Spread(5, 64) {
		points = append(points, point...)
	}
	values := make([]float64, len(points)/len(s.Axes)*len(formulas))
	f.Eval(values, points)
	return values
}

func pin(axis int, at float64) problem.Bound { return problem.Bound{Axis: axis, Lo: at, Hi: at} }

// largest returns the largest magnitude, or NaN if there is one.
func largest(values []float64) (most float64) {
	for _, value := range values {
		most = max(most, math.Abs(value))
	}
	return most
}
