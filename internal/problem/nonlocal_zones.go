package problem

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// whereDefined returns the test for where all the unknowns that a formula takes exist, which is 1 if that is everywhere.
// Those in a branch count only where it is taken, and those at other places not at all.
func (r *reader) whereDefined(formula *expr.Node) *expr.Node {
	regions := map[*expr.Node]*expr.Node{}
	isPlain := func(n *expr.Node) bool { return len(r.zoneTrees) == 0 || !n.Uses(expr.Field) || n.Kind == expr.Moved }
	for _, n := range expr.Sorted([]*expr.Node{formula}, isPlain) {
		var tests []*expr.Node
		switch {
		case isPlain(n):
		case n.Kind == expr.Field:
			if z := r.zone(r.zoneTrees[n.Index]); z != nil {
				tests = append(tests, z.inside)
			}
		case n.Calls("if") && !n.Args[0].Uses(expr.Field, expr.Variable):
			tests = append(tests, r.g.If(n.Args[0], regions[n.Args[1]], regions[n.Args[2]]))
		default:
			for _, arg := range n.Args {
				if !slices.Contains(tests, regions[arg]) {
					tests = append(tests, regions[arg])
				}
			}
		}
		regions[n] = r.g.Product(tests...)
	}
	return regions[formula]
}

// isSliver reports whether a measure is known to be next to none of a whole, as is the overlap of parts that only touch.
func (r *reader) isSliver(measure, whole *expr.Node) bool {
	const share = 1e-7
	measure, whole = r.quadrature().Fold(measure), r.quadrature().Fold(whole)
	return measure.Is(0) || measure.Kind == expr.Const && whole.Kind == expr.Const && measure.Value < share*whole.Value
}

// namesInterface reports whether the place of an integral is between(a, b).
func namesInterface(on *syntax.Node) bool {
	return on != nil && on.Kind == syntax.Call && on.Text == "between"
}

// interfaceFaces returns those of the first shape that have the second beyond them. Their normals leave the first.
func (r *reader) interfaceFaces(on *syntax.Node) (faces []face) {
	if len(on.Args) != 2 {
		r.FailIn(on.Start, "between needs two shapes", "write it like on=between(solid, fluid)")
		return nil
	}
	first, second := r.bodyOf(on.Args[0]), r.bodyOf(on.Args[1])
	if first == nil || second == nil {
		return nil
	}
	for _, p := range r.innerPatches(first) {
		if p = p.Beside(second, func(_, ahead bool) bool { return ahead }); p != nil {
			faces = append(faces, face{Place{Patch: p}, on.Source})
		}
	}
	if faces == nil {
		r.FailIn(on.Start, "the place "+syntax.Brief(on.Source)+" holds no point", "check that the two shapes touch within the domain")
	}
	return faces
}

// justBehind returns an integrand a little way against the normal of an interface, so that what has two sides is taken in the first.
func (r *reader) justBehind(f face, body *expr.Node) *expr.Node {
	site := expr.Site{}
	for _, axis := range f.Patch.Body().Frame().Space {
		site[axis] = r.g.Sub(r.g.Axis(axis), r.g.Scale(r.nudgeLength(), r.g.Input(axis)))
	}
	return r.g.Move(site, body)[0]
}
