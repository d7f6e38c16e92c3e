package plan

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/machine"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
	"github.com/gridless-pde/gridless/internal/team"
)

// firstLosses returns each term's loss at the first weights, on points at fixed shares of its place.
func firstLosses(pl *Plan) (losses []float64) {
	workers := team.New(1)
	defer workers.Close()
	f, e := pl.Formulate(pl.Start), cpu.New[float64](workers, must(cpu.ChooseISA()))
	e.SetSlots(f.Slots(nil, problem.FinalValues(f.Annealed)))
	for _, term := range f.Terms {
		var points []float64
		spread := sample.NewRegion(f.Axes, term.Place, nil).Spread(3, 128)
		for _, point := range spread {
			points = append(append(points, point...), 1/math.Sqrt(float64(len(spread))))
			if term.Relieved {
				points = append(points, 1)
			}
		}
		system := e.NewSystem(f.Ansatz.Weights, compile.Forward(f.Ansatz, term.Rows))
		system.Bind(0, points, f.Stride(term))
		losses = append(losses, system.Residuals(f.InitialWeights(1), nil))
	}
	return losses
}

const steelWall = `
domain: {x: [0, 0.006*m], t: [0, s]}
equations: [7500*480*s*u_t = 45*m^2*u_xx]
conditions: {x = 0: u = 290*K, x = 0.006*m: u = 410*K, t = 0: u = K*(290 + 20000*x/m + 350*sin(pi*x/(0.006*m)))}`

func TestScaledLossIsTheSameInAnyUnits(t *testing.T) {
	// In each problem m, s and K are the numbers that stand for a unit of length, of time and of the unknown.
	for name, text := range map[string]string{
		"steel wall": steelWall,
		"loaded beam": `
domain: {x: [0, 4*m]}
equations: [2e11*8e-6*m^4*u_xxxx = -5000*K]
conditions: {x = 0: [u = 0, u_x = 0], x = 4*m: [u_xx = 0, u_xxx = 0]}`,
		"sound": `
domain: {x: [0, 2*m], t: [0, 0.01*s]}
unknowns: [p, v]
equations: [s*p_t/K + 1.4e5*s*v_x = 0, 1.2*s^2*v_t/m + m*p_x/K = 0]
conditions: {t = 0: [p = K*(101325 + 2*cos(pi*x/(2*m))), v = 0], boundary: v = 0}`,
		"quench": `
domain: {x: [0, 0.01*m], t: [0, 5*s]}
equations: [s*u_t = 1e-5*m^2*u_xx]
conditions: {t = 0: u = 900*K, x = 0: u = 300*K, x = 0.01*m: -40*m*u_x = 200*(u - 300*K)}`,
		"boundary layer": `
domain: {x: [0, 0.1*m]}
equations: [2*m*u_x = 1e-4*m^2*u_xx]
conditions: {x = 0: u = 0, x = 0.1*m: u = 3e-6*K}`,
		"shock": `
domain: {x: [-m, m], t: [0, 0.002*s]}
equations: [s*u_t + m*u*u_x/K = 0]
conditions:
  t = 0 or boundary: u = if(x < 0.2*m, 400*K, -100*K)`,
	} {
		t.Run(name, func(t *testing.T) {
			for _, conditions := range []string{"auto", "penalty"} {
				in := func(m, s, K float64) []float64 {
					return firstLosses(planFor(t, fmt.Sprintf("constants: {m: %g, s: %g, K: %g}", m, s, K)+text, "train.conditions="+conditions))
				}
				want := in(1, 1, 1)
				if total := floats.Sum(want); !(1e-5 < total && total < 100) {
					t.Errorf("with %s the losses are %.3g, far from 1", conditions, want)
				}
				for _, got := range [][]float64{in(1e3, 1e3, 1), in(1e-6, 3600, 1e9), in(1e7, 1e-5, 1e-12)} {
					if !floats.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-6*b }) {
						t.Errorf("with %s the losses are %.7g, but %.7g in SI units", conditions, got, want)
					}
				}
			}
		})
	}
}

func TestScalesAreNearTheSolutions(t *testing.T) {
	for _, c := range []struct {
		name, text string
		// The last unknown's closed form has this range.
		lo, hi float64
	}{
		{"from values", "constants: {m: 1, s: 1, K: 1}" + steelWall, 290, 702},
		{"from a source", "domain: {x: [0, 1e-6]}\nequations: [-7e-10*u_xx = 1e4]\nconditions: {boundary: u = 0}", 0, 1e4 / 7e-10 * 1e-12 / 8},
		{"from a flux", "domain: {x: [0, 0.02]}\nequations: [u_xx = 0]\nconditions: {x = 0: u = 300, x = 0.02: 50*u_x = 1e3}", 300, 300.4},
		{"from a velocity", "domain: {t: [0, 1e-3]}\nequations: [u_tt + 1e8*u = 0]\nconditions: {t = 0: [u = 0, u_t = 2]}", -2e-4, 2e-4},
		{"from a source, beside small values", `
domain: {x: [0, 1]}
unknowns: [u, v]
equations: [-u_xx + v = 100*x*(1 - x), -v_xx + u = 200]
conditions: {x = 0: [u = 0, v = 0], x = 1: [u = 0, v = 1e-6]}`, 0, 25},
		{"from a source, beside a faint incoming wave", `
domain: {x: [0, 1]}
unknowns: {u: {complex: true}}
equations: [u_xx + 4*u = 4*i]
conditions: {x = 0: u_x + 2*i*u = 1e-6, x = 1: u_x - 2*i*u = 0}`, 0, 0.5},
		{"from another unknown", `
domain: {x: [0, 1], t: [0, 0.01]}
unknowns: [p, v]
equations: [p_t + 1.4e5*v_x = 0, 1.2*v_t + p_x = 0]
conditions: {t = 0: [p = 101325 + 2*cos(pi*x), v = 0], boundary: v = 0}`, -2 / math.Sqrt(1.2*1.4e5), 2 / math.Sqrt(1.2*1.4e5)},
	} {
		scales := planFor(t, c.text).Summary().Scales
		got, half := scales[len(scales)-1], (c.hi-c.lo)/2
		if math.Abs(got.Offset-(c.lo+half)) > 1.01*half || !(half/5 < got.Size && got.Size < 5*half) {
			t.Errorf("%s: %+v, for a solution within [%.4g, %.4g]", c.name, got, c.lo, c.hi)
		}
	}
}

func TestHorizonRunsFromTheData(t *testing.T) {
	for conditions, want := range map[string]Window{
		"t = 1: [u = 0, u_t = 1]":    {1, 4},
		"t = 4: [u = 0, u_t = 1]":    {4, 1},
		"t = 1: u = 0, t = 4: u = 1": {},
		"t = 2: [u = 0, u_t = 1]":    {},
	} {
		if got := planFor(t, "domain: {t: [1, 4]}\nequations: [u_tt = -u]\nconditions: {"+conditions+"}").Horizon; got != want {
			t.Errorf("%s: the horizon is %v, want %v", conditions, got, want)
		}
	}
}

func TestPlanTooLargeForMemoryIsRefused(t *testing.T) {
	if machine.Memory() > 150e9 {
		t.Skip("the memory is vast, or of unknown size")
	}
	const text = "domain: {x: {range: [0, 1], dim: 200}}\nequations: [lap(u) = 1]\nconditions: {boundary: u = 0}\ntrain: {points: 5e6}"
	expectRefusal(t, read(t, text), 4, "of memory, but this machine has")
}
