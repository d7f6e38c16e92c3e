package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// front is what spreads into the domain from a flaw in the data on one side: a
// jump or a kink, a corner where two conditions disagree, or a periodic seam
// across which the data do not join.
type front struct {
	term int
	side problem.Bound
	// across is a signed distance from the flaw along the side, and square its
	// square, in half lengths. They are nil where no periodic ones are known.
	across, square *expr.Node
	// root is a smooth root of square, which changes sign across a periodic seam.
	root  *expr.Node
	jumps bool
	// switches are the comparisons in the term's equations that flip at a jump.
	switches []toggle
	patches  []patch
	spread   []spreading
}

// patch closes a jump at a corner or seam: near it, the amount is added to an equation's residual.
type patch struct {
	equation *problem.Equation
	amount   *expr.Node
}

// toggle is a comparison, with the signed distance from its jump that is positive where it holds.
type toggle struct{ test, distance *expr.Node }

// mostFronts keeps the network's inputs few, and bounds the blending of jumps, which can double a formula each.
const mostFronts = 8

// negligibleFlaw is the size, relative to the tolerance, of a jump or kink that needs no care.
const negligibleFlaw = 0.1

type frontFinder struct {
	*survey
	scales    Scales
	tolerance float64
	fronts    []front
}

func (s *survey) findFronts(sc Scales, tolerance float64) []front {
	f := frontFinder{survey: s, scales: sc, tolerance: tolerance}
	for i, e := range s.conditions() {
		side, ok := s.sideOf(e)
		if !ok {
			continue
		}
		f.findSwitches(e, side)
		if value := s.prescribed(e); value != nil && e.leaves[0].Order == "" {
			f.findSeams(e, side, value)
			for _, other := range s.conditions()[:i] {
				f.findCorner(e, other)
			}
		}
	}
	if len(f.fronts) == 0 { // any other flaw is the sharper one
		f.findSuddenFluxes()
	}
	return f.fronts
}

// sideOf returns the side of the box that a condition lies on, whole or in part.
func (s *survey) sideOf(e *surveyed) (problem.Bound, bool) {
	pins := slices.DeleteFunc(slices.Clone(s.placeOf(e).Bounds), func(b problem.Bound) bool { return b.Lo < b.Hi })
	return wholeSide(s.Axes, problem.Place{Bounds: pins})
}

// add records a front, or merges it into one at the same spot.
func (f *frontFinder) add(made front) {
	for i, old := range f.fronts {
		const rounding = 1e-9
		if old.side == made.side && old.square != nil && made.square != nil &&
			f.sizeOf(f.g.Sub(old.square, made.square), f.points[made.term], nil) < rounding {
			f.fronts[i].jumps, f.fronts[i].patches = old.jumps || made.jumps, append(old.patches, made.patches...)
			if len(made.switches) > 0 && !slices.Contains(old.switches, made.switches[0]) {
				f.fronts[i].switches = append(old.switches, made.switches...)
			}
			return
		}
	}
	if len(f.fronts) < mostFronts {
		made.spread = f.spreading(made.side.Axis, f.scales)
		f.fronts = append(f.fronts, made)
	}
}

// at returns the front at a coordinate of an axis.
func (f *frontFinder) at(e *surveyed, side problem.Bound, axis int, coordinate float64, jumps bool) front {
	g := f.g
	across := g.Scale(1/halfLength(f.Axes[axis]), g.Sub(g.Axis(axis), g.Const(coordinate)))
	made := front{term: e.term, side: side, across: across, root: across, jumps: jumps}
	if f.Axes[axis].Periodic {
		made.across = g.Scale(1/math.Pi, g.Call("sin", g.Scale(math.Pi, across)))
		made.root = g.Scale(2/math.Pi, g.Call("sin", g.Scale(math.Pi/2, across)))
	}
	made.square = g.Square(made.root)
	return made
}

// matters reports whether a gap in an equation's residual at the points is worth a front.
func (f *frontFinder) matters(e *surveyed, gap *expr.Node, points [][]float64) bool {
	return f.sizeOf(gap, points, f.scales.atOffsets) > negligibleFlaw*f.tolerance*f.residualSize(e, f.scales)
}

func (f *frontFinder) findSeams(e *surveyed, side problem.Bound, value *expr.Node) {
	for _, leaf := range expr.Leaves(expr.Axis, value) {
		if axis := f.Axes[leaf.Index]; axis.Periodic {
			gap := func(n *expr.Node) *expr.Node { return f.g.Mul(e.partials[0], f.gapAcross(n, leaf.Index)) }
			jumps := f.matters(e, gap(value), f.points[e.term])
			if jumps || f.matters(e, gap(f.g.Scale(halfLength(axis), f.g.Derivative(value, leaf.Index))), f.points[e.term]) {
				made := f.at(e, side, leaf.Index, axis.Lo, jumps)
				if fromMiddle := f.g.Scale(1/halfLength(axis), f.g.Sub(leaf, f.g.Const((axis.Lo+axis.Hi)/2))); jumps {
					made.patches = []patch{{e.source, f.g.Scale(0.5, f.g.Mul(gap(value), fromMiddle))}}
				}
				f.add(made)
			}
		}
	}
}

