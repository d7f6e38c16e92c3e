package problem

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// The derivative of what jumps between two materials holds a delta, which no node of an integral meets. Such an integral is refused.

// Kink says how smooth the unknowns are at one spot between two materials.
type Kink struct {
	// Sides holds a point just behind the spot, and one just ahead.
	Sides [2][]float64 `json:"sides"`
	// Continuous counts, for each unknown on both sides, its continuous derivatives across them, of which its value is the first.
	Continuous map[int]int `json:"continuous"`
	// Fluxes are sums of the others that are continuous all the same.
	Fluxes []sidedSum `json:"fluxes,omitempty"`
}

// sidedSum holds a factor for some derivatives, each on one side of a kink.
type sidedSum map[string]float64

func (s sidedSum) add(side, unknown int, order expr.Order, factor float64) {
	if num.Finite(factor) && factor != 0 {
		s[fmt.Sprint(side, unknown, order.Axes())] += factor
	}
}

func (s sidedSum) dot(other sidedSum) (sum float64) {
	for key, factor := range s {
		sum += factor * other[key]
	}
	return sum
}

func (s sidedSum) isMultipleOf(other sidedSum) bool {
	return math.Pow(s.dot(other), 2) > (1-1e-9)*s.dot(s)*other.dot(other)
}

// normal returns a multiple of its component along an axis.
func (k Kink) normal(axis int) float64 { return k.Sides[1][axis] - k.Sides[0][axis] }

// excess returns how many more derivatives across the kink a leaf has than are continuous: 0 if it jumps, and more if it holds a delta.
func (k Kink) excess(unknown int, order expr.Order) int {
	continuous, shared := k.Continuous[unknown]
	if !shared {
		return -1
	}
	return len(slices.DeleteFunc(order.Axes(), func(axis int) bool { return k.normal(axis) == 0 })) - continuous
}

// atSomeState evaluates formulas at a point, with unknowns that are in no way special but the same on both sides of a border.
func (r *reader) atSomeState(point []float64, formulas ...*expr.Node) []float64 {
	return expr.NewTape(r.final(formulas...)...).Eval(func(leaf *expr.Node) float64 {
		if leaf.Kind == expr.Axis {
			return point[leaf.Index]
		}
		return math.Log(float64(3 + leaf.Index%len(r.Unknowns) + 7*leaf.Order.Len()))
	})
}

// noteKinks adds a few for a border with its joins.
func (r *reader) noteKinks(b *border, joins []join) {
	const most = 6
	for i := 0; i < min(len(b.pairs), most) && b.seam < 0; i++ {
		k, count := Kink{Sides: b.pairs[i], Continuous: map[int]int{}}, len(r.Unknowns)
		for unknown := range r.Unknowns {
			for r.isShared(b, unknown) {
				order := k.Continuous[unknown]
				own := slices.DeleteFunc(slices.Clone(joins), func(j join) bool { return j.order != order || !slices.Contains(j.unknowns, unknown) })
				k.Continuous[unknown] = order
				if len(own) == 0 || slices.ContainsFunc(own, func(j join) bool { return r.atSomeState(k.Sides[0], j.Residual)[0] != 0 }) {
					break
				}
				k.Continuous[unknown]++
			}
		}
		for _, j := range joins {
			flux, leaves := sidedSum{}, expr.Leaves(expr.Field, j.Residual)
			for l, factor := range r.atSomeState(k.Sides[0], r.g.Partials(j.Residual, leaves)...) {
				if leaf := leaves[l]; k.excess(leaf.Index%count, leaf.Order) >= 0 {
					flux.add(leaf.Index/count, leaf.Index%count, leaf.Order, factor)
				}
			}
			if len(flux) > 0 {
				k.Fluxes = append(k.Fluxes, flux)
			}
		}
		r.kinks = append(r.kinks, k)
	}
}

// integrand is what an integral within the domain sums over some ranges. It is checked once the materials are known.
type integrand struct {
	tree   *syntax.Node
	trace  *scope.Trace
	parts  []*expr.Node
	ranges []Bound
}

