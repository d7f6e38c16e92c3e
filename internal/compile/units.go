package compile

import (
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
)

// volume multiplies the typical lengths of an order's axes.
func (b *builder) volume(order expr.Order) float64 {
	volume := 1.0
	for _, axis := range order.Axes() {
		volume *= b.ansatz.Lengths[axis]
	}
	return volume
}

// unitOf returns a power of two near the size that the user's units give a
// per-draw formula, so that it can be brought within the range of float32. A nil formula counts as 1.
func (b *builder) unitOf(n *expr.Node) float64 {
	if n == nil {
		return 1
	}
	if size, ok := b.sizes[n]; ok {
		return size
	}
	size := 1.0
	switch n.Kind {
	case expr.Const, expr.Scale:
		factor, rest := expr.Split(n)
		size = math.Abs(factor) * b.unitOf(rest)
	case expr.Axis:
		if n.Index < len(b.ansatz.Lengths) {
			size = b.ansatz.Lengths[n.Index]
		}
	case expr.Add:
		size = max(b.unitOf(n.Args[0]), b.unitOf(n.Args[1]))
	case expr.Mul:
		size = b.unitOf(n.Args[0]) * b.unitOf(n.Args[1])
	case expr.Div:
		size = b.unitOf(n.Args[0]) / b.unitOf(n.Args[1])
	}
	const widest = 500 // only a poor guess goes further, and must not overflow
	_, exponent := math.Frexp(size * math.Sqrt2)
	if size == 0 || math.IsInf(size, 0) || max(exponent, -exponent) > widest {
		exponent = 1
	}
	b.sizes[n] = math.Ldexp(1, exponent-1)
	return b.sizes[n]
}
