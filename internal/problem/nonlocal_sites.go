package problem

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

// Sites are settled once all derivatives are taken: one before the start of
// time takes the history, one beyond a periodic end wraps round, and no other may leave the domain.

// settleTerms settles the sites of all equations and conditions.
func (r *reader) settleTerms() {
	r.looksBack, r.looksAhead = false, false // whatever the outputs do
	defer func() { r.Causal = r.looksBack && !r.looksAhead }()
	for _, between := range r.Interfaces {
		if i := slices.IndexFunc(between.Equations, func(e Equation) bool { return e.Residual.IsNonlocal() }); i >= 0 {
			r.Unsupported(between.Equations[i].Position,
				"an integral or a value at another place in what joins materials "+between.Name, "make it an unknown of its own")
		}
	}
	failed := map[*syntax.Node]bool{} // on another face
	for _, t := range r.terms {
		for i := range t.statements {
			if st := &t.statements[i]; r.soundDomain && st.Residual.Uses(expr.Moved) && !failed[st.tree] {
				failed[st.tree] = !r.Sound(func() {
					a, region := r.area(t.Place), r.regionOf(*st)
					if st.Residual = r.settled(st.tree, r.g.If(region, st.Residual, r.g.Const(0)), a, true); !region.Is(1) && st.Residual.Calls("if") {
						st.Residual = st.Residual.Args[1]
					}
					if r.history != nil && !r.HasMistakes() {
						r.checkFinite(st.Residual, a, st.tree, st.trace)
					}
				})
			}
		}
	}
}

// stray is a site that leaves the domain along an axis.
type stray struct {
	moved *expr.Node
	axis  int
}

// settled returns a formula with its sites settled. Unless it must be defined everywhere in the area, it may leave the domain from a part of it.
func (r *reader) settled(tree *syntax.Node, formula *expr.Node, a area, everywhere bool) *expr.Node {
	if !formula.Uses(expr.Moved) {
		return formula
	}
	g, time := r.g, r.timeAxis()
	strays := r.findStrays(tree, formula, a, everywhere)
	return g.RewriteOne(formula, func(n *expr.Node) *expr.Node {
		if n.Kind != expr.Moved {
			return nil
		}
		typed, site := n.Site(), n.Site()
		for axis, at := range r.Axes {
			switch lo, hi := g.Const(at.Lo), g.Const(at.Hi); {
			case site[axis] == nil:
			case at.Periodic && (strays[stray{n, axis}] || !everywhere):
				site[axis] = r.wrapped(site[axis], at)
			case everywhere && (strays[stray{n, axis}] || site[axis].Kind == expr.Const):
				// Where a branch is not taken, the network must still be finite.
				site[axis] = g.Clamp(site[axis], lo, hi)
			}
		}
		value, past := g.Move(site, n.Args[0])[0], r.history[n.Index]
		if past == nil || typed[time] == nil || everywhere && !strays[stray{n, time}] {
			return value
		}
		site[time] = typed[time]
		if lag := g.Move(expr.Site{time: g.Const(0)}, site[time])[0]; everywhere && lag.Kind == expr.Const && g.Derivative(site[time], time).Is(1) {
			r.Delays = append(r.Delays, -lag.Value)
		}
		return g.If(g.Less(site[time], g.Const(r.Axes[time].Lo)), g.Move(site, g.Derivatives(past, n.Order))[0], value)
	})
}

func (r *reader) wrapped(coordinate *expr.Node, a Axis) *expr.Node {
	g, middle, radius := r.g, (a.Lo+a.Hi)/2, (a.Hi-a.Lo)/(2*math.Pi)
	if coordinate.Kind == expr.Const && a.Lo <= coordinate.Value && coordinate.Value <= a.Hi {
		return coordinate
	}
	angle := g.Scale(1/radius, g.Sub(coordinate, g.Const(middle)))
	return g.Add(g.Const(middle), g.Scale(radius, g.Call("atan2", g.Call("sin", angle), g.Call("cos", angle))))
}

// findStrays samples the sites of a formula, and reports one that has no value.
func (r *reader) findStrays(tree *syntax.Node, formula *expr.Node, a area, everywhere bool) map[stray]bool {
	nodes := expr.Sorted([]*expr.Node{formula}, nil)
	index := make(map[*expr.Node]int, len(nodes))
	for i, n := range nodes {
		index[n] = i
	}
	strays, p := map[stray]bool{}, r.probe(nodes...)
	var cause, remedy string
	defined := false
	for i := range r.draws(p, 600) {
		s := r.draw(a)
		if s == nil {
			break
		}
		s.nearEnds, p.tape.Variable = i%2 == 1, r.quadrature().Draw()
		values, missing := s.eval(p), false
		value := func(n *expr.Node) float64 { return values[index[n]] }
		taken := sync.OnceValue(func() map[*expr.Node]bool { return takenNodes(formula, value) })
		for _, n := range nodes {
			if n.Kind != expr.Moved {
				continue
			}
			if where, hint := r.noteStrays(n, s, value, strays); where != "" && taken()[n] {
				missing = true
				if cause == "" {
					cause, remedy = fmt.Sprintf("%s takes %s at %s, which is outside the domain",
						syntax.Brief(tree.Source), r.Print(n.Args[0]), where), hint
				}
			}
		}
		defined = defined || !missing
	}
	if cause != "" && (everywhere || !defined) {
		r.FailIn(tree.Start, cause, remedy)
	}
	return strays
}

