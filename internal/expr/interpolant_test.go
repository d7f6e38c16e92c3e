package expr

import (
	"math"
	"math/rand/v2"
	"testing"
)

// A spline reproduces a polynomial of its own degree in each argument, and so all its derivatives.
func TestInterpolantsReproducePolynomials(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		cubic          bool
		degrees, knots [2]int
	}{{false, [2]int{1, 1}, [2]int{2, 7}}, {true, [2]int{3, 3}, [2]int{4, 9}}, {true, [2]int{1, 2}, [2]int{2, 3}}} {
		g, f := NewGraph(), &Interpolant{Name: "f", Arguments: []string{"x", "y"}, Cubic: c.cubic}
		exact := g.Const(0)
		for i := range c.degrees[0] + 1 {
			for j := range c.degrees[1] + 1 {
				exact = g.Add(exact, g.Scale(random.NormFloat64(), g.Mul(g.Pow(g.Axis(0), g.Const(float64(i))), g.Pow(g.Axis(1), g.Const(float64(j))))))
			}
		}
		for _, count := range c.knots {
			knots := []float64{-1}
			for i := 1; i < count-1; i++ {
				knots = append(knots, 2*(float64(i)+0.6*random.Float64()-0.3)/float64(count-1)-1)
			}
			f.Knots = append(f.Knots, append(knots, 1))
		}
		for _, x := range f.Knots[0] {
			for _, y := range f.Knots[1] {
				f.Values = append(f.Values, NewTape(exact).At([]float64{x, y}, nil)[0])
			}
		}
		call := g.Apply(f.Function(""), g.Axis(0), g.Axis(1))
		for _, order := range []Order{"", OrderOf(0), OrderOf(0, 1), OrderOf(1, 1), OrderOf(0, 0, 0, 1), OrderOf(1, 1, 1, 1)} {
			loaded, err := g.Load(Store(g.Derivatives(call, order)), f)
			if err != nil || !f.Valid() {
				t.Fatal(err, f.Valid())
			}
			tape := NewTape(loaded[0], g.Derivatives(exact, order))
			for range 50 {
				if got := tape.At([]float64{2*random.Float64() - 1, 2*random.Float64() - 1}, nil); !(math.Abs(got[0]-got[1]) < 1e-9) {
					t.Fatalf("%+v, order %v: got %g, want %g", c, order.Axes(), got[0], got[1])
				}
			}
		}
		if beyond := NewTape(call).At([]float64{0, 1.01}, nil)[0]; !math.IsNaN(beyond) {
			t.Errorf("beyond the last knot the value is %g", beyond)
		}
	}
}
