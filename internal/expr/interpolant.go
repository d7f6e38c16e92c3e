package expr

import (
	"math"
	"slices"
	"sort"
	"sync"
)

const (
	// MaxTableArgs bounds the arguments of an Interpolant, a value of which costs up to 4 to their power.
	MaxTableArgs = 4
	// TableMargin is the share of an argument's range by which it may pass an end, as a
	// solution does by its own error. The end's value holds there, and beyond it there is none.
	TableMargin = 1e-3
)

// Interpolant is a function given by its values on a grid. Between the knots it is linear along each
// argument, or a cubic spline with not-a-knot ends. It must not change once it is used, and is safe for concurrent use.
type Interpolant struct {
	Name string `json:"name"`
	// File and Arguments, the names of its columns, are for messages.
	File      string   `json:"file"`
	Arguments []string `json:"arguments"`
	// Knots rise along each argument. The last argument runs fastest in Values.
	Knots  [][]float64 `json:"knots"`
	Values []float64   `json:"values"`
	Cubic  bool        `json:"cubic,omitempty"`

	mutex     sync.Mutex
	functions map[Order]*Function
	slopes    [][]float64
}

// Valid reports whether the fields describe a function.
func (t *Interpolant) Valid() bool {
	if t == nil || len(t.Knots) == 0 || len(t.Knots) > MaxTableArgs || len(t.Arguments) != len(t.Knots) {
		return false
	}
	size := 1
	for _, knots := range t.Knots {
		if len(knots) < 2 || len(knots) > len(t.Values)/size || !slices.IsSorted(knots) || len(slices.Compact(slices.Clone(knots))) < len(knots) {
			return false
		}
		size *= len(knots)
	}
	return size == len(t.Values)
}

// Range returns the first and the last knot of an argument.
func (t *Interpolant) Range(argument int) (lo, hi float64) {
	return t.Knots[argument][0], t.Knots[argument][len(t.Knots[argument])-1]
}

// Degree returns the order of the first derivative along an argument that jumps at the knots.
func (t *Interpolant) Degree() int {
	if t.Cubic {
		return 3
	}
	return 1
}

// Function returns a derivative of the interpolant, whose order names arguments in place of axes.
func (t *Interpolant) Function(by Order) *Function {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.functions == nil {
		t.functions, t.slopes = map[Order]*Function{}, t.Slopes()
	}
	if t.functions[by] == nil {
		var orders [MaxTableArgs]int
		for _, argument := range by.Axes() {
			orders[argument]++
		}
		t.functions[by] = &Function{
			Name: "the table " + t.Name, Arity: len(t.Knots), Table: t, By: by,
			Jumps: slices.Max(orders[:]) >= t.Degree(),
			Value: func(a Args) float64 { return t.value(a, orders) },
			Partial: func(g *Graph, n *Node, i int) *Node {
				if orders[i] >= t.Degree() {
					return g.Const(0)
				}
				return g.Apply(t.Function(by.With(i)), n.Args...)
			},
		}
	}
	return t.functions[by]
}

// Slopes returns the data of the Hermite form at the knots, in the order of Values. Entry m is
// differentiated once along each argument i for which bit i of m is set. A linear interpolant has entry 0 alone.
func (t *Interpolant) Slopes() [][]float64 {
	slopes, stride := [][]float64{t.Values}, len(t.Values)
	if !t.Cubic {
		return slopes
	}
	for _, knots := range t.Knots {
		stride /= len(knots)
		for _, values := range slopes {
			slopes = append(slopes, slopesAlong(knots, values, stride))
		}
	}
	return slopes
}

// cell is the interval between two knots, with the factors of the values and the slopes at its ends.
type cell struct {
	first   int
	factors [2][2]float64
}

func (t *Interpolant) value(a Args, orders [MaxTableArgs]int) float64 {
	var cells [MaxTableArgs]cell
	for i, knots := range t.Knots {
		lo, hi := t.Range(i)
		x := min(max(a[i], lo), hi)
		if !(math.Abs(x-a[i]) <= TableMargin*(hi-lo)) {
			return math.NaN()
		}
		first := max(sort.SearchFloat64s(knots, x), 1) - 1
		width := knots[first+1] - knots[first]
		cells[i] = cell{first, t.basis((x-knots[first])/width, width, orders[i])}
	}
	return t.blend(&cells, 0, 0, 0)
}

// basis differentiates the polynomials of a cell, at a fraction of its width.
func (t *Interpolant) basis(s, width float64, order int) (factors [2][2]float64) {
	polynomials := [2][2][4]float64{{{1, -1}, {0, 1}}}
	if t.Cubic {
		polynomials = [2][2][4]float64{{{1, 0, -3, 2}, {0, 0, 3, -2}}, {{0, width, -2 * width, width}, {0, 0, -width, width}}}
	}
	for kind := range polynomials {
		for end, c := range polynomials[kind] {
			for range order {
				c = [4]float64{c[1] / width, 2 * c[2] / width, 3 * c[3] / width}
			}
			factors[kind][end] = c[0] + s*(c[1]+s*(c[2]+s*c[3]))
		}
	}
	return factors
}

// blend sums over the ends of the cells from one argument on, given the entry of slopes and the index that the earlier ones chose.
func (t *Interpolant) blend(cells *[MaxTableArgs]cell, argument, entry, index int) (sum float64) {
	if argument == len(t.Knots) {
		return t.slopes[entry][index]
	}
	c := &cells[argument]
	for kind := range c.factors {
		for end, factor := range c.factors[kind] {
			if factor != 0 {
				sum += factor * t.blend(cells, argument+1, entry|kind<<argument, index*len(t.Knots[argument])+c.first+end)
			}
		}
	}
	return sum
}

// TableCalls returns the calls of interpolants in the roots.
func TableCalls(roots ...*Node) []*Node {
	return slices.DeleteFunc(Sorted(roots, nil), func(n *Node) bool { return n.Kind != Call || n.Func.Table == nil })
}
