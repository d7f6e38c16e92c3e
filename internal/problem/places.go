package problem

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

// maxFaces bounds the loss terms that one place makes.
const maxFaces = 1000

var placeWords = []string{"boundary", "elsewhere", "domain"}

// readPlaces returns the faces of each entry's key. What elsewhere means depends on the others, so it comes last.
func (r *reader) readPlaces(entries []document.Entry) [][]face {
	faces, trees := make([][]face, len(entries)), make([]*syntax.Node, len(entries))
	var named []Place
	var last []int
	sound := r.Sound(func() {
		for i, e := range entries {
			if isBetween(e.Key) {
				continue
			}
			if trees[i] = r.Parse(e.Key); trees[i] != nil && mentionsElsewhere(trees[i]) {
				last = append(last, i)
			} else if trees[i] != nil {
				faces[i] = r.readPlace(trees[i], nil)
				for _, f := range faces[i] {
					named = append(named, f.Place)
				}
			}
		}
	})
	if sound && len(last) > 0 {
		rest := r.boundaryWithout(named)
		for _, i := range last {
			faces[i] = r.readPlace(trees[i], rest)
		}
	}
	return faces
}

func mentionsElsewhere(tree *syntax.Node) bool {
	return tree.Kind == syntax.Name && tree.Text == "elsewhere" || slices.ContainsFunc(tree.Args, mentionsElsewhere)
}

func (r *reader) readPlace(tree *syntax.Node, elsewhere []clause) []face {
	var clauses []clause
	if !r.Sound(func() { clauses = r.clauses(tree, elsewhere) }) || !r.soundDomain {
		return nil
	}
	var faces []face
	for i, c := range clauses {
		// Of two clauses that are the same, the first stays.
		repeats := slices.ContainsFunc(clauses[:i], c.within) ||
			slices.ContainsFunc(clauses[i+1:], func(later clause) bool { return c.within(later) && !later.within(c) })
		if repeats {
			continue
		}
		const fairShare = 0.005
		for _, c := range r.onPatches(c) {
			switch f, share := r.face(c, tree.Source); {
			case share >= fairShare:
				faces = append(faces, f)
			case share > 0:
				r.FailIn(tree.Start, "too few random points fall in "+syntax.Brief(f.name),
					"narrow the place with ranges too, as in: and 0.4 < x < 0.6")
				return nil
			}
		}
	}
	if len(faces) == 0 {
		remedy := "the domain is " + r.describeDomain()
		if mentionsElsewhere(tree) {
			remedy = "the other places cover the whole boundary, so remove this one"
		} else if r.shapes[tree.Source] != nil {
			remedy = "no part of the domain's boundary lies on that shape; subtract it from the domain, or write between " + tree.Source + " and another shape"
		} else if len(r.boundaryWithout(nil)) == 0 && strings.Contains(tree.Source, "boundary") {
			remedy = "only a space axis that is not periodic has a boundary; name an end of time as t = 0"
		}
		r.FailIn(tree.Start, "the place "+syntax.Brief(tree.Source)+" holds no point", remedy)
	}
	return faces
}

func (r *reader) describeDomain() string {
	var ranges []string
	for _, a := range r.Axes {
		ranges = append(ranges, fmt.Sprintf("%s in [%s, %s]", a.Name, format(a.Lo), format(a.Hi)))
	}
	return r.describeShape() + words.List(ranges)
}

// clauses writes a place as a union.
func (r *reader) clauses(tree *syntax.Node, elsewhere []clause) (union []clause) {
	switch {
	case tree.Kind == syntax.Name:
		union = r.namedClauses(tree, elsewhere)
	case tree.Is("or"):
		union = slices.Concat(r.clauses(tree.Args[0], elsewhere), r.clauses(tree.Args[1], elsewhere))
	case tree.Is("and"):
		left, right := r.clauses(tree.Args[0], elsewhere), r.clauses(tree.Args[1], elsewhere)
		for _, a := range left {
			for _, b := range right {
				if len(union) <= maxFaces && r.scope.Afford(tree, a.size()+b.size()) {
					union = append(union, a.and(b)...)
				}
			}
		}
	case tree.Is("="):
		union = r.pinClause(tree)
	case tree.Kind == syntax.Relation || tree.Is("not"):
		union = r.testClause(tree)
	default:
		r.FailIn(tree.Start, syntax.Brief(tree.Source)+" is not a place", "write one like t = 0, x = 0 or x = 1, or boundary")
	}
	if len(union) > maxFaces {
		r.FailIn(tree.Start, fmt.Sprintf("the place has more than %d faces", maxFaces),
			"use a vector axis for many dimensions, and fewer alternatives")
		return nil
	}
	return union
}

