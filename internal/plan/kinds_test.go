package plan

import (
	"bytes"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/sample"
)

// bare has the network itself as its solution.
const bare = `
domain: {x: [-1, 1], t: [-1, 1]}
equations: [u_t = u_xx]
conditions: {t = -1 or boundary: u = 0}
train: {weights: equal, conditions: penalty}`

// byHand evaluates a network of one output, taking each matrix and bias from the front of the weights.
func byHand(kind string, layers, width int, weights, z []float64) float64 {
	affine := func(units int, sources ...[]float64) []float64 {
		sums := make([]float64, units)
		for _, source := range append(sources, []float64{1}) {
			for i := range sums {
				sums[i], weights = sums[i]+floats.Dot(weights[:len(source)], source), weights[len(source):]
			}
		}
		return sums
	}
	logistic := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	s := affine(width, z)
	for i := range s {
		s[i] = math.Tanh(s[i])
	}
	for range layers - 1 {
		if kind == "residual" {
			for i, sum := range affine(width, s) {
				s[i] += math.Tanh(sum)
			}
			continue
		}
		Z, G, R := affine(width, s, z), affine(width, s, z), affine(width, s, z)
		for i := range R {
			R[i] = s[i] * math.Tanh(R[i])
		}
		for i, h := range affine(width, R, z) {
			s[i] = (1-logistic(G[i]))*math.Tanh(h) + logistic(Z[i])*s[i]
		}
	}
	return affine(1, s)[0]
}

func TestSavedNetworksAgreeWithTheirFormulas(t *testing.T) {
	for _, kind := range []string{"gated", "residual"} {
		pl := planFor(t, bare, "network={layers: 4, width: 5, fourier: off, kind: "+kind+"}")
		s := randomSolution(pl, pl.Start, 0.8)
		var file bytes.Buffer
		if err := (&model.Model{Names: s.names, Pieces: []model.Piece{{Ansatz: s.Resolved(nil, nil), Weights: s.weights}}}).Save(&file); err != nil {
			t.Fatal(err)
		}
		formulas, _, err := s.names.Expression("[u, u_xx]")
		f := must(must(model.Load(&file)).Compile(must(formulas, err)...))
		for i := range 20 {
			const h = 1e-4
			x, time, got := 0.9*sample.Key(1).Signed(i), sample.Key(2).Signed(i), make([]float64, 2)
			u := func(x float64) float64 { return byHand(kind, 4, 5, s.weights, []float64{x, time}) }
			f.Eval(got, []float64{x, time})
			if curvature := (u(x+h) - 2*u(x) + u(x-h)) / (h * h); !(math.Abs(got[0]-u(x)) < 1e-12 && math.Abs(got[1]-curvature) < 1e-5) {
				t.Fatalf("%s gives %v, want %v and %v", kind, got, u(x), curvature)
			}
		}
	}
}

func TestSigmoidsStartAsTanhDoes(t *testing.T) {
	// sigmoid(2z) = (1 + tanh(z))/2, so the two networks can be the same function.
	var values [][]float64
	for _, activation := range []string{"tanh", "sigmoid"} {
		pl := planFor(t, bare, "network.activation="+activation)
		f := pl.Formulate(pl.Start)
		values = append(values, solution{f, pl.Problem.Names, f.InitialWeights(7)}.values("u"))
	}
	if !floats.EqualApprox(values[0], values[1], 1e-12) {
		t.Errorf("the first solutions are\n%v and\n%v", values[0], values[1])
	}
}
