package problem

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

// maxValues bounds the values of a parameter, each of which is an input of the network, and maxCombinations those of one fitted number.
const maxValues, maxCombinations = 100, 1000

// Discrete is the only values that a parameter takes.
type Discrete struct {
	// Numbers rise. Where the file gives names, they count from 1.
	Numbers []float64 `json:"numbers"`
	// Names are those of the values, if they have any. Each is also a constant.
	Names []string `json:"names,omitempty"`
}

// Nearest returns the index of the value that is nearest to x.
func (d *Discrete) Nearest(x float64) int {
	i, _ := slices.BinarySearch(d.Numbers, x)
	if i == len(d.Numbers) || i > 0 && x-d.Numbers[i-1] < d.Numbers[i]-x {
		i--
	}
	return i
}

// Pick returns the value that a share from 0 to 1 chooses, each as often, among those from lo to hi.
func (d *Discrete) Pick(lo, hi, share float64) float64 {
	first, _ := slices.BinarySearch(d.Numbers, lo)
	end, included := slices.BinarySearch(d.Numbers, hi)
	if included {
		end++
	}
	return d.Numbers[max(0, min(first+int(share*float64(end-first)), end-1))]
}

// Label returns the i-th value as a user would type it.
func (d *Discrete) Label(i int) string {
	if d.Names != nil {
		return d.Names[i]
	}
	return format(d.Numbers[i])
}

// Indicators returns, for each value, the formula of the axis that is 1 at it and 0 at the others.
func (d *Discrete) Indicators(g *expr.Graph, axis int) []*expr.Node {
	formulas, below := make([]*expr.Node, len(d.Numbers)), g.Const(0)
	for i, number := range d.Numbers {
		upTo := g.Const(1)
		if i+1 < len(d.Numbers) {
			upTo = g.Less(g.Axis(axis), g.Const((number+d.Numbers[i+1])/2))
		}
		formulas[i], below = g.Sub(upTo, below), upTo
	}
	return formulas
}

// IsSound reports whether the values are as a problem file would give them.
func (d *Discrete) IsSound() bool {
	rises := slices.IsSorted(d.Numbers) && len(slices.Compact(slices.Clone(d.Numbers))) == len(d.Numbers)
	return rises && len(d.Numbers) > 0 && len(d.Numbers) <= maxValues && (d.Names == nil || len(d.Names) == len(d.Numbers))
}

// span returns the ends of the axis that has the values. A single value lies in its middle.
func (d *Discrete) span() (lo, hi float64) {
	lo, hi = d.Numbers[0], d.Numbers[len(d.Numbers)-1]
	if lo < hi {
		return lo, hi
	}
	reach := cmp.Or(math.Abs(lo), 1) / 2
	return lo - reach, hi + reach
}

// Combinations returns each choice of a value for each of the axes, as indices, or nil if one of them is not discrete.
func Combinations(axes []Axis, of []int) [][]int {
	all := [][]int{nil}
	for _, axis := range of {
		values := axes[axis].Values
		if values == nil || len(all)*len(values.Numbers) > maxCombinations {
			return nil
		}
		var longer [][]int
		for _, start := range all {
			for i := range values.Numbers {
				longer = append(longer, append(slices.Clone(start), i))
			}
		}
		all = longer
	}
	return all
}

// declareValueNames makes a constant of each value that is a new name, as in run: {values: [A, B]}.
func (r *reader) declareValueNames(axes []axisEntry) {
	for i, a := range axes {
		for position, it := range a.Get("values").Members() {
			if it.Is(document.Scalar) && syntax.IsName(it.Text) && it.Text != "pi" && r.scope.Find(it.Text) == nil {
				r.declare(it, &scope.Symbol{Name: it.Text, Kind: scope.Constant, Value: scope.Scalar(r.g.Const(float64(position + 1)))})
				axes[i].names = append(axes[i].names, it.Text)
			}
		}
	}
}

// readValues returns those of a discrete parameter, or harmless ones after a mistake.
func (r *reader) readValues(a axisEntry) *Discrete {
	if a.values != nil {
		return a.values()
	}
	it, d := a.Get("values"), &Discrete{Names: a.names}
	switch count := len(it.Members()); {
	case !r.Expect(it, "a list of names or numbers, such as [A, B]", document.List):
	case len(a.Given) > 1:
		r.Fail(it.At, "a parameter with values takes no other key", "keep either values or range")
	case count > maxValues:
		r.Fail(it.At, "a parameter cannot have more than "+words.Count(maxValues, "value"), "give it a range")
	case len(d.Names) > 0 && len(d.Names) < count:
		r.Fail(it.At, "the values are neither all numbers nor all different, new names", "write them like [A, B] or [0.1, 0.5]")
	case r.Sound(func() {
		for _, member := range it.Items {
			value, _ := r.number(member, "the value of a parameter")
			d.Numbers = append(d.Numbers, value)
		}
	}):
		slices.Sort(d.Numbers)
		if d.IsSound() {
			return d
		}
		r.Fail(it.At, "a value is given twice", "remove one of them")
	}
	return &Discrete{Numbers: []float64{1, 2}}
}

// pinsAsClause makes a test of each pin of a discrete parameter, so that t = 0 and run = A is a part of the side t = 0.
func (r *reader) pinsAsClause(pins map[int]float64) clause {
	c := clause{pins: map[int]float64{}}
	var discrete []*expr.Node
	for axis, at := range pins {
		if r.Axes[axis].Values == nil {
			c.pins[axis] = at
		} else {
			discrete = append(discrete, r.g.Axis(axis))
		}
	}
	slices.SortFunc(discrete, func(a, b *expr.Node) int { return a.Index - b.Index })
	for _, axis := range discrete {
		c.tests = append(c.tests, r.g.Equal(axis, r.g.Const(pins[axis.Index])))
	}
	return c
}
