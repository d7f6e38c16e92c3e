package problem

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

const maxDimensions = 10_000

// axisEntry is an axis as the file declares it, before constants can be evaluated.
type axisEntry struct {
	document.Entry
	symbol *scope.Symbol
	role   Role
	document.Options
	// names are those that its values have, if any.
	names []string
	// values reads those of an axis that the file implies.
	values func() *Discrete
}

func (r *reader) declareAxes() (axes []axisEntry, sound bool) {
	declare := func(e document.Entry, role Role, keys document.Section) {
		a := axisEntry{e, &scope.Symbol{Name: e.Key.Text, Kind: scope.Axis}, role,
			document.Options{Given: map[string]document.Entry{"range": e}}, nil, nil}
		if e.Value.Is(document.Mapping) {
			a.Options = r.Options(e.Value, keys)
		}
		if r.declare(e.Key, a.symbol) {
			axes = append(axes, a)
		}
	}
	sound = r.Sound(func() {
		for _, e := range r.takeShapedEntry(r.Entries(r.Require(r.file, "domain", "{x: [0, 1]}"), "x: [0, 1]")) {
			switch name := e.Key.Text; {
			case name == "t":
				declare(e, Time, axisKeys)
			default:
				if (strings.EqualFold(syntax.Plain(name), "t") || strings.EqualFold(name, "time")) && r.file.Get("domain").Find("t") < 0 {
					r.Warn(e.Key.At, "the axis "+name+" counts as space", "name it t if it is time")
				}
				declare(e, Space, axisKeys)
			}
		}
		for _, e := range r.Entries(r.file.Get("parameters"), "nu: [0.01, 1]") {
			declare(e, Parameter, parameterKeys)
		}
	})
	return axes, sound
}

// readAxes numbers the axes first, since a range may use a constant that mentions a parameter.
func (r *reader) readAxes(entries []axisEntry) {
	dims := make([]int, len(entries))
	for i, a := range entries {
		if dims[i] = r.count(a.Get("dim"), "dim", maxDimensions); dims[i] > 0 && a.role == Time {
			r.Fail(a.Given["dim"].Key.At, "time cannot be a vector", "remove dim, or rename the axis")
			dims[i] = 0
		}
	}
	var space []*expr.Node
	for i, a := range entries {
		// A vector axis of the full size leaves room for time and parameters.
		if count := max(dims[i], 1); a.role == Space && len(space)+count > maxDimensions || len(r.Axes)+count > 2*maxDimensions {
			r.Fail(a.Key.At, fmt.Sprintf("the domain has more than %d dimensions", maxDimensions), "use fewer")
			entries = entries[:i]
			break
		}
		if a.Get("dim") == nil || dims[i] > 0 {
			a.symbol.Value = r.addAxes(a, dims[i])
		}
		if a.role == Space {
			space = append(space, a.symbol.Value.Parts...)
		}
	}
	if len(space) == 0 && r.HasFailed() {
		space = append(space, r.g.Axis(len(r.Axes))) // keeps grad and its kin from echoing a mistake in the domain
		r.Axes = append(r.Axes, Axis{Name: "space", Role: Space, Hi: 1})
	}
	r.scope.SetSpace(space)
	for _, a := range entries {
		r.readExtent(a)
	}
	r.readShapedDomain()
}

// readExtent gives an axis its values or its range, unless the domain's shape does.
func (r *reader) readExtent(a axisEntry) {
	switch {
	case r.shaped.spans(a.Key.Text):
	case a.Get("values") != nil || a.values != nil:
		values := r.readValues(a)
		for _, part := range a.symbol.Value.Parts {
			axis := &r.Axes[part.Index]
			axis.Values = values
			axis.Lo, axis.Hi = values.span()
		}
	case r.readUnbounded(a):
	default:
		periodic, log := r.Flag(a.Get("periodic")), r.Flag(a.Get("log"))
		lo, hi := r.readRange(r.Require(a.Options, "range", "[0, 1]"), log)
		for _, part := range a.symbol.Value.Parts {
			axis := &r.Axes[part.Index]
			axis.Lo, axis.Hi, axis.Periodic, axis.Log = lo, hi, periodic, log
		}
	}
}

// addAxes appends a scalar axis, or the dim components of a vector axis.
func (r *reader) addAxes(a axisEntry, dim int) scope.Value {
	add := func(axis Axis) *expr.Node {
		r.Axes = append(r.Axes, axis)
		return r.g.Axis(len(r.Axes) - 1)
	}
	name := a.Key.Text
	if dim == 0 {
		return scope.Scalar(add(Axis{Name: name, Role: a.role}))
	}
	parts := make([]*expr.Node, dim)
	for i := range parts {
		component := name + strconv.Itoa(i+1)
		parts[i] = add(Axis{Name: component, Vector: name, Role: a.role})
		if at, taken := r.declaredAt[component]; taken {
			r.Fail(at, fmt.Sprintf("%s also names a component of the vector axis %s", component, name), "rename it")
		} else {
			r.declaredAt[component] = a.Key.At
			r.scope.Declare(&scope.Symbol{Name: component, Kind: scope.Axis, Value: scope.Scalar(parts[i])})
		}
	}
	return scope.Vector(parts)
}

// readRange returns the ends of an axis, or harmless ones after a mistake.
func (r *reader) readRange(it *document.Item, log bool) (lo, hi float64) {
	v := r.literal(r.Parse(it), "a range")
	if v.Failed() {
		return 1, 2
	}
	if !slices.Equal(v.Shape, []int{2}) {
		r.Fail(it.At, "a range is two numbers, and this is "+v.Describe(), "write [low, high], with a point in decimals")
		return 1, 2
	}
	lo, hi = v.Parts[0].Value, v.Parts[1].Value
	switch {
	case lo == hi:
		r.Fail(it.At, "both ends of the range are "+format(lo), "widen it, or make a fixed value a constant")
	case lo > hi:
		r.Fail(it.At, "the ends of the range are reversed", fmt.Sprintf("write [%s, %s]", format(hi), format(lo)))
	case !num.Finite(hi - lo):
		r.Fail(it.At, "the length of the range overflows", "use larger units")
	case log && lo <= 0:
		r.Fail(it.At, "a range with log: true cannot start at "+format(lo), "start it above 0")
	default:
		return lo, hi
	}
	return 1, 2
}
