package portable

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
)

func expectAlike(t *testing.T, what string, got, want node, point []float64) {
	t.Helper()
	values := expr.NewTape(got, want).At(point, nil)
	if math.IsNaN(values[0]) != math.IsNaN(values[1]) || math.Abs(values[0]-values[1]) > 1e-12*(1+math.Abs(values[1])) {
		t.Errorf("%s at %v is %v, want %v", what, point, values[0], values[1])
	}
}

func TestSubstitutesAreTheirFunctions(t *testing.T) {
	g := expr.NewGraph()
	values := []float64{-30, -2.001, -1, -0.3, 0, 1e-9, 0.7, 1, 1.999, 6}
	for name, build := range substitutes {
		args := []node{g.Axis(0), g.Axis(1), g.Const(7)}[:expr.Lookup(name).Arity]
		for i := range len(values) * len(values) {
			expectAlike(t, name, build(g, args), g.Call(name, args...), []float64{values[i%len(values)], values[i/len(values)]})
		}
	}
}

func TestPrintedTablesAreTheirInterpolants(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, cubic := range []bool{false, true} {
		table := &expr.Interpolant{Arguments: []string{"a", "b"}, Knots: [][]float64{{0, 0.1, 0.5, 0.6, 0.9, 1}, {0, 0.3, 0.4, 1}}, Cubic: cubic}
		for range 6 * 4 {
			table.Values = append(table.Values, random.NormFloat64())
		}
		g := expr.NewGraph()
		args := []node{g.Axis(0), g.Axis(1)}
		for _, by := range []expr.Order{"", expr.OrderOf(0), expr.OrderOf(0, 1)} {
			f := table.Function(by)
			printed := newSpeller(nil).interpolate(g, f, args)
			for range 50 {
				expectAlike(t, "the table", printed, g.Apply(f, args...), []float64{1.2*random.Float64() - 0.1, random.Float64()})
			}
		}
	}
}

func TestTextStaysTextInC(t *testing.T) {
	if got, want := quoteC("ν1 \"a\\\n??/"), `"\316\2751 \042a\134\012\077\077/"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
