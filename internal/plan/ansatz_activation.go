package plan

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/num"
)

// likeness says that an activation, less its value at 0, is as bent and as steep at stretch*z as gain*tanh(z).
type likeness struct{ stretch, gain float64 }

// likenessOf finds the least stretch, of a few, at which an activation is as far from a straight line as tanh.
func likenessOf(activation *expr.Node) likeness {
	const steps, mostStretch = 4, 8
	tape := expr.NewTape(activation)
	wanted, tanhSlope := bendAndSlope(math.Tanh)
	for step := range steps*int(math.Log2(mostStretch)) + 1 {
		stretch := math.Exp2(float64(step) / steps)
		bend, slope := bendAndSlope(func(z float64) float64 {
			return tape.Eval(func(*expr.Node) float64 { return stretch * z })[0]
		})
		if bend > 0.9*wanted && num.Finite(slope) {
			return likeness{stretch, slope / tanhSlope}
		}
	}
	return likeness{1, 1}
}

// bendAndSlope returns, where most units start, the share of a function's variance that is not linear, and the norm of its slope.
func bendAndSlope(f func(float64) float64) (bend, slope float64) {
	const count, reach = 32, 2
	z, values := floats.Span(make([]float64, count), -reach, reach), make([]float64, count)
	for i := range z {
		values[i] = f(z[i])
	}
	correlation := stat.Correlation(z, values, nil)
	return 1 - correlation*correlation, floats.Distance(values[1:], values[:count-1], 2)
}

// suitActivation turns first weights that suit tanh into those that suit the file's activation. Without
// that, the signal fades through layers of sigmoids, drowns in their offset, and explodes under a power.
func (f *Formulation) suitActivation(weights []float64) {
	if f.xavier || f.activation.Calls("tanh") && f.activation.Args[0].IsLeaf() {
		return
	}
	like, sines := likenessOf(f.activation), 0
	if f.fourier.Count > 0 {
		sines = 2 // its product and its formula
	}
	for _, n := range f.Ansatz.Networks {
		like.adjust(weights, n, sines)
	}
}

// adjust changes the weights of one network, but for its first few layers, which are sines.
func (like likeness) adjust(weights []float64, n network.Network, sines int) {
	rest := make([]float64, len(n.Layers)+1) // each vector's value where all products are 0
	for l, layer := range n.Layers {
		switch {
		case l < sines:
		case layer.Formula != nil:
			rest[l+1] = expr.NewTape(layer.Formula).Eval(func(leaf *expr.Node) float64 { return rest[layer.Sources[leaf.Index]] })[0]
		default:
			stretch, biases := like.stretch, layer.Bias.Of(weights)
			if l == len(n.Layers)-1 {
				stretch = 1
			}
			floats.Scale(stretch, biases)
			for i, block := range layer.Weights {
				source, matrix := layer.Sources[i], block.Of(weights)
				floats.Scale(stretch, matrix)
				if source <= sines {
					continue
				}
				floats.Scale(1/like.gain, matrix)
				for unit := 0; unit < block.Rows && num.Finite(rest[source]); unit++ {
					biases[unit] -= rest[source] * floats.Sum(matrix[unit*block.Columns:][:block.Columns])
				}
			}
		}
	}
}
