package plan

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
	"github.com/gridless-pde/gridless/internal/team"
)

// rows returns those of the equations on points of weight 1, in training or in judging.
func (s solution) rows(points [][]float64, judging bool) []float64 {
	workers := team.New(1)
	defer workers.Close()
	e, slots := cpu.New[float64](workers, must(cpu.ChooseISA())), s.Slots
	if judging {
		slots = s.JudgingSlots
	}
	e.SetSlots(slots(nil, problem.FinalValues(s.Annealed)))
	var weighted []float64
	for _, point := range points {
		weighted = append(append(weighted, point...), 1)
	}
	system := e.NewSystem(len(s.weights), compile.Forward(s.Ansatz, s.Terms[0].Rows))
	system.Bind(0, weighted, s.Stride(s.Terms[0]))
	rows := make([]float64, system.Len())
	system.Residuals(s.weights, rows)
	return rows
}

// guessed has zero weights, so that each unknown is its guess.
func guessed(pl *Plan) solution { return randomSolution(pl, pl.Start, 0) }

func (s solution) spread(count int, bounds ...problem.Bound) [][]float64 {
	return sample.NewRegion(s.Axes, problem.Place{Bounds: bounds}, nil).Spread(9, count)
}

func TestRowsSquareToTheLoss(t *testing.T) {
	// The residual of the guess is x.
	const text = "domain: {x: [-3, 3]}\nunknowns: {u: {guess: x^2/2}}\nequations: [u_x = 0]\nconditions: {x = 0: u = 0}\ntrain: {conditions: penalty}"
	for name, loss := range map[string]func(r float64) float64{
		"l1":           math.Abs,
		"{lp: 1.5}":    func(r float64) float64 { return math.Pow(math.Abs(r), 1.5) },
		"{lp: 4}":      func(r float64) float64 { return r * r * r * r },
		"{huber: 0.7}": func(r float64) float64 { return r*r - math.Pow(max(math.Abs(r)-0.7, 0), 2) },
	} {
		raw := guessed(planFor(t, text, "train.loss="+name, "train.weights=equal"))
		weighted := guessed(planFor(t, text, "train.loss="+name, "train.weights={equations: 9}"))
		points := raw.spread(100)
		scaled, rawRows, weightedRows := guessed(planFor(t, text)).rows(points, false), raw.rows(points, false), weighted.rows(points, false)
		for i, point := range points {
			near := func(row, want float64) bool { return math.Abs(row*row-want) < 1e-2+1e-4*want }
			if !near(rawRows[i], loss(point[0])) || !near(weightedRows[i], 9*loss(scaled[i])) {
				t.Fatalf("%s: the residuals %g and %g have the rows %g and %g", name, point[0], scaled[i], rawRows[i], weightedRows[i])
			}
		}
		if !floats.EqualApprox(weighted.rows(points, true), scaled, 1e-14) {
			t.Errorf("%s: judging does not see the plain residual", name)
		}
	}
}

func TestWeakLossOfASmoothSolutionIsNearItsResidual(t *testing.T) {
	const plane = `
domain: {x: [0, 1], y: [0, 1], t: [0, 1]}
parameters: {k: [1, 2]}
equations: ["(1 + t)*u_t = div(k*(1 + u^2)*grad(u))/9 + u_xy/9 + sin(u) + u_x^2 + u_k"]
conditions: {t = 0 or boundary: u = 0}
train: {conditions: penalty}`
	for _, c := range [][]string{{twoFields}, {twoFields, "network.separate=true", "network.kind=gated"}, {plane}} {
		plain, weak := planFor(t, c[0], c[1:]...), planFor(t, c[0], append(c[1:], "train.loss=weak")...)
		want, got := randomSolution(plain, plain.Start, 0.3), randomSolution(weak, weak.Start, 0.3)
		var away []problem.Bound // from the edges, where a box is not centred on its point
		for a, axis := range want.Axes {
			away = append(away, problem.Bound{Axis: a, Lo: axis.Lo + 0.06, Hi: axis.Hi - 0.06})
		}
		points := want.spread(50, away...)
		residuals := want.rows(points, false)
		if gap := floats.Distance(got.rows(points, false), residuals, 2) / floats.Norm(residuals, 2); !(1e-9 < gap && gap < 5e-3) {
			t.Errorf("%v: the means differ from the residuals by %.2g", c, gap)
		}
		if !floats.EqualApprox(got.rows(points, true), residuals, 1e-12) {
			t.Errorf("%v: judging does not see the plain residual", c)
		}
		if len(got.Resolved(nil, nil).Calls) != len(want.Ansatz.Calls) || !slices.Equal(got.values("u"), want.values("u")) {
			t.Errorf("%v: the model differs", c)
		}
	}
}

