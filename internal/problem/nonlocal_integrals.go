package problem

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/quadrature"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// maxIntegratedAxes bounds the dimension of an integral, whose nodes each have that many coordinates.
const maxIntegratedAxes = 200

func (r *reader) lowerIntegral(n *syntax.Node) scope.Value {
	keywords := map[string]*syntax.Node{}
	for _, arg := range n.Args[1:] {
		if arg.Is("=") && arg.Args[0].Kind == syntax.Name {
			name := arg.Args[0].Text
			if name != "over" && name != "on" || keywords[name] != nil {
				return r.refuse(arg, fmt.Sprintf("%s takes over= and on=, each at most once, and not this %s=", n.Text, syntax.Brief(name)),
					r.scope.Usage("integral"))
			}
			keywords[name] = arg.Args[1]
		}
	}
	switch {
	case len(keywords) == len(n.Args)-1:
		return r.overPlaces(n, keywords["over"], keywords["on"])
	case len(keywords) == 0 && len(n.Args) == 4:
		return r.alongVariable(n)
	}
	return r.refuse(n, fmt.Sprintf("%s has none of the forms of %s", syntax.Brief(n.Source), n.Text), r.scope.Usage("integral"))
}

// alongVariable lowers integral(f, s, a, b), whose variable may also be an axis.
func (r *reader) alongVariable(n *syntax.Node) scope.Value {
	const limit = "a limit of an integral"
	g, name := r.g, n.Args[1]
	from, to := r.coordinate(n.Args[2], limit), r.coordinate(n.Args[3], limit)
	if !r.isScalar(n.Args[2], from, limit) || !r.isScalar(n.Args[3], to, limit) {
		return scope.Value{}
	}
	share, length := r.quadrature().Cube(1), g.Sub(to.Parts[0], from.Parts[0])
	at, site, locals := g.Add(from.Parts[0], g.Mul(length, share[0])), expr.Site{}, map[string]scope.Value{}
	switch symbol := r.scope.Find(name.Text); {
	case name.Kind != syntax.Name || symbol != nil && (symbol.Kind == scope.Unknown || symbol.Kind == scope.Axis && !symbol.Value.IsScalar()):
		return r.refuse(name, syntax.Brief(name.Source)+" cannot be the variable of an integral",
			"use a new name or a single axis, as in integral(u(t=s), s, 0, t)")
	case symbol != nil && symbol.Kind == scope.Axis:
		site[symbol.Value.Parts[0].Index] = at
	default:
		locals[name.Text] = scope.Scalar(at)
	}
	v, trace := r.scope.LowerTraced(n.Args[0], locals)
	if !r.lacksNormal(n, v) {
		return scope.Value{}
	}
	r.noteIntegrandAlong(integrand{tree: n, trace: trace, parts: v.Parts}, site, at, from.Parts[0], to.Parts[0])
	return r.folded(n, v, func(body *expr.Node) *expr.Node {
		mean := r.mean(n, r.quadrature().Mean, share, g.Move(site, body)[0])
		if whole := r.noteIntegralAlong(g.Mul(length, mean), site, from.Parts[0], to.Parts[0], body); n.Text != "average" {
			return whole
		}
		return mean
	})
}

// folded applies an integral to each component, and works out those that are plain numbers.
func (r *reader) folded(n *syntax.Node, v scope.Value, integrate func(*expr.Node) *expr.Node) (result scope.Value) {
	if !r.Sound(func() {
		result = r.mapped(n, v, func(part *expr.Node) *expr.Node { return r.quadrature().Fold(integrate(part)) })
	}) {
		return scope.Value{}
	}
	return result
}

// meanRule is one of the integrator's ways to take a mean.
type meanRule func(variables []*expr.Node, body *expr.Node) (*expr.Node, error)

