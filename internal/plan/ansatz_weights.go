package plan

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/sample"
)

// InitialWeights draws weights to start from.
func (f *Formulation) InitialWeights(key sample.Key) []float64 {
	weights := make([]float64, f.Ansatz.Weights)
	if f.Harmonics > 0 {
		return weights
	}
	for own, n := range f.Ansatz.Networks {
		for l, layer := range n.Layers {
			switch {
			case layer.Formula != nil || f.groups[own].table:
			case l == 0 && (!f.xavier || f.fourier.Count > 0):
				f.drawFirstLayer(weights, key, n, f.groups[own].spreads)
			case l == len(n.Layers)-1 && !f.xavier:
				drawXavier(weights, key, layer, quietStart)
			default:
				drawXavier(weights, key, layer, 1)
			}
		}
	}
	f.suitActivation(weights)
	return weights
}

// drawXavier draws a layer's weights evenly within the limit of Glorot and Bengio, times a gain.
func drawXavier(weights []float64, key sample.Key, layer network.Layer, gain float64) {
	for _, block := range layer.Weights {
		limit := gain * math.Sqrt(6/float64(block.Rows+block.Columns))
		drawBlock(weights, key, block, func(_, _ int) float64 { return limit })
	}
}

// drawFirstLayer gives each input weights of its own spread, and scatters the units' offsets over the domain.
func (f *Formulation) drawFirstLayer(weights []float64, key sample.Key, n network.Network, spreads []spread) {
	first, offset := n.Layers[0], 1.0
	for _, block := range first.Weights {
		shared := min(1, math.Sqrt(3/float64(block.Columns)))
		drawBlock(weights, key, block, func(unit, input int) float64 {
			return f.firstWeight(float64(unit)/float64(max(1, block.Rows-1)), spreads[input]) * shared
		})
	}
	if n.Layers[1].Formula.Calls("sin") {
		offset = math.Pi
	}
	drawBlock(weights, key, first.Bias, func(_, _ int) float64 { return offset })
}

func drawBlock(weights []float64, key sample.Key, block network.Block, limit func(row, column int) float64) {
	for i := range block.Of(weights) {
		block.Of(weights)[i] = limit(i/block.Columns, i%block.Columns) * key.Signed(block.Offset+i)
	}
}

// firstWeight returns the size with which a unit of the first layer starts on an input. Its rank among the units runs from 0 to 1.
// Sines range from slow to fast: a solution need not swing as fast as its problem allows, and fast ones alone cannot make a slow one.
func (f *Formulation) firstWeight(rank float64, s spread) float64 {
	lowest, highest := min(s.size, steepestStart), s.size
	if sines := f.fourier; sines.Count > 0 && s.perWave > 0 {
		lowest, highest = s.perWave*sines.Lowest, s.perWave*sines.Highest
	}
	return lowest * math.Pow(highest/lowest, rank)
}

// Inherit changes fresh weights so that they give the same solution as those of
// a narrower network. The new units keep their inputs, and feed no old unit yet.
func (f *Formulation) Inherit(weights []float64, narrower *Formulation, from []float64) {
	old := narrower.Ansatz.Blocks()
	for b, block := range f.Ansatz.Blocks() {
		for row := range min(old[b].Rows, block.Rows) {
			to := block.Of(weights)[row*block.Columns:][:block.Columns]
			clear(to[copy(to, old[b].Of(from)[row*old[b].Columns:][:old[b].Columns]):])
		}
	}
}

// Retime changes the weights so that each network gives at a time s what it gave at stretch*s + shift, where the window runs from -1 to 1.
func (f *Formulation) Retime(weights []float64, stretch, shift float64) {
	if f.Harmonics > 0 {
		return
	}
	for own, n := range f.Ansatz.Networks {
		for _, layer := range n.Layers {
			source, time := slices.Index(layer.Sources, 0), f.groups[own].timeInput
			if source < 0 || layer.Formula != nil || time < 0 {
				continue
			}
			block, biases := layer.Weights[source], layer.Bias.Of(weights)
			for unit := range biases {
				weight := &block.Of(weights)[unit*block.Columns+time]
				biases[unit] += shift * *weight
				*weight *= stretch
			}
		}
	}
}

// Resize changes the expected size of an unknown in the setting, and the weights so that the solution stays the same.
// It reports whether that is possible.
func (f *Formulation) Resize(setting *Setting, weights []float64, unknown int, size float64) bool {
	if !f.linear[unknown] {
		return false
	}
	rows, biases := f.rowsOf(unknown, weights)
	ratio := setting.Scales.Sizes[unknown] / size
	floats.Scale(ratio, rows)
	floats.Scale(ratio, biases)
	setting.Scales = setting.Scales.clone()
	setting.Scales.Sizes[unknown] = size
	return true
}