// noteIntegrandAlong keeps that of an integral along one variable, whose coordinate is at. It runs along the axes at which fields take that.
func (r *reader) noteIntegrandAlong(in integrand, site expr.Site, at, from, to *expr.Node) {
	along := func(axis int) {
		b := r.extent(nil, axis)
		if from.Kind == expr.Const && to.Kind == expr.Const {
			b.Lo, b.Hi = min(from.Value, to.Value), max(from.Value, to.Value)
		}
		in.ranges = append(in.ranges, b)
	}
	for axis := range site {
		along(axis)
	}
	in.parts = r.g.Rewrite(in.parts, func(n *expr.Node) *expr.Node {
		for pin := n; n.Kind == expr.Moved && pin.Args[1].Kind == expr.Pin; {
			pin = pin.Args[1]
			if pin.Args[0] == at {
				along(pin.Index)
				return n.Args[0]
			}
		}
		return nil
	})
	r.integrands = append(r.integrands, in)
}

// checkIntegrands refuses those that hold a delta.
func (r *reader) checkIntegrands() {
	for _, in := range r.integrands {
		for _, d := range in.trace.Derivations() {
			d.Axes = slices.DeleteFunc(slices.Clone(d.Axes), func(axis *expr.Node) bool {
				return !slices.ContainsFunc(in.ranges, func(b Bound) bool { return b.Axis == axis.Index })
			})
			// The jump of a coefficient may cancel that of a slope, which the kinks tell.
			if len(d.Axes) > 0 && !r.exhausted() && !slices.ContainsFunc(r.kinks, func(k Kink) bool { return len(k.beyond(-1, d.Of)) > 0 }) {
				r.checkDerivation(d, in.trace, r.area(Place{Bounds: in.ranges}))
			}
		}
		for _, k := range r.kinks {
			if leaf := r.deltaIn(in, k); leaf != nil {
				r.FailIn(in.tree.Start,
					fmt.Sprintf("%s runs across the border of two materials, where %s is infinite", syntax.Brief(in.tree.Source), r.Print(leaf)),
					"integrate over one material at a time, as with if(test, f, 0); or integrate the flux on the boundary")
				break
			}
		}
	}
}

// beyond returns the leaves of a formula whose excess is above some number.
func (k Kink) beyond(excess int, formula *expr.Node) []*expr.Node {
	return slices.DeleteFunc(expr.States(formula), func(leaf *expr.Node) bool {
		return leaf.Kind != expr.Field || k.excess(leaf.Index, leaf.Order) <= excess
	})
}

// deltaIn returns a derivative in an integrand whose delta at a kink nothing cancels, or nil.
func (r *reader) deltaIn(in integrand, k Kink) *expr.Node {
	if !slices.ContainsFunc(in.ranges, func(b Bound) bool {
		return k.normal(b.Axis) != 0 && b.Lo < min(k.Sides[0][b.Axis], k.Sides[1][b.Axis]) && max(k.Sides[0][b.Axis], k.Sides[1][b.Axis]) < b.Hi
	}) {
		return nil
	}
	for _, part := range in.parts {
		rough := k.beyond(0, part)
		behind, ahead := r.atSomeState(k.Sides[0], r.g.Partials(part, rough)...), r.atSomeState(k.Sides[1], r.g.Partials(part, rough)...)
		var counted []*expr.Node // on both sides
		for i, leaf := range rough {
			if behind[i] != 0 && ahead[i] != 0 {
				counted = append(counted, leaf)
			}
		}
		if counted != nil && r.holdsDelta(part, counted, k, map[*expr.Node]bool{}) {
			return counted[0]
		}
	}
	return nil
}

// holdsDelta reports whether one of the largest parts of a formula that are linear in some rough leaves is no derivative of a flux.
func (r *reader) holdsDelta(formula *expr.Node, rough []*expr.Node, k Kink, seen map[*expr.Node]bool) bool {
	if seen[formula] || len(k.beyond(0, formula)) == 0 {
		return false
	}
	seen[formula] = true
	factors := r.g.Partials(formula, rough)
	if formula.Calls("<", "<=", "sign") || slices.ContainsFunc(factors, func(factor *expr.Node) bool { return len(k.beyond(0, factor)) > 0 }) {
		return slices.ContainsFunc(formula.Args, func(arg *expr.Node) bool { return r.holdsDelta(arg, rough, k, seen) })
	}
	delta := sidedSum{}
	for side, point := range k.Sides {
		for i, factor := range r.atSomeState(point, factors...) {
			leaf := rough[i]
			across := float64(k.excess(leaf.Index, leaf.Order) + k.Continuous[leaf.Index])
			for j, axis := range leaf.Order.Axes() {
				delta.add(side, leaf.Index, leaf.Order.Without(j), float64(2*side-1)*factor*k.normal(axis)/across)
			}
		}
	}
	return len(delta) > 0 && !slices.ContainsFunc(k.Fluxes, delta.isMultipleOf)
}