func (r *reader) mean(n *syntax.Node, by meanRule, variables []*expr.Node, body *expr.Node) *expr.Node {
	r.scope.Afford(n, len(expr.Sorted([]*expr.Node{body}, nil)))
	switch mean, err := by(variables, body); err {
	case nil:
		return mean
	case quadrature.ErrNarrow:
		r.refuse(n, syntax.Brief(n.Source)+" holds a pulse that is too narrow to integrate",
			"widen it, keep it in one place, or take the value at its centre")
	default:
		r.refuse(n, syntax.Brief(n.Source)+" is too singular to integrate",
			"keep the integrand below the power -0.9 of the distance from where it is infinite; principal values are not taken")
	}
	return body
}

// overPlaces lowers an integral over some axes, within the domain or on a place.
func (r *reader) overPlaces(n, over, on *syntax.Node) scope.Value {
	v, trace := r.scope.LowerTraced(n.Args[0], nil)
	if !r.knowsDomain(n) || v.Failed() || on == nil && !r.lacksNormal(n, v) {
		return scope.Value{}
	}
	axes, places := r.integratedAxes(n, over, on != nil), []face{{}}
	if namesInterface(on) {
		places = r.interfaceFaces(on)
	} else if on != nil {
		places = r.singleSides(r.readPlace(on, r.boundaryWithout(nil)))
		if mentionsElsewhere(on) {
			return r.refuse(on, "elsewhere is a place for conditions only", "name the part of the boundary")
		}
	}
	if axes == nil || places == nil {
		return scope.Value{}
	}
	if i := slices.IndexFunc(axes, func(axis int) bool { return r.Axes[axis].IsUnbounded() }); i >= 0 {
		name := r.Axes[axes[i]].Name
		return r.refuse(n, "an integral over the unbounded axis "+name+" is not supported yet", "give it limits, as in integral(u, "+name+", -5, 5)")
	}
	if on == nil {
		in := integrand{tree: n, trace: trace, parts: v.Parts}
		for _, axis := range axes {
			in.ranges = append(in.ranges, r.extent(nil, axis))
		}
		r.integrands = append(r.integrands, in)
	}
	total := func(body, region *expr.Node) *expr.Node {
		var parts []*expr.Node
		body = r.g.If(region, body, r.g.Const(0))
		if namesInterface(on) && region.Is(1) {
			body = r.justBehind(places[0], body)
		}
		for _, f := range places {
			parts = append(parts, r.noteIntegral(r.integralOn(n, f, axes, body), f, axes, body))
		}
		return r.g.Sum(parts...)
	}
	return r.folded(n, v, func(body *expr.Node) *expr.Node {
		region, one := r.whereDefined(body), r.g.Const(1)
		if !region.Is(1) && r.isSliver(total(one, region), total(one, one)) {
			r.refuse(n, "the unknowns of "+syntax.Brief(n.Source)+" exist together nowhere in its place",
				"integrate each unknown on its own, within its own part")
		}
		if n.Text == "average" {
			return r.g.Div(total(body, region), total(one, region))
		}
		return total(body, region)
	})
}

// integratedAxes returns those that over names, and those of space if it names none or there is a place. It is nil after a mistake.
func (r *reader) integratedAxes(n, over *syntax.Node, onPlace bool) (axes []int) {
	names := []*syntax.Node{over}
	if over == nil {
		names = nil
	} else if over.Kind == syntax.List {
		names = over.Args
	}
	for _, name := range names {
		named := r.namedAxes(name)
		if named.Failed() {
			return nil
		}
		for _, axis := range named.Parts {
			axes = append(axes, axis.Index)
			if r.Axes[axis.Index].Values != nil {
				r.refuse(name, name.Text+" has a list of values, and no range to integrate over",
					fmt.Sprintf("add up its values, each as in u(%s=...)", name.Text))
				return nil
			}
		}
	}
	for axis, a := range r.Axes {
		if a.Role == Space && (over == nil || onPlace) {
			axes = append(axes, axis)
		}
	}
	slices.Sort(axes)
	axes = slices.Compact(axes)
	switch {
	case axes == nil:
		r.refuse(n, syntax.Brief(n.Source)+" is taken over space, and there is no space axis",
			fmt.Sprintf("name the axis, as in %s(u, over=%s)", n.Text, r.Axes[0].Name))
	case len(axes) > maxIntegratedAxes:
		r.refuse(n, fmt.Sprintf("an integral cannot be taken over more than %d axes", maxIntegratedAxes), "name fewer, as in over=[x1, x2]")
		return nil
	}
	return axes
}

