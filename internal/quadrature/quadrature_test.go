package quadrature

import (
	"math"
	"slices"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
)

func TestGaussIsExactAtEveryOrder(t *testing.T) {
	for count := 1; count < 130; count++ {
		nodes, weights := Gauss(count)
		power, sum := float64(min(2*count-1, 9)), 0.0
		for i, x := range nodes {
			sum += weights[i] * math.Pow(x, power)
		}
		if math.Abs(sum*(power+1)-1) > 1e-13 {
			t.Errorf("%d nodes give %v for the integral of x^%v", count, sum, power)
		}
	}
}

// at evaluates a formula of axis 0 with the rules of a count.
func at(formula *expr.Node, x float64, count int) float64 {
	f := folder{g: expr.NewGraph(), count: count, budget: math.MaxInt}
	return f.value(f.g.Move(expr.Site{0: f.g.Const(x)}, f.g.Rewrite([]*expr.Node{formula}, nil)...)[0])
}

func TestFewNodesGiveRoughIntegrandsToManyDigits(t *testing.T) {
	g := expr.NewGraph()
	q, x, one := New(g, func(*expr.Node) (lo, hi float64) { return 0, 1 }), g.Axis(0), g.Const(1)
	gap := func(s *expr.Node) *expr.Node { return g.Call("abs", g.Sub(x, s)) }
	for name, c := range map[string]struct {
		body func(s *expr.Node) *expr.Node
		want func(x float64) float64
	}{
		"a kink":      {gap, func(x float64) float64 { return x*x - x + 0.5 }},
		"a jump":      {func(s *expr.Node) *expr.Node { return g.If(g.Less(s, x), s, one) }, func(x float64) float64 { return x*x/2 + 1 - x }},
		"a horizon":   {func(s *expr.Node) *expr.Node { return g.Less(gap(s), g.Const(0.2)) }, func(x float64) float64 { return min(x+0.2, 1) - max(x-0.2, 0) }},
		"a circle":    {func(s *expr.Node) *expr.Node { return g.Less(g.Add(g.Square(s), g.Square(x)), one) }, func(x float64) float64 { return math.Sqrt(1 - x*x) }},
		"a logarithm": {func(s *expr.Node) *expr.Node { return g.Call("log", gap(s)) }, func(x float64) float64 { return x*math.Log(x) + (1-x)*math.Log(1-x) - 1 }},
		"a pole":      {func(s *expr.Node) *expr.Node { return g.Pow(gap(s), g.Const(-0.8)) }, func(x float64) float64 { return 5 * (math.Pow(x, 0.2) + math.Pow(1-x, 0.2)) }},
		"a pulse":     {func(s *expr.Node) *expr.Node { return g.Mul(s, g.Call("exp", g.Scale(-1e8, g.Square(g.Sub(x, s))))) }, func(x float64) float64 { return 1e-4 * math.SqrtPi * x }},
		"a root":      {func(s *expr.Node) *expr.Node { return g.Div(x, g.Call("sqrt", g.Sub(one, g.Square(s)))) }, func(x float64) float64 { return x * math.Pi / 2 }},
	} {
		s := q.Cube(1)
		mean, err := q.Mean(s, c.body(s[0]))
		for _, x := range []float64{0.013, 0.3, 0.77, 0.95} {
			const h = 1e-6
			slope := (c.want(x+h) - c.want(x-h)) / (2 * h)
			if got := at(mean, x, 32); err != nil || !(math.Abs(got-c.want(x)) < 1e-9) {
				t.Errorf("%s at %v: got %v, want %v", name, x, got, c.want(x))
			} else if got := at(g.Derivative(mean, 0), x, 32); !(math.Abs(got-slope) < 1e-6*(1+math.Abs(slope))) {
				t.Errorf("%s at %v: the slope is %v, want %v", name, x, got, slope)
			}
		}
	}
}

func TestSpotsInASquareAreFound(t *testing.T) {
	g := expr.NewGraph()
	q := New(g, nil)
	for name, spot := range map[string]func(square *expr.Node) *expr.Node{
		"a disk":  func(square *expr.Node) *expr.Node { return g.Less(square, g.Const(1)) },
		"a pulse": func(square *expr.Node) *expr.Node { return g.Call("exp", g.Neg(square)) },
	} {
		s := q.Cube(2)
		mean, _ := q.Mean(s, spot(g.Scale(1e8, g.Add(g.Square(g.Sub(s[0], g.Const(0.31))), g.Square(g.Sub(s[1], g.Const(0.7)))))))
		if got := 1e8 * at(mean, 0, 32); !(math.Abs(got/math.Pi-1) < 1e-4) {
			t.Errorf("%s: got %v, want pi", name, got)
		}
	}
}

func TestCubesOfManyDimensions(t *testing.T) {
	for _, dimension := range []int{2, 4, 5, 30} {
		sum := 0.0
		for node := range slices.Chunk(Cube(dimension, 8192), dimension+1) {
			value := node[dimension]
			for _, x := range node[:dimension] {
				value *= 1 + (x*x-1.0/3)/math.Sqrt(float64(dimension))
			}
			sum += value
		}
		if math.Abs(sum-1) > 2e-4 {
			t.Errorf("in %d dimensions the mean is %v, want 1", dimension, sum)
		}
	}
}

func TestFractionalDerivativesOfPowers(t *testing.T) {
	g := expr.NewGraph()
	x, one := g.Axis(0), g.Const(1)
	interval := Convex{[]int{0}, func(direction []*expr.Node) *expr.Node { return g.Sub(one, g.Mul(direction[0], x)) }}
	for _, order := range []float64{0.1, 0.5, 0.9, 1} {
		for _, power := range []float64{order, 1, 2.5} {
			want := math.Gamma(power+1) / math.Gamma(power+1-order) * math.Pow(1.7, power-order)
			if got := at(Caputo(g, CaputoMeasure(), g.Pow(g.Add(x, one), g.Const(power)), 0, -1, g.Const(order)), 0.7, 64); !(math.Abs(got/want-1) < 1e-6) {
				t.Errorf("caputo of order %v of the power %v: got %v, want %v", order, power, got, want)
			}
		}
		// Getoor's solution has a constant fractional Laplacian.
		alpha := 1.9 * order
		bump := g.Pow(g.Sub(one, g.Square(x)), g.Const(alpha/2))
		for _, point := range []float64{-0.99, 0, 0.4} {
			if got := at(Laplacian(g, LaplacianMeasure(1), bump, interval, g.Const(alpha)), point, 64); !(math.Abs(got/math.Gamma(1+alpha)-1) < 1e-5) {
				t.Errorf("fraclap of order %v at %v: got %v, want %v", alpha, point, got, math.Gamma(1+alpha))
			}
		}
	}
}
