package cpu

import (
	"math"
	"math/cmplx"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
)

// The oracle shares no differentiation with the compiler. It evaluates the
// ansatz at complex points, and takes derivatives by Cauchy's integral formula.

var complexFunctions = map[string]func(complex128) complex128{
	"tanh": cmplx.Tanh, "sin": cmplx.Sin, "cos": cmplx.Cos, "exp": cmplx.Exp, "log": cmplx.Log, "sqrt": cmplx.Sqrt, "atan": cmplx.Atan,
}

func evalComplex(n *expr.Node, leaf func(*expr.Node) complex128) complex128 {
	arg := func(i int) complex128 { return evalComplex(n.Args[i], leaf) }
	switch n.Kind {
	case expr.Const:
		return complex(n.Value, 0)
	case expr.Scale:
		return complex(n.Value, 0) * arg(0)
	case expr.Add:
		return arg(0) + arg(1)
	case expr.Mul:
		return arg(0) * arg(1)
	case expr.Div:
		return arg(0) / arg(1)
	case expr.Call:
		return complexFunctions[n.Func.Name](arg(0))
	}
	return leaf(n)
}

type oracle struct {
	ansatz         *network.Ansatz
	weights, slots []float64
}

func (o oracle) network(n network.Network, input []complex128) []complex128 {
	vectors := [][]complex128{input}
	for _, layer := range n.Layers {
		result := make([]complex128, layer.Units)
		for i := range result {
			if layer.Formula != nil {
				result[i] = evalComplex(layer.Formula, func(leaf *expr.Node) complex128 { return vectors[layer.Sources[leaf.Index]][i] })
				continue
			}
			result[i] = complex(layer.Bias.Of(o.weights)[i], 0)
			for k, block := range layer.Weights {
				for j, x := range vectors[layer.Sources[k]] {
					result[i] += complex(block.Of(o.weights)[i*block.Columns+j], 0) * x
				}
			}
		}
		vectors = append(vectors, result)
	}
	return vectors[len(vectors)-1]
}

func (o oracle) unknown(index int, point []complex128) complex128 {
	var fields []complex128
	leaf := func(n *expr.Node) complex128 {
		switch n.Kind {
		case expr.Axis:
			return point[n.Index]
		case expr.Slot:
			return complex(o.slots[n.Index], 0)
		}
		return fields[n.Index]
	}
	for _, call := range o.ansatz.Calls {
		var input []complex128
		for _, n := range call.Inputs {
			input = append(input, evalComplex(n, leaf))
		}
		fields = append(fields, o.network(o.ansatz.Networks[call.Network], input)...)
	}
	return evalComplex(o.ansatz.Unknowns[index], leaf)
}

func (o oracle) derivative(index int, axes []int, point []complex128) complex128 {
	if len(axes) == 0 {
		return o.unknown(index, point)
	}
	const nodes, radius = 24, 0.15
	axis, order := axes[0], expr.OrderOf(axes...).Count(axes[0])
	center, sum := point[axis], complex(0, 0)
	for k := range nodes {
		step := cmplx.Rect(radius, 2*math.Pi*float64(k)/nodes)
		point[axis] = center + step
		sum += o.derivative(index, axes[order:], point) / cmplx.Pow(step, complex(float64(order), 0))
	}
	point[axis] = center
	return sum * complex(math.Gamma(float64(order+1))/nodes, 0)
}

func (o oracle) value(formula *expr.Node, at []float64) float64 {
	point := make([]complex128, len(at))
	for i, x := range at {
		point[i] = complex(x, 0)
	}
	return expr.NewTape(formula).Eval(func(n *expr.Node) float64 {
		switch n.Kind {
		case expr.Axis:
			return at[n.Index]
		case expr.Slot:
			return o.slots[n.Index]
		}
		return real(o.derivative(n.Index, n.Order.Axes(), point))
	})[0]
}
