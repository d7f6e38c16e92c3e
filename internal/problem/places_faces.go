package problem

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
)

// face is the part of a place that makes one loss term.
type face struct {
	Place
	name string
}

// isSide reports whether b pins an axis to the boundary of space.
func (r *reader) isSide(b Bound) bool {
	a := r.Axes[b.Axis]
	lo, hi := a.Limits()
	return b.pinned() && a.Role == Space && !a.Periodic && a.body == nil && (b.Lo == lo || b.Lo == hi)
}

// asBound reads a test such as x < 0.5 as a half line.
func asBound(test *expr.Node) (Bound, bool) {
	if test.Calls("<", "<=") {
		switch lesser, greater := test.Args[0], test.Args[1]; {
		case lesser.Kind == expr.Axis && greater.Kind == expr.Const:
			return Bound{lesser.Index, math.Inf(-1), greater.Value}, true
		case lesser.Kind == expr.Const && greater.Kind == expr.Axis:
			return Bound{greater.Index, lesser.Value, math.Inf(1)}, true
		}
	}
	return Bound{}, false
}

// face turns a clause into a place, and returns the share of its bounds that passes its test.
// The text names it where a description would be long.
func (r *reader) face(c clause, text string) (f face, share float64) {
	box, strict, onSides := map[int]Bound{}, map[int]bool{}, map[int]bool{}
	names := r.pinNames(c)
	f.Patch = c.patch
	for _, side := range c.sides {
		onSides[side.Axis] = true
	}
	for axis, at := range c.pins {
		box[axis] = Bound{axis, at, at}
	}
	var others []*expr.Node
	for _, test := range r.pinned(c.pins, c.tests...) {
		b, simple := asBound(test)
		switch {
		case test.Is(0):
			return f, 0
		case test.Kind == expr.Const:
			continue
		case simple && !onSides[b.Axis]:
			old := r.extent(box, b.Axis)
			b.Lo, b.Hi = max(b.Lo, old.Lo), min(b.Hi, old.Hi)
			strict[b.Axis] = strict[b.Axis] || test.Calls("<")
			if b.Lo > b.Hi || b.pinned() && strict[b.Axis] {
				return f, 0
			}
			if b != old {
				box[b.Axis] = b
			}
		default:
			others = append(others, test)
		}
		names = append(names, r.Print(test))
	}
	f.Faces, f.Bounds = c.sides, slices.SortedFunc(maps.Values(box), func(a, b Bound) int { return a.Axis - b.Axis })
	const mostParts = 4
	f.name = strings.Join(names, " and ")
	if len(names) == 0 || len(names) > mostParts {
		f.name = text
	}
	if others != nil {
		f.Test = r.g.Product(others...)
	} else if f.FillsSide = r.fillsSide(f.Place); c.patch != nil || !r.cutsShape(box) {
		return f, 1
	}
	return f, r.share(f.Place)
}

// pinNames describes the parts of a clause that are no tests.
func (r *reader) pinNames(c clause) (names []string) {
	if c.sides != nil {
		names = append(names, "boundary of "+r.Axes[c.sides[0].Axis].Vector)
	}
	if c.patch != nil {
		names = append(names, patchName(c.patch))
	}
	for _, axis := range slices.Sorted(maps.Keys(c.pins)) {
		if !(Place{Patch: c.patch}).Spans(axis) {
			names = append(names, r.Axes[axis].Name+" = "+format(c.pins[axis]))
		}
	}
	return names
}

// extent returns the range that a box leaves an axis.
func (r *reader) extent(box map[int]Bound, axis int) Bound {
	if b, narrowed := box[axis]; narrowed {
		return b
	}
	return Bound{axis, r.Axes[axis].Lo, r.Axes[axis].Hi}
}

// pinned returns the formulas with the coordinates put in.
func (r *reader) pinned(pins map[int]float64, formulas ...*expr.Node) []*expr.Node {
	return r.substitute(expr.Axis, formulas, func(axis *expr.Node) *expr.Node {
		if at, ok := pins[axis.Index]; ok {
			return r.g.Const(at)
		}
		return nil
	})
}

// boundaryWithout returns what the places leave of the boundary. Points, edges and instants take nothing from it.
func (r *reader) boundaryWithout(places []Place) []clause {
	// rest holds, for each side, a test for the points that no place has.
	rest := map[Bound][]*expr.Node{}
	for _, place := range places {
		sides, pins := place.Faces, 0
		for _, b := range place.Bounds {
			if b.pinned() {
				sides, pins = []Bound{b}, pins+1
			}
		}
		if pins+min(len(place.Faces), 1) == 1 && place.Patch == nil {
			outside := scope.Not(r.g, r.g.Product(r.testsOf(place)...))
			for _, side := range sides {
				rest[side] = append(rest[side], outside)
			}
		}
	}

	// The sides of a vector axis that are left alike share a clause.
	type group struct {
		vector string
		test   *expr.Node
	}
	var clauses []clause
	groups := map[group]int{}
	for axis, a := range r.Axes {
		for _, end := range []float64{a.Lo, a.Hi} {
			side := Bound{axis, end, end}
			g := group{a.Vector, r.g.Product(rest[side]...)}
			i, started := groups[g]
			switch {
			case !r.isSide(side) || g.test.Is(0):
			case a.Vector == "":
				clauses = append(clauses, clause{pins: map[int]float64{axis: end}, tests: rest[side]})
			case started:
				clauses[i].sides = append(clauses[i].sides, side)
			default:
				groups[g], clauses = len(clauses), append(clauses, clause{sides: []Bound{side}, tests: rest[side]})
			}
		}
	}
	return append(clauses, r.patchesWithout(places)...)
}

// testsOf returns a place's test, and its bounds that are no pins as further ones.
func (r *reader) testsOf(place Place) (tests []*expr.Node) {
	for _, b := range place.Bounds {
		if !b.pinned() && b.Lo > r.Axes[b.Axis].Lo {
			tests = append(tests, r.g.LessEqual(r.g.Const(b.Lo), r.g.Axis(b.Axis)))
		}
		if !b.pinned() && b.Hi < r.Axes[b.Axis].Hi {
			tests = append(tests, r.g.LessEqual(r.g.Axis(b.Axis), r.g.Const(b.Hi)))
		}
	}
	if place.Test != nil {
		tests = append(tests, place.Test)
	}
	return tests
}
