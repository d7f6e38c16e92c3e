package problem

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// regionOfIntegrand returns the test for where all the unknowns of an integrand exist, which is 1 if that is everywhere.
func (r *reader) regionOfIntegrand(parts []*expr.Node) *expr.Node {
	var tests []*expr.Node
	for _, part := range parts {
		for _, state := range expr.States(part) {
			if z := r.zone(r.zoneTrees[state.Index]); z != nil && state.Kind == expr.Field && !slices.Contains(tests, z.inside) {
				tests = append(tests, z.inside)
			}
		}
	}
	return r.g.Product(tests...)
}

// namesInterface reports whether the place of an integral is between(a, b).
func namesInterface(on *syntax.Node) bool {
	return on != nil && on.Kind == syntax.Call && on.Text == "between"
}

// interfaceFaces returns those of the first shape that have the second beyond them. Their normals leave the first.
func (r *reader) interfaceFaces(on *syntax.Node) (faces []face) {
	if len(on.Args) != 2 {
		r.failIn(on.Start, "between needs two shapes", "write it like on=between(solid, fluid)")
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
		r.failIn(on.Start, "the place "+syntax.Brief(on.Source)+" holds no point", "check that the two shapes touch within the domain")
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
