package diffusion

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

const (
	line  = "x: {range: [-inf, inf], around: 0}"
	plane = line + ", y: {range: [-inf, inf], around: 0}"
)

func read(t *testing.T, axes, equation, conditions string) (*Equation, error) {
	t.Helper()
	text := "domain: {" + axes + ", t: [0, 1]}\nunknowns: [u]\nequations:\n  - " + equation + "\nconditions:\n  " + strings.ReplaceAll(conditions, "; ", "\n  ")
	p, err := problem.Read("test", []byte(text), ".", nil)
	if err != nil {
		t.Fatal(err)
	}
	return Read(p)
}

func mustRead(t *testing.T, axes, equation, conditions string) *Equation {
	t.Helper()
	e, err := read(t, axes, equation, conditions)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestAPriceMovesInItsLogarithm(t *testing.T) {
	e := mustRead(t, "S: {range: [0, inf], around: 100}", "2*u_t + 0.04*S^2*u_SS + 0.1*S*u_S = 0.1*u", "t = 1: u = max(S - 100, 0)")
	// By Itô's formula log S has the variance σ² and the drift r - σ²/2.
	got := expr.NewTape(e.Variances[0], e.Drifts[0], e.Rate, e.Data).At([]float64{130, 0}, nil)
	if want := []float64{0.04, 0.03, -0.05, 30}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("the variance, drift, rate and data are %v, want %v", got, want)
	}
	if e.Origins[0] != 0 || e.Direction != 1 || !e.IsLinear() {
		t.Errorf("the origin is %g, the direction %g, and linear is %t", e.Origins[0], e.Direction, e.IsLinear())
	}
}

func TestNoiseHasTheEquationsCovariance(t *testing.T) {
	for coefficient, want := range map[string]float64{"0.6": 0.6, "2": 2, "sin(x)": math.Sin(0.5)} {
		e := mustRead(t, plane, "u_t = u_xx/2 + "+coefficient+"*u_xy + 2*u_yy", "t = 0: u = x*y")
		factor := mat.NewDense(2, 2, nil)
		for j := range 2 {
			shocks := e.Shocks(func(i int) *expr.Node {
				if e.Mixing != nil {
					return e.Graph.Const(e.Mixing[2*i+j])
				}
				return e.Graph.Const(float64(1 - (i ^ j)))
			}, e.AtGuess)
			factor.SetCol(j, expr.NewTape(shocks[:2]...).At([]float64{0.5, 0, 0}, nil))
		}
		var got mat.Dense
		if got.Mul(factor, factor.T()); !mat.EqualApprox(&got, mat.NewDense(2, 2, []float64{1, want, want, 4}), 1e-7) {
			t.Errorf("with %s*u_xy the covariance is %v", coefficient, got.RawMatrix().Data)
		}
	}
}

func TestErrorsDecayAsTheSlowestMode(t *testing.T) {
	e := mustRead(t, "x: [0, 2]", "u_t = 3*u_xx - 5*u", "t = 0: u = sin(pi*x); boundary: u = 0")
	if walls, itself := e.Decay(); math.Abs(walls-3*math.Pi*math.Pi/4) > 1e-12 || math.Abs(itself-5) > 1e-12 {
		t.Errorf("the rates are %g and %g", walls, itself)
	}
}

func TestAnObstacleIsAFloorOrACeiling(t *testing.T) {
	for equation, sense := range map[string]float64{"max(u_t + u_xx, cos(x) - u) = 0": 1, "min(-u_t - u_xx, u - cos(x)) = 0": 1, "min(u_t + u_xx, cos(x) - u) = 0": -1} {
		e := mustRead(t, line, equation, "t = 1: u = cos(x)")
		if got := expr.NewTape(e.Obstacle).At([]float64{1, 0}, nil)[0]; e.Sense != sense || got != math.Cos(1) {
			t.Errorf("%s has the sense %g and the obstacle %g", equation, e.Sense, got)
		}
	}
}

func TestSmoothnessOfData(t *testing.T) {
	smooth, kinked := []string{"exp(-x^2)", "log(1 + x^2)", "1/(2 + sin(x))"}, []string{"abs(x)", "max(x, 0)"}
	for _, data := range slices.Concat(smooth, kinked, []string{"sqrt(x^2)", "1/(1000 - x)"}) {
		e := mustRead(t, line, "u_t = u_xx", "t = 0: u = "+data)
		if e.IsSmooth(e.Data) != slices.Contains(smooth, data) || e.IsSmooth(e.Data, Switches...) != slices.Contains(slices.Concat(smooth, kinked), data) {
			t.Errorf("%s is smooth: %t, and apart from switches: %t", data, e.IsSmooth(e.Data), e.IsSmooth(e.Data, Switches...))
		}
	}
}

func TestWhatIsNoDiffusionIsRefused(t *testing.T) {
	for _, c := range []struct{ axes, equation, want string }{
		{line, "u_t + u_xx = 0", "ill-posed"},
		{line, "u_t = u_xxx", "holds u_xxx"},
		{line, "u_t = u_x", "has no diffusion"},
		{plane, "u_t = u_xx + 3*u_xy + u_yy", "eigenvalue -0.5"},
		{"x: {range: [0, inf], around: 1}", "u_t = u_xx", "reaches x = 0"},
	} {
		if _, err := read(t, c.axes, c.equation, "t = 0: u = x"); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: want %q, got %v", c.equation, c.want, err)
		}
	}
}
