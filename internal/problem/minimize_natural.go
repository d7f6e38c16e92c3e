package problem

import (
	"maps"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// side is a part of the boundary, or an end of time, with what a Lagrangian leaves on it.
type side struct {
	face
	variation
	normal map[int]*expr.Node
	// across is the axis that a flat side lies across, or -1.
	across             int
	conditions, bounds []statement
}

// sideAt returns the side that is a face, or nil after a mistake.
func (l *lagrangian) sideAt(f face) *side {
	if i := slices.IndexFunc(l.sides, func(s *side) bool { return s.name == f.name }); i >= 0 {
		return l.sides[i]
	}
	s, pins := &side{face: f, normal: l.normal(f.Place), across: -1}, f.pins()
	for axis, at := range pins {
		if a := l.Axes[axis]; a.Role == Time && !a.Periodic && (at == a.Lo || at == a.Hi) {
			s.normal = map[int]*expr.Node{axis: l.g.Const((2*at - a.Lo - a.Hi) / (a.Hi - a.Lo))}
		}
		s.across = axis
	}
	switch {
	case s.normal == nil || len(pins)+min(1, len(f.Faces)) > 1 || f.Patch != nil && s.across >= 0 && !f.Spans(s.across):
		l.refuse("a condition or a value at "+f.name, "use the sides and the ends of time, or an integral over the domain")
	case f.Patch != nil && f.Patch.VariesAlong(l.timeAxis()):
		l.refuse("a boundary that moves", "map the domain onto a fixed one")
	case s.across >= 0 && l.Axes[s.across].Vector != "" || slices.ContainsFunc(l.sides, func(other *side) bool { return l.overlap(s, other) }):
		l.refuse("places that overlap in part, as "+f.name+" does", "name each part of the boundary the same way throughout")
	default:
		l.sides = append(l.sides, s)
		return s
	}
	return nil
}

func (l *lagrangian) overlap(a, b *side) bool {
	if a.across != b.across || a.across < 0 || a.pins()[a.across] != b.pins()[b.across] || a.Patch != nil && b.Patch != nil {
		return false
	}
	own, other := l.area(a.Place), l.area(b.Place)
	for range 64 {
		if s := l.draw(own); s != nil && s.within(b.Bounds) && s.passes(other) {
			return true
		}
	}
	return false
}

// addOpenSides adds those that no condition and no part of the objective names.
func (l *lagrangian) addOpenSides() {
	var named []Place
	for _, s := range l.sides {
		named = append(named, s.Place)
	}
	open := l.boundaryWithout(named)
	if t := l.timeAxis(); t >= 0 && !l.Axes[t].Periodic {
		for _, end := range []float64{l.Axes[t].Lo, l.Axes[t].Hi} {
			open = append(open, clause{pins: map[int]float64{t: end}})
		}
	}
	for _, c := range open {
		if f, share := l.face(c, "the rest of the boundary"); share > 0 {
			l.sideAt(f)
		}
	}
}

// change is that of an unknown, or of one of its derivatives along the normal.
type change struct{ unknown, order int }

// addNaturalConditions makes vanish what multiplies each change that a side's own conditions leave free.
func (l *lagrangian) addNaturalConditions(s *side) {
	g, fixed := l.g, map[change]bool{}
	if !l.imposeConditions(s, fixed) {
		return
	}
	for _, leaf := range s.leaves {
		if l.Unknowns[leaf.Index].Of != nil {
			l.varyReduced(g.Sum(s.addends[leaf]...), leaf, s.face, l.domainAxes())
		}
	}
	coefficients, slanted := l.alongNormal(s, &s.variation)
	if slices.ContainsFunc(slanted, func(unknown int) bool { return !fixed[change{unknown, 0}] }) {
		l.refuse("derivatives along the curved boundary "+s.name, "give the unknowns values there")
	}
	t := &term{Term: Term{Name: s.name, Place: s.Place}}
	for k, u := range l.Unknowns[:l.Objective.Unknowns] {
		for order := range ordersOf(s.leaves).total + 1 {
			addends := coefficients[change{k, order}]
			if len(addends) == 0 || l.cancels(addends, l.area(s.Place)) {
				continue
			}
			if fixed[change{k, order}] {
				l.refuse("conditions at "+s.name+" that are coupled in this way", "solve each of them for one value or normal derivative")
			}
			residual := g.Sum(addends...)
			if order == 0 {
				residual = l.bounded(k, residual, slices.Concat(l.bounds, s.bounds))
			}
			if !residual.Uses(expr.Field) && !l.HasFailed() {
				l.FailIn(l.tree.Start, "the objective has no minimum, since nothing holds "+u.Name+" back at "+s.name, "give it a condition there")
			}
			t.statements = append(t.statements, l.derived("natural for "+u.Name, residual))
		}
	}
	if i := slices.IndexFunc(l.terms[1:], func(other *term) bool { return other.Name == t.Name }); i >= 0 {
		l.terms[i+1].statements = append(l.terms[i+1].statements, t.statements...)
	} else if len(t.statements) > 0 {
		l.terms = append(l.terms, t)
	}
}

// imposeConditions uses each of a side's conditions, highest order first, to remove one change from its variation.
// It marks those changes as fixed, and reports whether all conditions could be used.
func (l *lagrangian) imposeConditions(s *side, fixed map[change]bool) bool {
	g := l.g
	conditions := slices.Clone(s.conditions)
	slices.SortStableFunc(conditions, func(a, b statement) int {
		return ordersOf(expr.Leaves(expr.Field, b.Residual)).total - ordersOf(expr.Leaves(expr.Field, a.Residual)).total
	})
	for _, st := range conditions {
		pivot, slope := l.pivotOf(s, st, fixed)
		if slope == nil {
			l.Unsupported(st.Position, "minimize with a condition that cannot be solved for one value or normal derivative",
				"write it as u = ... or dn(u) = ...")
			return false
		}
		fixed[pivot] = true
		coefficients, _ := l.alongNormal(s, &s.variation)
		s.vary(g, g.Neg(g.Div(g.Sum(coefficients[pivot]...), slope)), st.Residual)
	}
	return true
}

// pivotOf returns the highest change that a condition ties to the others, with its slope, which is nil if there is none.
func (l *lagrangian) pivotOf(s *side, st statement, fixed map[change]bool) (change, *expr.Node) {
	var own, normal variation
	own.vary(l.g, l.g.Const(1), st.Residual)
	for _, leaf := range own.leaves {
		if s.across < 0 || leaf.Order.Count(s.across) == leaf.Order.Len() {
			normal.add(leaf, own.addends[leaf]...)
		}
	}
	slopes, _ := l.alongNormal(s, &normal)
	for order := ordersOf(normal.leaves).total; order >= 0; order-- {
		for k := range l.Objective.Unknowns {
			if c := (change{k, order}); !fixed[c] && len(slopes[c]) > 0 && l.signOf(l.g.Sum(slopes[c]...), l.area(s.Place)) != 0 {
				return c, l.g.Sum(slopes[c]...)
			}
		}
	}
	return change{}, nil
}

// alongNormal returns the addends of each change of the unknowns of all axes. On a flat side it integrates by parts along it.
// On a curved one it cannot, and lists the unknowns for which that leaves something out.
func (l *lagrangian) alongNormal(s *side, v *variation) (coefficients map[change][]*expr.Node, slanted []int) {
	g := l.g
	coefficients = map[change][]*expr.Node{}
	var squares []*expr.Node
	normalAxes := slices.Sorted(maps.Keys(s.normal))
	for _, axis := range normalAxes {
		squares = append(squares, g.Square(s.normal[axis]))
	}
	for _, leaf := range v.leaves {
		if l.Unknowns[leaf.Index].Of != nil {
			continue
		}
		for _, addend := range v.addends[leaf] {
			own := change{unknown: leaf.Index}
			for _, axis := range leaf.Order.Axes() {
				if s.normal[axis] == nil || s.across >= 0 && axis != s.across {
					addend = g.Neg(l.derivative(addend, axis, l.area(s.Place)))
				} else if own.order++; s.across < 0 {
					addend = g.Div(g.Mul(addend, s.normal[axis]), g.Sum(squares...))
				}
			}
			coefficients[own] = append(coefficients[own], addend)
			if s.across < 0 && own.order > 1 {
				l.refuse("derivatives of the second order on the curved boundary "+s.name, "use a domain with flat sides")
			}
		}
	}
	for k := 0; k < l.Objective.Unknowns && s.across < 0; k++ {
		for _, axis := range normalAxes {
			along := g.Neg(g.Mul(s.normal[axis], g.Sum(coefficients[change{k, 1}]...)))
			if !l.cancels(append(slices.Clone(v.addends[g.Field(k, expr.OrderOf(axis))]), along), l.area(s.Place)) {
				slanted = append(slanted, k)
			}
		}
	}
	return coefficients, slanted
}