// singleSides gives each side of a vector axis a face of its own.
func (r *reader) singleSides(faces []face) (single []face) {
	for _, f := range faces {
		for _, side := range f.Faces {
			own := f
			own.Faces, own.Bounds = nil, append(slices.Clone(f.Bounds), side)
			single = append(single, own)
		}
		if len(f.Faces) == 0 {
			single = append(single, f)
		}
	}
	return single
}

// integralOn returns the integral of body along those of the axes that a face leaves free.
func (r *reader) integralOn(n *syntax.Node, f face, axes []int, body *expr.Node) *expr.Node {
	g, zero := r.g, r.g.Const(0)
	if !r.scope.Afford(n, len(axes)) {
		return zero
	}
	if f.Patch == nil {
		body = r.withNormal(n, f.name, r.normal(f.Place), body)
	}
	if f.Test != nil {
		body = g.If(f.Test, body, zero)
	}
	box := map[int]Bound{}
	for _, axis := range axes {
		box[axis] = r.extent(nil, axis)
	}
	for _, b := range f.Bounds {
		if b.pinned() || hasKey(box, b.Axis) {
			box[b.Axis] = b
		} else {
			body = g.If(g.Mul(g.LessEqual(g.Const(b.Lo), g.Axis(b.Axis)), g.LessEqual(g.Axis(b.Axis), g.Const(b.Hi))), body, zero)
		}
	}
	return r.integralByPulses(n, region{patch: f.Patch}, box, body)
}

// integralByPulses gives what each narrow pulse adds to body a small box of its own. A single line is cut around it instead.
func (r *reader) integralByPulses(n *syntax.Node, of region, box map[int]Bound, body *expr.Node) *expr.Node {
	ranges, isShaped := quadrature.Ranges{}, of.patch != nil || r.cutsShape(box)
	for axis, b := range box {
		if !b.pinned() {
			ranges[axis] = [2]float64{b.Lo, b.Hi}
		}
	}
	var parts []*expr.Node
	for (isShaped || len(ranges) > 1) && r.scope.Afford(n, len(expr.Sorted([]*expr.Node{body}, nil))) {
		part, rest := r.quadrature().Isolate(body, ranges)
		if rest == nil {
			break
		}
		if small := maps.Clone(box); part != nil {
			for axis, ends := range part {
				small[axis] = Bound{axis, ends[0], ends[1]}
			}
			parts = append(parts, r.integralByPulses(n, region{patch: of.patch, near: true}, small, r.g.Sub(body, rest)))
		}
		body = rest
	}
	if isShaped {
		return r.g.Sum(append(parts, r.integralOnShape(n, of, box, body))...)
	}
	return r.g.Sum(append(parts, r.integralOverBox(n, r.quadrature().Mean, box, body))...)
}

// withNormal fills in that of a place, which may have none.
func (r *reader) withNormal(n *syntax.Node, place string, normal map[int]*expr.Node, body *expr.Node) *expr.Node {
	return r.substituteIn(body, expr.Input, func(leaf *expr.Node) *expr.Node {
		switch {
		case scope.IsImaginaryUnit(leaf):
			return leaf
		case normal == nil:
			r.refuse(n, place+" has no normal, as it does not lie on exactly one side of the boundary",
				"write the derivative along an axis, such as u_x")
		case normal[leaf.Index] != nil:
			return normal[leaf.Index]
		}
		return r.g.Const(0)
	})
}
