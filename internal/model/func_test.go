package model

import (
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/problem"
)

// twoPieces has the unknowns u = net1 + x and p = exp(net2), with other weights after t = 1.
func twoPieces() *Model {
	m := &Model{Title: "Two pieces", Names: problem.Names{
		Axes:      []problem.Axis{{Name: "x", Role: problem.Space, Lo: -1, Hi: 1}, {Name: "t", Role: problem.Time, Lo: 0, Hi: 2}},
		Unknowns:  []string{"u", "p"},
		Constants: []problem.Constant{{Name: "k", Values: []float64{3}}},
		Defines:   []problem.Definition{{Name: "flux", Text: "-k*u_x"}},
	}}
	for piece, until := range []float64{1, math.Inf(1)} {
		g, a := expr.NewGraph(), &network.Ansatz{Lengths: []float64{2, 0.5}}
		net := a.AddMLP([]int{2, 3, 2}, []*expr.Node{g.Call("tanh", g.Input(0))})
		a.Calls = []network.Call{{Network: net, Inputs: []*expr.Node{g.Axis(0), g.Add(g.Axis(1), g.Const(-1))}}}
		a.Unknowns = []*expr.Node{g.Add(g.Field(0, ""), g.Axis(0)), g.Call("exp", g.Field(1, ""))}
		weights := make([]float64, a.Weights)
		for i := range weights {
			weights[i] = float64((7*i+5*piece)%17-8) / 16
		}
		m.Pieces = append(m.Pieces, Piece{Until: until, Ansatz: a, Weights: weights})
	}
	return m
}

// byHand returns u, p and flux of twoPieces.
func byHand(x, t float64) [3]float64 {
	w := twoPieces().Pieces[max(0, int(math.Ceil(t))-1)].Weights
	u, logP, slope := w[15]+x, w[16], 1.0
	for i := range 3 {
		h := math.Tanh(w[2*i]*x + w[2*i+1]*(t-1) + w[6+i])
		u, logP, slope = u+w[9+i]*h, logP+w[12+i]*h, slope+w[9+i]*(1-h*h)*w[2*i]
	}
	return [3]float64{u, math.Exp(logP), -3 * slope}
}

func compileText(t *testing.T, m *Model, text string) *Func {
	t.Helper()
	formulas, _, err := m.Names.Expression(text)
	if err != nil {
		t.Fatal(err)
	}
	f, err := m.Compile(formulas...)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func checkValues(t *testing.T, m *Model, count int) {
	random := rand.New(rand.NewPCG(1, 2))
	points := []float64{0.5, 1, 0.5, math.Nextafter(1, 2), -1, 0, 1, 2}
	for range count {
		points = append(points, 2*random.Float64()-1, 2*random.Float64())
	}
	values := make([]float64, len(points)/2*3)
	compileText(t, m, "[u, p, flux]").Eval(values, points)
	for i := range len(points) / 2 {
		for k, want := range byHand(points[2*i], points[2*i+1]) {
			if got := values[3*i+k]; !(math.Abs(got-want) < 1e-13) {
				t.Errorf("formula %d at %v is %v, not %v", k, points[2*i:][:2], got, want)
				return
			}
		}
	}
}

func TestEvalRoutesPointsToPieces(t *testing.T) {
	for _, count := range []int{0, blockPoints, 2*parallelPoints + 7} {
		checkValues(t, twoPieces(), count)
	}
}

func TestDomain(t *testing.T) {
	f := compileText(t, twoPieces(), "sqrt(1 - x^2) + u")
	points := []float64{1 + 1.9e-6, 2 + 1e-6, 1 + 2.1e-6, 1, 0, -1e-3, math.NaN(), 1, 0, math.Inf(1), 1, 2}
	values := make([]float64, 6)
	f.Eval(values, points)
	if values[0] != values[5] {
		t.Errorf("a point beside the corner gives %v, and the corner %v", values[0], values[5])
	}
	for i, value := range values[1:5] {
		if !math.IsNaN(value) {
			t.Errorf("%v is outside but gives %v", points[2*i+2:][:2], value)
		}
	}
}

func TestLogAxis(t *testing.T) {
	a := problem.Axis{Lo: 1e-9, Hi: 1e3, Log: true}
	m := &Model{Names: problem.Names{Axes: []problem.Axis{a}}}
	for x, want := range map[float64]bool{1e-9 - 1e-16: true, 5e-10: false, 0: false, -1: false, 1000.001: true, 1001: false} {
		if m.Contains([]float64{x}) != want {
			t.Errorf("Contains(%g) is not %v", x, want)
		}
	}
	if got := Coordinate(a, 1, 2); got != 1e-3 {
		t.Errorf("the middle is %v", got)
	}
}

func TestConcurrentEval(t *testing.T) {
	f := compileText(t, twoPieces(), "u")
	var callers sync.WaitGroup
	for caller := range 8 {
		callers.Go(func() {
			point, value := []float64{0.1, float64(caller) / 4}, []float64{0}
			want := byHand(point[0], point[1])[0]
			for range 2000 {
				if f.Eval(value, point); math.Abs(value[0]-want) > 1e-13 {
					t.Errorf("u at %v is %v, not %v", point, value[0], want)
					return
				}
			}
		})
	}
	callers.Wait()
}
