package diagnosis

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/problem"
)

// noiseColumns returns independent ones whose mean square is about 1.
func noiseColumns(count int) [][]float64 {
	const bumps = 400
	random, columns := rand.New(rand.NewPCG(1, 1)), make([][]float64, count)
	for i := range columns {
		for range bumps {
			columns[i] = append(columns[i], random.NormFloat64())
		}
	}
	return columns
}

func regressionOf(target []float64, forced, columns [][]float64) *regression {
	return newRegression(target, forced, columns, slices.Repeat([]float64{1}, len(columns)))
}

func TestTermsThatOnlyCountTogetherAreFound(t *testing.T) {
	all := noiseColumns(22)
	target, forced, columns := all[0], all[1:2], all[2:]
	// Two terms are nearly alike, and only their difference is in the target.
	floats.AddScaledTo(columns[7], columns[3], 0.1, columns[7])
	floats.AddScaled(target, 200, columns[3])
	floats.AddScaled(target, -200, columns[7])
	floats.AddScaled(target, 50, forced[0])
	chosen := regressionOf(target, forced, columns).choose()
	if !slices.Equal(chosen.members, []int{3, 7}) || math.Abs(chosen.misfit()-1) > 0.25 {
		t.Fatalf("the terms %v leave %.3g times the noise", chosen.members, chosen.misfit())
	}
	coefficients := solve(append(pick(columns, chosen.members), forced...), mat.NewDense(len(target), 1, target))
	if got := mat.Col(nil, 0, coefficients); floats.Distance(got, []float64{200, -200, 50}, math.Inf(1)) > 2 {
		t.Errorf("the coefficients are %v", got)
	}
}

func TestNoiseAndWhatNoTermExplainsGetNone(t *testing.T) {
	for _, size := range []float64{1, 30} {
		all := noiseColumns(40)
		floats.Scale(size, all[0])
		if chosen := regressionOf(all[0], nil, all[1:]).choose(); len(chosen.members) > 0 || (chosen.misfit() < withinNoise) != (size == 1) {
			t.Errorf("a mismatch of %g gets the terms %v, and leaves %.3g", size, chosen.members, chosen.misfit())
		}
	}
}

func TestATermInProportionToAChosenOneIsItsRival(t *testing.T) {
	all := noiseColumns(6)
	target, columns := all[0], all[1:]
	floats.ScaleTo(columns[4], -3, columns[1])
	floats.AddScaled(target, 20, columns[1])
	r := newRegression(target, nil, columns, []float64{1, 1.1, 1, 1, 1})
	if chosen := r.choose(); !slices.Equal(chosen.members, []int{4}) || !slices.Equal(r.rivals(chosen, 4), []int{1}) {
		t.Errorf("the terms are %v, want the cheaper of two, with the other as its rival", chosen.members)
	}
	if got := independent(columns); !slices.Equal(got, []int{0, 1, 2, 3}) {
		t.Errorf("the independent columns are %v", got)
	}
}

func TestABumpHasTheMomentsOfItsShape(t *testing.T) {
	var points [][]float64
	for i := range 2001 {
		points = append(points, []float64{float64(i) / 200})
	}
	// The weight (1 - s²)⁴ has the variance 1/11. A bump near an end moves inward, and so stays whole.
	for centre, middle := range map[float64]float64{4: 4, 9.9: 9} {
		b := newBump([]problem.Axis{{Lo: 0, Hi: 10}}, []problem.Bound{{Lo: 0, Hi: 10}}, []float64{centre}, 0.2, points)
		var mean, variance float64
		for k, point := range b.points {
			offset := points[point][0] - middle
			mean, variance = mean+b.weights[k]*offset, variance+b.weights[k]*offset*offset
		}
		if math.Abs(mean) > 1e-9 || math.Abs(variance-1.0/11) > 1e-9 {
			t.Errorf("the bump at %g is off by %g, and has the variance %g", centre, mean, variance)
		}
	}
}

func TestCorrectedEquationsReadAsTyped(t *testing.T) {
	terms := []Term{{Term: "u^2", Coefficient: -0.5}, {Term: "1", Coefficient: 2}}
	for _, c := range []struct{ name, text, want string }{
		{"heat", "u_t = u_xx", "u_t = u_xx - 0.5*u^2 + 2"},
		{"rest", "u_t = 0", "u_t = -0.5*u^2 + 2"},
		{"bare", "u_t + u", "u_t + u = -0.5*u^2 + 2"},
		{"flow[2]", "v_t = lap(v)", "(v_t - (lap(v)))[2] = -0.5*u^2 + 2"},
		{"wave (imaginary part)", "i*u_t = u", "im(i*u_t - (u)) = -0.5*u^2 + 2"},
	} {
		if got := corrected(problem.Equation{Name: c.name, Text: c.text}, terms); got != c.want {
			t.Errorf("%s becomes %s, want %s", c.text, got, c.want)
		}
	}
}
