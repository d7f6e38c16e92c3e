package optimize

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/engine"
)

// rosenbrock has the rows 10(w[i+1] - w[i]²) and 1 - w[i], which vanish where all weights are 1.
type rosenbrock struct{ engine.System }

func (rosenbrock) Gradient(w, gradient []float64) (loss float64) {
	clear(gradient)
	for i := range len(w) - 1 {
		valley, offset := 10*(w[i+1]-w[i]*w[i]), 1-w[i]
		loss += valley*valley + offset*offset
		gradient[i] -= 20*w[i]*valley + offset
		gradient[i+1] += 10 * valley
	}
	return loss
}

func quasiNewtons(e engine.Engine, system engine.System, weights int, m *Memory) map[string]QuasiNewton {
	return map[string]QuasiNewton{"lbfgs": m.LBFGS.On(system), "broyden": m.Broyden.On(e, system, weights)}
}

func TestQuasiNewtonFindsRosenbrocksMinimumAndStops(t *testing.T) {
	for _, n := range []int{2, 40} {
		for name, method := range quasiNewtons(newEngine[float64](t, 1), rosenbrock{}, n, new(Memory)) {
			weights, steps := make([]float64, n), 0
			method.Begin(weights)
			for moved := true; moved && steps < 1000; steps++ {
				_, moved = method.Step(weights)
			}
			if steps == 1000 {
				t.Errorf("%s does not stop with %d weights", name, n)
			}
			expectClose(t, name, weights, slices.Repeat([]float64{1}, n), 1e-12)
		}
	}
}

// followDense takes steps, and compares each direction with that of a full matrix that update keeps.
func followDense(t *testing.T, method QuasiNewton, n, steps int, update func(s, y *mat.VecDense) *mat.Dense) {
	weights, search := randomVector(3, n, 1), method.search
	method.Begin(weights)
	for step := range steps {
		before, gradient := slices.Clone(weights), slices.Clone(search.Gradient)
		if _, moved := method.Step(weights); !moved {
			t.Fatalf("step %d fails", step)
		}
		h := update(mat.NewVecDense(n, floats.SubTo(before, weights, before)), mat.NewVecDense(n, floats.SubTo(gradient, search.Gradient, gradient)))
		if step%3 == 2 {
			method.Begin(weights) // as after a draw, which must lose nothing
		}
		var want mat.VecDense
		want.MulVec(h, mat.NewVecDense(n, search.Gradient))
		want.ScaleVec(-1, &want)
		expectClose(t, "the direction", search.Direction, want.RawVector().Data, 1e-7)
	}
}

func identity(n int, size float64) *mat.Dense {
	return mat.DenseCopyOf(mat.NewDiagDense(n, slices.Repeat([]float64{size}, n)))
}

func TestLBFGSAgreesWithDenseBFGSOverItsPairs(t *testing.T) {
	const n = 30
	var state LBFGS
	var pairs [][2]*mat.VecDense
	followDense(t, state.On(rosenbrock{}), n, 60, func(s, y *mat.VecDense) *mat.Dense {
		pairs = append(pairs, [2]*mat.VecDense{s, y})
		h := identity(n, mat.Dot(s, y)/mat.Dot(y, y))
		for _, pair := range pairs[max(0, len(pairs)-len(state.Pairs)):] {
			s, y, v := pair[0], pair[1], identity(n, 1)
			v.RankOne(v, -1/mat.Dot(s, y), y, s)
			h.Product(v.T(), mat.DenseCopyOf(h), v)
			h.RankOne(h, 1/mat.Dot(s, y), s, s)
		}
		return h
	})
}

func TestBroydenAgreesWithTheDenseFormula(t *testing.T) {
	const n = 107
	var state Broyden
	method, h := state.On(newEngine[float64](t, 2), rosenbrock{}, n), identity(n, 1)
	floats.Scale(1e-31, state.Elements) // the same matrix, about to be rescaled
	state.Scale = 1e31
	followDense(t, method, n, 25, func(s, y *mat.VecDense) *mat.Dense {
		var hy, bs, v mat.VecDense
		hy.MulVec(h, y)
		if err := bs.SolveVec(h, s); err != nil {
			t.Fatal(err)
		}
		ys, yhy := mat.Dot(y, s), mat.Dot(y, &hy)
		tau, phi := selfScaling(mat.Dot(s, &bs)/ys, yhy/ys, n)
		v.ScaleVec(1/ys, s)
		v.AddScaledVec(&v, -1/yhy, &hy)
		h.RankOne(h, -1/yhy, &hy, &hy)
		h.RankOne(h, phi*yhy, &v, &v)
		h.Scale(1/tau, h)
		h.RankOne(h, 1/ys, s, s)
		return h
	})
}

// The values come from a Python version of the method: θ at each of its bounds, and between them.
func TestSelfScaling(t *testing.T) {
	for _, c := range []struct {
		b, h     float64
		weights  int
		tau, phi float64
	}{{2, 3, 10, 0.2613872124741693, 4.390890230020667}, {0.2, 6, 10, 0.9799458629267557, 0}, {0.8, 1.3, 100, 0.999899496658343, 0.7425742574257426}} {
		tau, phi := selfScaling(c.b, c.h, c.weights)
		expectClose(t, "τ and φ", []float64{tau, phi}, []float64{c.tau, c.phi}, 1e-13)
	}
}

func TestFailedSearchForgetsAndTriesAgain(t *testing.T) {
	for name, method := range quasiNewtons(newEngine[float64](t, 1), rosenbrock{}, 5, new(Memory)) {
		weights := make([]float64, 5)
		method.Begin(weights)
		before, _ := method.Step(weights)
		floats.Scale(-1, method.search.Direction)
		if after, moved := method.Step(weights); !moved || after >= before {
			t.Errorf("%s takes the loss from %v to %v after an uphill direction", name, before, after)
		}
	}
}

func TestLineSearchMeetsTheStrongWolfeConditions(t *testing.T) {
	parabola := func(least float64) func(float64) probe {
		return func(x float64) probe { return probe{x, (x - least) * (x - least), 2 * (x - least)} }
	}
	for name, line := range map[string]func(float64) probe{
		"near": parabola(1e-7), "far": parabola(1e5), "overshot": parabola(0.51),
		"undefined beyond 0.02": func(x float64) probe { return probe{x, -200*x - math.Log(0.02-x), -200 + 1/(0.02-x)} },
	} {
		start := line(0)
		found, ok := searchLine(start, line)
		if !ok || found != line(found.length) || found.value > start.value+1e-4*found.length*start.slope || math.Abs(found.slope) > -0.9*start.slope {
			t.Errorf("%s: from %+v it finds %+v, %v", name, start, found, ok)
		}
	}
	if found, ok := searchLine(probe{0, 1, -1}, func(x float64) probe { return probe{x, 1, -1} }); ok {
		t.Errorf("it accepts %+v, which is no lower", found)
	}
}
