package problem

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

// check looks for the mistakes that show only in the whole problem, or only in numbers.
func (r *reader) check() {
	r.checkData()
	// Unsupported keys change what a well-posed problem is.
	whole := r.soundUnknowns && r.soundEquations && r.soundData && !r.file.Doubtful && (r.minimizes() || r.Sound(r.checkEquationCount))
	if !r.soundDomain {
		return
	}
	orders := r.orders()
	for _, t := range r.terms {
		r.checkTerm(t)
	}
	for _, s := range r.shapers {
		r.checkShaper(s, orders)
	}
	r.checkIntegrands()
	agree := r.Sound(r.checkConflicts)
	if whole && r.soundConditions && agree {
		r.checkPeriodicEnds()
		if axis, ordinary := r.marchingAxis(); axis >= 0 && !r.minimizes() && r.Axes[axis].body == nil && !r.hasTwoSidedConditions(axis) {
			r.leniently(func() { r.checkConditionCount(axis, ordinary) })
		}
		r.leniently(r.checkBoundary)
	}
	if r.exhausted() {
		r.Warn(r.sectionPosition("equations"), "the problem is too large to search all of it for jumps, conflicts and values that are not finite",
			"check a smaller version of it first")
	}
}

func (r *reader) exhausted() bool { return r.effort > maxEffort }

func (r *reader) checkTerm(t *term) {
	a := r.area(t.Place)
	var traced *scope.Trace
	for _, st := range t.statements {
		if r.exhausted() {
			return
		}
		// The components of an equation share a trace.
		if r.checkFinite(r.g.If(r.regionOf(st), st.Residual, r.g.Const(0)), a, st.tree, st.trace) && st.trace != traced {
			r.checkDerivations(st.trace, a)
		}
		traced = st.trace
	}
}

// fields returns the unknowns and derivatives in the terms.
func fields(terms ...*term) []*expr.Node { return expr.Leaves(expr.Field, residualsOf(terms...)...) }

// derivativeOrders holds the highest derivatives that a problem takes: along each axis, and in all.
type derivativeOrders struct {
	along map[int]int
	total int
}

func ordersOf(leaves []*expr.Node) derivativeOrders {
	o := derivativeOrders{along: map[int]int{}}
	for _, leaf := range leaves {
		o.total = max(o.total, leaf.Order.Len())
		for _, axis := range leaf.Order.Axes() {
			o.along[axis] = max(o.along[axis], leaf.Order.Count(axis))
		}
	}
	return o
}

func (r *reader) orders() derivativeOrders { return ordersOf(fields(r.terms...)) }

// unknownOrders returns the highest derivative of each unknown along an axis.
func (r *reader) unknownOrders(axis int) []int {
	orders := make([]int, len(r.Unknowns))
	for _, leaf := range fields(r.terms[0]) {
		orders[leaf.Index] = max(orders[leaf.Index], leaf.Order.Count(axis))
	}
	return orders
}

func (r *reader) checkEquationCount() {
	used := make([]bool, len(r.Unknowns))
	for _, leaf := range append(fields(r.terms[0]), r.Measured()...) {
		used[leaf.Index] = true
	}
	// Conditions may fix an unknown of fewer axes, which then needs no equation.
	for _, leaf := range fields(r.terms[1:]...) {
		used[leaf.Index] = used[leaf.Index] || r.Unknowns[leaf.Index].Of != nil
	}
	whole := 0
	for i, u := range r.Unknowns {
		if u.Of == nil && !u.Source {
			whole++
		}
		used[i] = used[i] || u.Of != nil && !r.soundConditions
		if !used[i] {
			r.Fail(u.Position, "no equation uses the unknown "+u.Name, "give it an equation, or move it to constants or define")
		}
	}
	equations := r.terms[0].statements
	cause := fmt.Sprintf("the problem has %s for %s", words.Count(len(equations), "equation"),
		words.Count(len(r.scope.Names(scope.Unknown)), "unknown"))
	r.leniently(func() {
		switch {
		case slices.Contains(used, false):
		case r.zones != nil && r.materials != nil:
			r.checkCountInMaterials()
		case len(equations) < whole:
			r.Fail(r.sectionPosition("equations"), cause, "give one equation for each unknown, or move a known quantity to define")
		case len(equations) > len(r.Unknowns):
			r.Fail(equations[len(r.Unknowns)].Position, cause,
				"give one equation for each unknown; an extra constraint goes under conditions, at the place domain")
		case len(equations) > whole:
			r.checkCountAlongAxes(equations, func(int) bool { return true })
		}
	})
}

// checkCountAlongAxes refuses equations that vary along an axis if they outnumber those of some unknowns that do.
func (r *reader) checkCountAlongAxes(equations []statement, counts func(unknown int) bool) {
	for axis := 0; axis < len(r.Axes) && !r.exhausted(); axis++ {
		var fixed []int
		varying := 0
		for k, u := range r.Unknowns {
			if counts(k) && u.Varies(axis) {
				varying++
			} else if counts(k) {
				fixed = append(fixed, k)
			}
		}
		if varying >= len(equations) {
			continue
		}
		along := slices.DeleteFunc(slices.Clone(equations), func(st statement) bool {
			r.effort += 100 * len(expr.Sorted([]*expr.Node{st.Residual}, nil))
			return !r.variesAlong(st.Residual, axis)
		})
		if len(along) <= varying {
			continue
		}
		blamed, name := along[len(along)-1], r.Axes[axis].Name
		for _, st := range along {
			if slices.ContainsFunc(expr.States(st.Residual), func(leaf *expr.Node) bool { return slices.Contains(fixed, leaf.Index) }) {
				blamed = st
			}
		}
		r.Fail(blamed.Position, fmt.Sprintf("the problem has %s along %s for %s that can vary along it",
			words.Count(len(along), "equation"), name, words.Count(varying, "unknown")),
			fmt.Sprintf("in the equation for an unknown without %s, take the others at one value of it or integrate over it, as in average(u, over=%[1]s)", name))
		return
	}
}