func TestWeakLossStaysWithinTheDomain(t *testing.T) {
	// The guess solves the equation, two nodes integrate its cubics exactly, and its last term is 0 inside and NaN outside.
	s := guessed(planFor(t, `
domain: {x: [0, 1], t: [0, 1]}
unknowns: {u: {guess: x^3 + 6*x*t}}
equations: [u_t = u_xx + 1e-300*sqrt(x*(1 - x)) + 1e-300*sqrt(t*(1 - t))]
conditions: {t = 0 or boundary: u = x^3 + 6*x*t}
train: {loss: weak, conditions: penalty}`))
	if most := largest(s.rows(append(s.spread(500), []float64{0, 0}, []float64{1, 1}), false)); !(most < 1e-10) {
		t.Errorf("a row is %g", most)
	}
}

func TestWeakLossSeesAShockBetweenItsNodes(t *testing.T) {
	// A step from 1 to 0 that stands still makes mass at the rate 1/2. At the speed 1/2 it makes none.
	const text = `
domain: {x: [-1, 1], t: [0, 1]}
unknowns: {u: {guess: (1 - tanh((x - %g*t)/1e-9))/2}}
equations: [u_t + dx(u^2/2) = 0]
conditions: {t = 0 or boundary: u = (x < 0)}
train: {weights: equal, conditions: penalty, loss: %s}`
	for _, c := range []struct {
		speed float64
		loss  string
		mass  float64
	}{{0, "mse", 0}, {0, "weak", -0.5}, {0.5, "weak", 0}} {
		const count, area = 1 << 16, 2
		s := guessed(planFor(t, fmt.Sprintf(text, c.speed, c.loss)))
		if mass := area * floats.Sum(s.rows(s.spread(count), false)) / count; !(math.Abs(mass-c.mass) < 0.05) {
			t.Errorf("%+v: the rows add up to %.3f", c, mass)
		}
	}
}

func TestWeakLossWarnsOfProducts(t *testing.T) {
	for flux, warns := range map[string]bool{"u*u_x": true, "dx(u^2/2)": false, "2*u_x": false} {
		pl := planFor(t, "domain: {x: [0, 1], t: [0, 1]}\nconditions: {t = 0 or boundary: u = 1 + x}\ntrain: {loss: weak}\nequations: [u_t + "+flux+" = 0]")
		if strings.Contains(strings.Join(pl.Warnings, ""), "can miss a shock") != warns {
			t.Errorf("%s: %q", flux, pl.Warnings)
		}
	}
}

func TestWeakLossResolvesManyPeriods(t *testing.T) {
	s := guessed(planFor(t, `
domain: {t: [0, 1]}
unknowns: {u: {guess: cos(200*t)}}
equations: [u_tt + 200^2*u = 0]
conditions: {t = 0: [u = 1, u_t = 0]}
train: {loss: weak, conditions: penalty, weights: equal}`))
	if most := largest(s.rows(s.spread(500), false)) / (200 * 200); !(most < 1e-3) {
		t.Errorf("the exact solution leaves %.2g of a term", most)
	}
}