func (r *reader) namedClauses(tree *syntax.Node, elsewhere []clause) []clause {
	switch tree.Text {
	case "domain":
		return []clause{{}}
	case "boundary":
		return r.boundaryWithout(nil)
	case "elsewhere":
		return elsewhere
	}
	shapes := slices.Concat(r.scope.Names(scope.Shape), r.meshGroups())
	if slices.Contains(shapes, tree.Text) {
		return r.boundaryOn(tree)
	}
	remedy := "write one like t = 0, x = 0 or x = 1, boundary, elsewhere or domain"
	if near := words.Nearest(tree.Text, slices.Concat(placeWords, shapes)); near != "" {
		remedy = "did you mean " + near + "?"
	}
	r.FailSilently()
	if r.soundDomain || r.shaped == nil { // a file that could not be read may have named it
		r.FailIn(tree.Start, "unknown place "+syntax.Brief(tree.Text), remedy)
	}
	return nil
}

// placeValue lowers a part of a place, with annealed constants at their final value.
func (r *reader) placeValue(tree *syntax.Node) scope.Value {
	v, _ := r.lower(tree, nil)
	if !r.free(tree, v, "a place", expr.Field, expr.Input) {
		return scope.Value{}
	}
	return scope.Value{Shape: v.Shape, Parts: r.final(v.Parts...)}
}

func (r *reader) pinClause(tree *syntax.Node) []clause {
	axes, values := r.placeValue(tree.Args[0]), r.placeValue(tree.Args[1])
	if !axes.Uses(expr.Axis) {
		axes, values = values, axes
	}
	if axes.IsScalar() && values.IsScalar() && axes.Uses(expr.Axis) && (axes.Parts[0].Kind != expr.Axis || values.Uses(expr.Axis)) {
		return r.curvedClauses(tree, r.g.Sub(axes.Parts[0], values.Parts[0]))
	}
	if pins := r.pins(tree, axes, values); pins != nil {
		return []clause{r.pinsAsClause(pins)}
	}
	return nil
}

// pins returns the coordinate of each of the axes, or nil after a mistake. One that is close to an end is that end.
func (r *reader) pins(tree *syntax.Node, axes, values scope.Value) map[int]float64 {
	pins := map[int]float64{}
	sound := r.Sound(func() {
		reported := false
		v := r.scope.Each(tree, []scope.Value{axes, values}, func(a []*expr.Node) *expr.Node {
			if !reported {
				reported = !r.pin(tree, pins, a[0], a[1])
			}
			return a[0]
		})
		if v.Failed() {
			r.FailSilently()
		}
	})
	if !sound {
		return nil
	}
	return pins
}

func (r *reader) pin(tree *syntax.Node, pins map[int]float64, axis, value *expr.Node) bool {
	if axis.Kind != expr.Axis || value.Kind != expr.Const {
		r.FailIn(tree.Start, syntax.Brief(tree.Source)+" is not a place",
			"set axes equal to numbers, or write one equation of the axes such as x + y = 1")
		return false
	}
	a := r.Axes[axis.Index]
	at, inside := a.snap(value.Value, 0)
	if !inside && r.soundDomain {
		remedy := fmt.Sprintf("%s runs from %s to %s", a.Name, format(a.Lo), format(a.Hi))
		if a.Values != nil {
			remedy = "its nearest value is " + a.Values.Label(a.Values.Nearest(at))
		}
		r.FailIn(tree.Start, fmt.Sprintf("the place %s = %s holds no point", a.Name, format(value.Value)), remedy)
		return false
	}
	pins[axis.Index] = a.snapToEnd(at)
	return true
}

func (r *reader) testClause(tree *syntax.Node) []clause {
	tests := r.placeValue(tree).Parts
	for _, test := range tests {
		if b, ok := asBound(test); ok && r.soundDomain && test.Calls("<") && r.Axes[b.Axis].Role == Time && b.Hi <= r.Axes[b.Axis].Lo {
			r.FailIn(tree.Start, "a history holds throughout space, so its place names time alone", "write it as t < "+format(r.Axes[b.Axis].Lo))
		}
	}
	return []clause{{tests: tests}}
}
