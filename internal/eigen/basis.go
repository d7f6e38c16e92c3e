package eigen

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// basis holds the products, up to a total degree, of Chebyshev polynomials, and of harmonics along periodic axes.
// Functions that are singular at corners follow them.
type basis struct {
	axes    []problem.Axis
	degree  int
	indices [][]int
	// tables holds, by axis and order of derivative, the factors at the present point.
	tables [][][]float64
	point  []float64

	g        *expr.Graph
	singular []*expr.Node
	tapes    map[expr.Order]*expr.Tape // of their derivatives
}

func newBasis(axes []problem.Axis, degree, highestOrder int, singular []*expr.Node) *basis {
	b := &basis{axes: axes, degree: degree, indices: [][]int{nil}, g: expr.NewGraph(), tapes: map[expr.Order]*expr.Tape{}}
	b.singular = b.g.Rewrite(singular, nil)
	for range axes {
		var longer [][]int
		for _, start := range b.indices {
			for n := range degree + 1 - sum(start) {
				longer = append(longer, append(slices.Clone(start), n))
			}
		}
		table := make([][]float64, highestOrder+1)
		for order := range table {
			table[order] = make([]float64, degree+1)
		}
		b.indices, b.tables = longer, append(b.tables, table)
	}
	return b
}

func (b *basis) size() int { return len(b.indices) + len(b.singular) }

func sum(degrees []int) (total int) {
	for _, n := range degrees {
		total += n
	}
	return total
}

func (b *basis) moveTo(point []float64) {
	b.point = point
	for a, axis := range b.axes {
		rate := 2 / (axis.Hi - axis.Lo)
		x := (point[a]-axis.Lo)*rate - 1
		for order, values := range b.tables[a] {
			for n := range values {
				if axis.Periodic {
					wave := math.Pi * float64((n+1)/2)
					values[n] = math.Pow(wave*rate, float64(order)) * math.Cos(wave*x+math.Pi/2*float64(order-n%2))
					continue
				}
				// The recurrence T(n) = 2x T(n-1) - T(n-2), differentiated.
				if values[n] = 0; n == 0 {
					values[0] = float64(max(0, 1-order))
					continue
				}
				if values[n] = x * values[n-1]; order > 0 {
					values[n] += float64(order) * rate * b.tables[a][order-1][n-1]
				}
				if n > 1 {
					values[n] = 2*values[n] - values[n-2]
				}
			}
		}
	}
}

// addTo adds a multiple of a derivative of each function, at the present point, to the part of a row that belongs to the leaf's unknown.
func (b *basis) addTo(row []float64, factor float64, leaf *expr.Node) {
	if factor == 0 {
		return
	}
	factors := make([][]float64, len(b.axes))
	for a := range factors {
		factors[a] = b.tables[a][leaf.Order.Count(a)]
	}
	row = row[leaf.Index*b.size():]
	for i, index := range b.indices {
		product := factor
		for a, n := range index {
			product *= factors[a][n]
		}
		row[i] += product
	}
	if b.tapes[leaf.Order] == nil {
		var derivatives []*expr.Node
		for _, f := range b.singular {
			derivatives = append(derivatives, b.g.Derivatives(f, leaf.Order))
		}
		b.tapes[leaf.Order] = expr.NewTape(derivatives...)
	}
	floats.AddScaled(row[len(b.indices):b.size()], factor, b.tapes[leaf.Order].At(b.point, nil))
}