// findCorner compares two conditions on the value of an unknown where their sides meet.
func (f *frontFinder) findCorner(e, other *surveyed) {
	side, whole := wholeSide(f.Axes, f.placeOf(e))
	otherSide, otherWhole := wholeSide(f.Axes, f.Terms[other.term].Place)
	if !whole || !otherWhole || side.Axis == otherSide.Axis || f.prescribed(other) == nil || other.leaves[0] != e.leaves[0] {
		return
	}
	atCorner := func(n *expr.Node) *expr.Node { return f.onSide(f.onSide(n, side), otherSide) }
	size := func(e *surveyed) float64 {
		return f.sizeOf(atCorner(f.prescribed(e)), f.points[0], nil)
	}
	// The initial value gives way, or else the larger one, so that a wall stays a wall beside a moving lid.
	if t := problem.TimeAxis(f.Axes); otherSide.Axis == t || side.Axis != t && size(other) > size(e) {
		e, other, side, otherSide = other, e, otherSide, side
	}
	// The error that a gap causes stays near its corner, so any gap within the tolerance is harmless.
	if gap := atCorner(f.g.Mul(e.partials[0], f.g.Sub(f.prescribed(e), f.prescribed(other)))); f.matters(e, f.g.Scale(negligibleFlaw, gap), f.points[e.term]) {
		made := f.at(e, side, otherSide.Axis, otherSide.Lo, true)
		made.patches = []patch{{e.source, gap}}
		f.add(made)
	}
}

// findSwitches looks for the comparisons, signs, absolute values and extremes that change branch on a condition's side.
func (f *frontFinder) findSwitches(e *surveyed, side problem.Bound) {
	const mostSwitches = 100 // each is weighed by a pass over the whole formula
	g, weighed := f.g, 0
	for _, n := range expr.Sorted([]*expr.Node{e.residual}, nil) {
		level, on, off := branches(g, n)
		if level == nil {
			continue
		}
		crossings := f.crossings(level, e.term)
		if len(crossings) == 0 {
			continue
		}
		weighed++
		if weighed > mostSwitches {
			return
		}
		gap := g.Sub(g.Replace(e.residual, n, on), g.Replace(e.residual, n, off))
		var free []int
		var slopes, bends []*expr.Node
		for _, leaf := range expr.Leaves(expr.Axis, level) {
			if axis := f.Axes[leaf.Index]; axis.Role != problem.Parameter && leaf.Index != side.Axis {
				free = append(free, leaf.Index)
				slopes = append(slopes, g.Square(g.Scale(halfLength(axis), g.Derivative(level, leaf.Index))))
				bends = append(bends, g.Square(g.Scale(halfLength(axis), g.Derivative(gap, leaf.Index))))
			}
		}
		steepness := f.sizeOf(g.Call("sqrt", g.Sum(slopes...)), crossings, nil)
		jumps := f.matters(e, gap, crossings)
		if steepness == 0 || !jumps && !f.matters(e, g.Call("sqrt", g.Sum(bends...)), crossings) {
			continue
		}
		distance := g.Scale(1/steepness, f.onSide(level, side))
		made := front{term: e.term, side: side, across: distance, root: distance, square: g.Square(distance), jumps: jumps}
		switch {
		case len(expr.Leaves(expr.Axis, distance)) == 1 && g.Derivative(distance, free[0]).Kind == expr.Const:
			made = f.at(e, side, free[0], crossings[0][free[0]], jumps)
		case !f.isSmooth(distance, e.term) || !f.isPeriodic(distance, f.scales, 1e-9):
			made.across, made.root, made.square = nil, nil, nil
		}
		if blendable := len(f.valuesOf(gap, f.points[e.term], f.scales.atOffsets)) == len(f.points[e.term]); jumps && blendable {
			made.switches = []toggle{{n, distance}}
		}
		f.add(made)
	}
}

// branches returns, for a function of the axes that changes branch, a level that
// is positive on one branch, and what the function equals there and elsewhere. For other nodes the level is nil.
func branches(g *expr.Graph, n *expr.Node) (level, on, off *expr.Node) {
	if n.Kind != expr.Call || n.Uses(expr.Field, expr.Slot, expr.Variable) {
		return nil, nil, nil
	}
	switch a := n.Args; n.Func.Name {
	case "<", "<=":
		return g.Sub(a[1], a[0]), g.Const(1), g.Const(0)
	case "sign":
		return a[0], g.Const(1), g.Const(-1)
	case "abs":
		return a[0], a[0], g.Neg(a[0])
	case "max":
		return g.Sub(a[0], a[1]), a[0], a[1]
	case "min":
		return g.Sub(a[1], a[0]), a[0], a[1]
	}
	return nil, nil, nil
}

// crossings returns some points of a term's place at which the level is zero.
func (s *survey) crossings(level *expr.Node, term int) (crossings [][]float64) {
	const mostCrossings, halvings = 16, 60
	tape := expr.NewTape(level)
	var above, below [][]float64
	for _, point := range s.points[term] {
		if tape.At(point, s.slots)[0] > 0 {
			above = append(above, point)
		} else {
			below = append(below, point)
		}
	}
	for i := range min(mostCrossings, len(above)*len(below)) {
		in, out := slices.Clone(above[i%len(above)]), slices.Clone(below[i%len(below)])
		middle := slices.Clone(in)
		for range halvings {
			for a := range middle {
				middle[a] = (in[a] + out[a]) / 2
			}
			if tape.At(middle, s.slots)[0] > 0 {
				copy(in, middle)
			} else {
				copy(out, middle)
			}
		}
		crossings = append(crossings, middle)
	}
	return crossings
}
