package model

import (
	"math"
	"slices"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

func TestCompare(t *testing.T) {
	undefined := math.NaN()
	for _, c := range []struct {
		found, known []float64
		want         [4]float64
	}{
		{[]float64{3, 5}, []float64{3, 4}, [4]float64{0.2, math.Sqrt2, 0.5, 1}},
		{[]float64{0.2, 0.2, 0.2}, []float64{0.1, 0.1, 0.1}, [4]float64{1, undefined, 0.01, 0.1}},
		{[]float64{2}, []float64{0}, [4]float64{undefined, undefined, 4, 2}},
		{[]float64{3e200, 5e200}, []float64{3e200, 4e200}, [4]float64{0.2, math.Sqrt2, undefined, 1e200}},
		{[]float64{1, undefined}, []float64{1, 2}, [4]float64{undefined, undefined, undefined, undefined}},
	} {
		s := Compare(c.found, c.known)
		for i, got := range []*float64{s.RelativeL2, s.RelativeToVariation, s.MSE, s.Max} {
			if (got == nil) != math.IsNaN(c.want[i]) || got != nil && math.Abs(*got/c.want[i]-1) > 1e-12 {
				t.Errorf("figure %d of %v against %v is not %v", i, c.found, c.known, c.want[i])
			}
		}
	}
}

func TestScorePoolsReferences(t *testing.T) {
	scores, err := twoPieces().Score([]problem.Reference{
		{Unknown: 1, Points: []float64{0, 0.5}, Values: []float64{byHand(0, 0.5)[1] + 3}},
		{Unknown: 1, Formula: expr.NewGraph().Const(byHand(1, 2)[1] - 4), At: []problem.Bound{{Axis: 0, Lo: 1, Hi: 1}, {Axis: 1, Lo: 2, Hi: 2}}},
	}, nil)
	if err != nil || len(scores) != 1 {
		t.Fatal(scores, err)
	}
	if s := scores["p"]; math.Abs(*s.MSE-12.5) > 1e-12 || math.Abs(*s.Max-4) > 1e-12 {
		t.Errorf("MSE %v, max %v", *s.MSE, *s.Max)
	}
}

func TestFormulaPointsAreWellSpread(t *testing.T) {
	g, axes := expr.NewGraph(), slices.Repeat([]problem.Axis{{Lo: -1, Hi: 1}}, 40)
	var parts []*expr.Node
	for i := range axes {
		parts = append(parts, g.Axis(i))
	}
	_, values := Tabulate(axes, problem.Reference{Formula: g.Square(g.Sum(parts...))}, 20001)
	mean := 0.0
	for _, value := range values {
		mean += value / float64(len(values))
	}
	// Any correlation between axes would show in the variance of their sum.
	if math.Abs(mean/(40.0/3)-1) > 0.02 {
		t.Errorf("the variance is %v, not 40/3", mean)
	}
}