// checkBoundary warns of the sides that no condition reaches, where the equations have derivatives across them.
func (r *reader) checkBoundary() {
	if slices.ContainsFunc(r.Axes, Axis.IsUnbounded) {
		return // the plan knows which ends the diffusion reaches
	}
	orders := ordersOf(fields(r.terms[0]))
	if len(orders.along) < 2 && r.timeAxis() < 0 && r.shaped == nil ||
		slices.ContainsFunc(r.Unknowns, func(u Unknown) bool { return u.Form != nil }) {
		return // the count of conditions has judged an ordinary equation, and a form may hold conditions of its own
	}
	places := r.sitePlaces()
	for _, t := range r.terms[1:] {
		places = append(places, t.Place)
	}
	var names []string
	highest := 0
	bare := r.boundaryWithout(places)
	needy := r.withoutFreeSides(bare, orders)
	// Which unknowns the other sides determine is not checked, so the data may still have gaps to fill.
	r.Incomplete = r.Incomplete || r.hasData() && len(needy) < len(bare)
	for _, c := range needy {
		order := 0
		for axis := range c.pins {
			order = orders.along[axis]
		}
		for _, side := range c.sides {
			order = max(order, orders.along[side.Axis])
		}
		if c.patch != nil {
			order = r.orderAcross(c.patch, orders)
		}
		if f, share := r.face(c, "part of the boundary"); order > 0 && share > 0 && !slices.Contains(names, f.name) && !r.isUnreachable(c, orders) {
			names, highest = append(names, f.name), max(highest, order)
		}
	}
	remedy := "give it one; without it the solution may not be unique"
	if highest == 1 {
		remedy = "give it one, unless everything flows out there"
	}
	if len(names) > r.spanningConditions() {
		r.Warn(r.sectionPosition("conditions"), "the boundary has no condition at "+words.List(names), remedy)
	} else if len(orders.along) > 1 {
		r.checkConditionsAcross(orders)
	}
}

// checkConditionsAcross warns of a single equation, such as a plate's, that is of higher order along
// a space axis than there are conditions across it. A condition on part of a side counts in full.
func (r *reader) checkConditionsAcross(orders derivativeOrders) {
	if len(r.Unknowns) > 1 {
		return
	}
	counts := make([]int, len(r.Axes))
	for _, t := range r.terms[1:] {
		for _, b := range slices.Concat(t.Place.Bounds, t.Place.Faces) {
			if b.pinned() && !t.Place.Spans(b.Axis) {
				counts[b.Axis] += len(t.statements)
			}
		}
		for axis := 0; t.Place.Patch != nil && axis < len(counts); axis++ {
			if t.Place.Spans(axis) {
				counts[axis] = max(counts[axis], 2*r.conditionsOn(t.Place.Patch))
			}
		}
	}
	for axis, a := range r.Axes {
		if order := orders.along[axis]; a.Role == Space && !a.Periodic && order > 2 && counts[axis] < order {
			name := r.Unknowns[0].Name
			r.Warn(r.sectionPosition("conditions"),
				fmt.Sprintf("%s has derivatives of order %d in %s but %s at the ends of %[3]s",
					name, order, a.Name, words.Count(counts[axis], "condition")),
				fmt.Sprintf("add more, such as dn(%s) = 0; without them the solution may not be unique", name))
			return
		}
	}
}

func (r *reader) timeAxis() int { return TimeAxis(r.Axes) }

// checkPeriodicEnds refuses conditions that treat the seam of a periodic axis as a boundary.
// One that only fixes a constant or a phase may stand there.
func (r *reader) checkPeriodicEnds() {
	time, evolving := r.timeAxis(), make([]int, len(r.Unknowns))
	if time >= 0 && !r.Axes[time].Periodic {
		evolving = r.unknownOrders(time)
	}
	type use struct {
		key  *document.Item
		axis int
	}
	ends := map[use]float64{}
	for _, t := range r.terms[1:] {
		pins := t.Place.pins()
		for _, b := range t.Place.Bounds {
			a := r.Axes[b.Axis]
			if t.isBetween || !a.Periodic || !b.pinned() || b.Lo != a.Lo && b.Lo != a.Hi {
				continue
			}
			other, seen := ends[use{t.key, b.Axis}]
			ends[use{t.key, b.Axis}] = b.Lo
			fixesMotion := len(pins) == 1 && b.Axis != time &&
				!slices.ContainsFunc(fields(t), func(leaf *expr.Node) bool { return evolving[leaf.Index] == 0 })
			if seen && other != b.Lo || fixesMotion {
				r.Fail(t.key.At, fmt.Sprintf("%s is periodic, so its ends are no boundary and take no condition", a.Name),
					"remove "+syntax.Brief(t.key.Text)+", since values and derivatives already match across the ends; or remove periodic")
			}
		}
	}
}
