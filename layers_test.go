package gridless

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

func layeredRun(t *testing.T, seed uint64, overrides ...string) Run {
	const text = "{domain: {x: [-1, 1], y: [-1, 1]}, unknowns: [u], equations: [u = sin(x)*y], network: {layers: 2, width: 3}}"
	return Run{Name: "run", Model: must(Solve(t.Context(), must(Parse(text, overrides...)), Options{Steps: 2, Seed: seed, Threads: 1})).Model}
}

// plainLayers evaluates the two hidden layers of a layeredRun with plain loops.
func plainLayers(m *Model, points []float64) (layers [2]*mat.Dense) {
	piece := m.inner.Pieces[0]
	blocks, state := piece.Ansatz.Blocks(), mat.NewDense(len(points)/2, 2, points)
	for l := range layers {
		weights, bias := blocks[2*l], blocks[2*l+1].Of(piece.Weights)
		layers[l] = new(mat.Dense)
		layers[l].Mul(state, mat.NewDense(weights.Rows, weights.Columns, weights.Of(piece.Weights)).T())
		layers[l].Apply(func(_, unit int, z float64) float64 { return math.Tanh(z + bias[unit]) }, layers[l])
		state = layers[l]
	}
	return layers
}

func TestLayersAgreeWithPlainLoops(t *testing.T) {
	runs, s := []Run{layeredRun(t, 1), layeredRun(t, 2)}, Selection{Grid: "x=15,y=11"}
	c := must(CompareLayers(runs, LayerOptions{Keep: 1, Points: s}))
	points := must(runs[0].Model.Points(s)).Append(nil, 0, c.Points)
	first, second := plainLayers(runs[0].Model, points), plainLayers(runs[1].Model, points)
	for l := range first {
		var cc stat.CC
		must(0, cc.CanonicalCorrelations(first[l], second[l], nil))
		if got, want := c.Layers[l].Mean, stat.Mean(cc.CorrsTo(nil), nil); math.Abs(got-want) > 1e-9 || want > 0.999 {
			t.Errorf("layer %d is %g alike, want %g", l+1, got, want)
		}
	}
}

func TestLayersAreBlindToTheOrderAndSignOfUnits(t *testing.T) {
	run, twin := layeredRun(t, 1), layeredRun(t, 1)
	// Reversing the first layer's units and their signs, and the second layer's use of them, leaves the solution as it is.
	piece := twin.Model.inner.Pieces[0]
	blocks := piece.Ansatz.Blocks()
	rows := slices.Collect(slices.Chunk(slices.Clone(blocks[0].Of(piece.Weights)), 2))
	slices.Reverse(rows)
	copy(blocks[0].Of(piece.Weights), slices.Concat(rows...))
	for _, b := range blocks[:3] {
		floats.Scale(-1, b.Of(piece.Weights))
	}
	for units := range slices.Chunk(piece.Weights[blocks[1].Offset:blocks[3].Offset], 3) {
		slices.Reverse(units)
	}
	for _, layer := range must(CompareLayers([]Run{run, twin}, LayerOptions{})).Layers {
		if math.Abs(layer.Mean-1) > 1e-9 || *layer.WeightSpread < 0.5 {
			t.Errorf("layer %d is %g alike, and its weights spread by %g", layer.Layer, layer.Mean, *layer.WeightSpread)
		}
	}
}

func TestLayersOfOtherShapes(t *testing.T) {
	gated, apart := layeredRun(t, 1, "network={kind: gated, layers: 3, width: 4}"), layeredRun(t, 1, "unknowns=[u, v]", "equations=[u = x, v = y]", "network={layers: 4, width: 3, separate: true}")
	c := must(CompareLayers([]Run{gated, apart}, LayerOptions{}))
	if len(c.Layers) != 3 || !slices.Equal(c.Layers[2].Units, []int{4, 6}) || c.Layers[2].WeightSpread != nil {
		t.Errorf("%+v", c)
	}
	for cause, runs := range map[string][]Run{
		"there are 1":          {gated},
		"has no model":         {gated, {Name: "empty"}},
		"other axes":           {gated, layeredRun(t, 1, "domain.z=[0, 1]")},
		"only 0 of the points": {gated, layeredRun(t, 1, "domain.x=[2, 3]")},
	} {
		if _, err := CompareLayers(runs, LayerOptions{}); !IsMistake(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}