// noteStrays records the axes along which a site leaves the domain at a spot. If it has no value there, it says where that is.
func (r *reader) noteStrays(moved *expr.Node, s *spot, value func(*expr.Node) float64, strays map[stray]bool) (where, remedy string) {
	for pin := moved.Args[1]; pin.Kind == expr.Pin; pin = pin.Args[1] {
		a, at := r.Axes[pin.Index], value(pin.Args[0])
		if at < a.Lo || at > a.Hi {
			strays[stray{moved, pin.Index}] = true
		}
		if a.Role == Time {
			later := at > s.value(r.g.Axis(pin.Index))+1e-3*a.closeness(at)
			r.looksBack, r.looksAhead = r.looksBack || !later, r.looksAhead || later
		}
		_, inside := a.snap(at, 0)
		early := a.Role == Time && at < a.Lo
		if inside || a.Periodic || early && r.history[moved.Index] != nil {
			continue
		}
		where, remedy = a.Name+" = "+format(at), "the domain is "+r.describeDomain()
		if early {
			remedy = fmt.Sprintf("give its history under conditions, as in %s < %s: %s = 1", a.Name, format(a.Lo), r.Unknowns[moved.Index].Name)
		}
	}
	if where == "" && (BodyOf(r.Axes) != nil || r.zoneTrees[moved.Index] != nil) {
		return r.leavesShape(moved, s.point(), value)
	}
	return where, remedy
}

// leavesShape says where a site lies, if that is outside the domain's shape or its unknown's own part.
func (r *reader) leavesShape(moved *expr.Node, point []float64, value func(*expr.Node) float64) (where, remedy string) {
	for axis, at := range moved.Site() {
		point[axis] = value(at)
		if r.Axes[axis].Periodic {
			point[axis] = r.wrapped(r.g.Const(point[axis]), r.Axes[axis]).Value
		}
	}
	axes := r.spaceAxes()
	if body := BodyOf(r.Axes); !InShape(r.Axes, point) && slices.ContainsFunc(body.Frame().Space, r.Unknowns[moved.Index].Varies) {
		axes, remedy = body.Frame().Space, "the domain is "+r.describeDomain()
	} else if z := r.zone(r.zoneTrees[moved.Index]); z != nil && r.isMovedInSpace(moved) && !holder(z.inside)(point) {
		remedy = "that unknown exists only in " + z.name
	} else {
		return "", ""
	}
	var coordinates []string
	for _, axis := range axes {
		coordinates = append(coordinates, r.Axes[axis].Name+" = "+format(point[axis]))
	}
	return words.List(coordinates), remedy
}

// takenNodes returns the parts of a formula that lie in no branch that its test rules out.
func takenNodes(formula *expr.Node, value func(*expr.Node) float64) map[*expr.Node]bool {
	taken := map[*expr.Node]bool{formula: true}
	for _, n := range slices.Backward(expr.Sorted([]*expr.Node{formula}, nil)) {
		for i, arg := range n.Args {
			ruledOut := n.Calls("if") && i > 0 && (value(n.Args[0]) == 0) == (i == 1)
			taken[arg] = taken[arg] || taken[n] && !ruledOut
		}
	}
	return taken
}

// sitePlaces returns the sides and other planes on which conditions take values from afar.
func (r *reader) sitePlaces() (places []Place) {
	for _, t := range r.terms[1:] {
		for _, st := range t.statements {
			for _, pin := range expr.Leaves(expr.Pin, st.Residual) {
				if at := pin.Args[0]; at.Kind == expr.Const && pin.Args[1].Kind != expr.Pin {
					places = append(places, Place{Bounds: []Bound{{pin.Index, at.Value, at.Value}}})
				}
			}
		}
	}
	return places
}

// spanningConditions counts those that can stand in for one at an end of the only space axis, as integral(u) = 1 can.
func (r *reader) spanningConditions() (count int) {
	space := r.spaceAxes()
	for _, t := range r.terms[1:] {
		for _, st := range t.statements {
			if len(space) == 1 && t.Place.IsWhole() && !st.Inequality && st.Residual.IsNonlocal() && !r.variesAlong(st.Residual, space[0]) {
				count++
			}
		}
	}
	return count
}
