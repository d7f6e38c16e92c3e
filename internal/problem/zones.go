package problem

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// zone is a part of the domain that the file names after in or between: a shape, or a test such as x < 0.4.
type zone struct {
	name string
	// inside is 1 in the zone and on its edge, and 0 elsewhere.
	inside *expr.Node
	cuts   []cut
}

// cut is a test that divides the domain, with the surfaces inside the domain on which it flips.
type cut struct {
	test     *expr.Node
	surfaces []surface
}

// surface is a face with its normal, and with pairs of points that lie just behind it and just ahead.
type surface struct {
	face
	normal map[int]*expr.Node
	// seam, unless it is -1, is the periodic axis at whose upper end the surface lies. Ahead of it is the lower end.
	seam  int
	pairs [][2][]float64
	// earlierCuts counts those that come before its own.
	earlierCuts int
}

// afterWord parses what follows the first word of a key, such as in or between. It is nil for another key, and after a mistake.
func (r *reader) afterWord(key *item, word string) *syntax.Node {
	if !strings.HasPrefix(key.text, word+" ") {
		return nil
	}
	rest := *key
	rest.text, rest.at.Column = key.text[len(word):], key.at.Column+len(word)
	return r.parse(&rest)
}

// zone returns the one that a tree names, or nil after a mistake.
func (r *reader) zone(tree *syntax.Node) *zone {
	if tree == nil || !r.soundDomain {
		return nil
	}
	z := &zone{name: syntax.Brief(strings.Join(strings.Fields(tree.Source), " "))}
	if i := slices.IndexFunc(r.zones, func(old *zone) bool { return old.name == tree.Source }); i >= 0 {
		return r.zones[i]
	}
	read := r.readShapeZone
	if tree.Kind == syntax.Relation || tree.Is("and") || tree.Is("or") || tree.Is("not") {
		read = r.readTestZone
	}
	if !r.sound(func() { read(z, tree) }) {
		return nil
	}
	if slices.ContainsFunc(expr.Leaves(expr.Axis, z.inside), func(axis *expr.Node) bool { return r.Axes[axis.Index].Role == Time }) {
		r.unsupported(r.locate(tree.Start), "a material that moves", "change to coordinates in which it is at rest")
		return nil
	}
	if z.inside = r.closed(z); r.isShape(tree) {
		z.cuts[0].test = z.inside
	}
	r.zones = append(r.zones, z)
	return z
}

func (r *reader) readShapeZone(z *zone, tree *syntax.Node) {
	body := r.bodyOf(tree)
	if body == nil {
		return
	}
	z.inside = body.Indicator(r.g)
	surfaces, ok := r.surfacesOf(body)
	if z.inside == nil || !ok {
		r.unsupported(r.locate(tree.Start), "a material whose shape holds a curve, a file or a polygon of many sides", "build it from boxes, disks, balls, cylinders, small polygons and where")
	}
	z.cuts = []cut{{z.inside, surfaces}}
}

func (r *reader) readTestZone(z *zone, tree *syntax.Node) {
	v := r.placeValue(tree)
	if v.Failed() {
		return
	}
	z.inside = r.g.Product(v.Parts...)
	for _, test := range r.switches(z.inside) {
		cuts, ok := r.cutsOf(test)
		if z.cuts = append(z.cuts, cuts...); !ok {
			r.failIn(tree.Start, "the edge of "+z.name+" cannot be followed", "name a shape; a curved edge needs 2 or 3 space axes, and parts larger than a hundredth of the domain")
		}
	}
}

// switches returns the comparisons and signs in a formula that vary in space, and depend on nothing but space and parameters.
func (r *reader) switches(formula *expr.Node) (found []*expr.Node) {
	for _, n := range expr.Sorted([]*expr.Node{formula}, nil) {
		if scope.Calls(n, "abs") {
			n = r.g.Call("sign", n.Args[0])
		}
		if !scope.Calls(n, "<", "<=", "sign") || n.Uses(expr.Field, expr.Slot, expr.Input) || n.IsNonlocal() || slices.Contains(found, n) {
			continue
		}
		has := func(role Role) bool {
			return slices.ContainsFunc(expr.Leaves(expr.Axis, n), func(axis *expr.Node) bool { return r.Axes[axis.Index].Role == role })
		}
		if has(Space) && !has(Time) {
			found = append(found, n)
		}
	}
	return found
}

// levelOf returns a formula that is positive where a switch holds.
func (r *reader) levelOf(flipping *expr.Node) *expr.Node {
	if len(flipping.Args) == 1 {
		return flipping.Args[0]
	}
	return r.g.Sub(flipping.Args[1], flipping.Args[0])
}

// cutsOf finds where a switch flips, and reports whether it could. A switch of one axis makes a cut at each plane.
func (r *reader) cutsOf(flipping *expr.Node) (cuts []cut, ok bool) {
	const searches = 48
	level, axes := r.levelOf(flipping), expr.Leaves(expr.Axis, flipping)
	var planes []float64
	for c := range r.crossings(flipping, area{}, searches) {
		if len(axes) > 1 {
			test := r.g.Less(r.g.Const(0), level)
			surfaces, ok := r.surfacesOf(r.bodyWhere(test))
			return []cut{{test, surfaces}}, ok && surfaces != nil
		}
		a, at := r.Axes[axes[0].Index], c.rounded().value(axes[0])
		if slope := r.g.Derivative(level, axes[0].Index); slope.Kind == expr.Const {
			at = -r.pinned(map[int]float64{axes[0].Index: 0}, level)[0].Value / slope.Value
		}
		if !slices.ContainsFunc(slices.Concat(planes, []float64{a.Lo, a.Hi}), func(other float64) bool { return math.Abs(other-at) <= a.closeness(at) }) {
			planes = append(planes, at)
		}
	}
	slices.Sort(planes)
	for _, at := range planes {
		cuts = append(cuts, cut{r.g.Less(axes[0], r.g.Const(at)), r.plane(axes[0].Index, at)})
	}
	return cuts, !r.exhausted()
}

// plane returns the surfaces within the domain on which an axis has a value.
func (r *reader) plane(axis int, at float64) []surface {
	space := r.spaceAxes()
	if len(space) > 3 || len(space) == 1 {
		f, _ := r.face(clause{pins: map[int]float64{axis: at}}, "")
		return []surface{r.surface(f, map[int]*expr.Node{axis: r.g.Const(1)}, -1)}
	}
	lo, hi := r.boundingCorners()
	hi[slices.Index(space, axis)] = r.g.Const(at)
	box, _ := geometry.Box(lo, hi)
	body, _ := geometry.NewBody(box, frameOf(r.Axes, space))
	surfaces, _ := r.surfacesOf(body)
	return surfaces
}

// surfacesOf returns the parts of a body's boundary within the domain, and reports whether all have formulas for their normals.
func (r *reader) surfacesOf(body *geometry.Body) (surfaces []surface, ok bool) {
	for _, p := range r.innerPatches(body) {
		c, normal := r.withPatch(clause{}, p), r.patchNormal(p)
		if normal[body.Frame().Space[0]].Uses(expr.Input) {
			return nil, false
		}
		if p.Dim() == 0 && len(c.pins) > 0 {
			c.patch = nil
		}
		f, _ := r.face(c, "")
		surfaces = append(surfaces, r.surface(f, normal, -1))
	}
	return surfaces, true
}

// seams returns the upper ends of the periodic space axes.
func (r *reader) seams() (surfaces []surface) {
	for _, axis := range r.spaceAxes() {
		if a := r.Axes[axis]; a.Periodic {
			f, _ := r.face(clause{pins: map[int]float64{axis: a.Hi}}, "")
			surfaces = append(surfaces, r.surface(f, map[int]*expr.Node{axis: r.g.Const(1)}, axis))
		}
	}
	return surfaces
}

// surface samples both sides of a face.
func (r *reader) surface(f face, normal map[int]*expr.Node, seam int) surface {
	s, a := surface{face: f, normal: normal, seam: seam}, r.area(f.Place)
	samples := 512
	if len(r.Axes) == 1 {
		samples = 1
	}
	var sides [2]*expr.Tape
	for side := range sides {
		coordinates := make([]*expr.Node, len(r.Axes))
		for axis := range coordinates {
			coordinates[axis] = r.beside(s, side, r.g.Axis(axis))
		}
		sides[side] = expr.NewTape(coordinates...)
	}
	for range samples {
		spot := r.draw(a)
		if spot == nil || r.exhausted() {
			break
		}
		point := spot.point()
		s.pairs = append(s.pairs, [2][]float64{slices.Clone(sides[0].At(point, nil)), slices.Clone(sides[1].At(point, nil))})
	}
	return s
}

// beside returns a formula just behind a surface, which is side 0, or just ahead of it.
func (r *reader) beside(s surface, side int, formula *expr.Node) *expr.Node {
	pins := s.pins()
	if s.seam >= 0 && side == 1 {
		pins[s.seam] = r.Axes[s.seam].Lo
	}
	return r.pinned(pins, r.nudged(formula, s.normal, float64(2*side-1)))[0]
}

// closed returns a zone's test with the ties of its comparisons broken. A point on the
// domain's boundary counts as the domain just within does, and one on the zone's own edge is in it.
func (r *reader) closed(z *zone) *expr.Node {
	// Each pair of points straddles a surface, and the first is the side that decides.
	var pairs [][2][]float64
	for _, c := range r.boundaryWithout(nil) {
		if f, _ := r.face(c, ""); c.sides == nil && r.normal(f.Place) != nil {
			pairs = append(pairs, r.surface(f, r.normal(f.Place), -1).pairs...)
		}
	}
	for _, s := range r.seams() {
		for _, pair := range s.pairs {
			for _, inner := range pair {
				outer := slices.Clone(inner)
				outer[s.seam] = 2*r.Axes[s.seam].snapToEnd(inner[s.seam]) - inner[s.seam]
				pairs = append(pairs, [2][]float64{inner, outer})
			}
		}
	}
	holds := holder(z.inside)
	for _, c := range z.cuts {
		for _, s := range c.surfaces {
			for _, pair := range s.pairs {
				if holds(pair[1]) {
					pair[0], pair[1] = pair[1], pair[0]
				}
				if holds(pair[0]) && !holds(pair[1]) {
					pairs = append(pairs, pair)
				}
			}
		}
	}
	var bias func(n *expr.Node) *expr.Node
	bias = func(n *expr.Node) *expr.Node {
		if !scope.Calls(n, "<", "<=") {
			return nil
		}
		args := r.g.Rewrite(n.Args, bias)
		return r.g.Like(n, args[0], r.g.Add(args[1], r.g.Const(tieBreak(r.levelOf(n), pairs))))
	}
	return r.g.Rewrite([]*expr.Node{z.inside}, bias)[0]
}

// tieBreak returns what to add to a level so that, midway between the points of a pair, it mostly has its sign at the first.
func tieBreak(level *expr.Node, pairs [][2][]float64) float64 {
	const share, tied = 0.01, 0.01
	tape, votes, least := expr.NewTape(level), 0, math.Inf(1)
	for _, pair := range pairs {
		first := tape.At(pair[0], nil)[0]
		if second := tape.At(pair[1], nil)[0]; math.Abs(first+second) < tied*math.Abs(first) {
			votes, least = votes+cmp.Compare(first, 0), min(least, math.Abs(first))
		}
	}
	if votes == 0 {
		return 0
	}
	return math.Copysign(share*least, float64(votes))
}

// holder returns a function that tells whether a test of the axes holds at a point.
func holder(test *expr.Node) func(point []float64) bool {
	tape := expr.NewTape(test)
	return func(point []float64) bool { return tape.At(point, nil)[0] != 0 }
}

// zonedStatements returns those of an entry of equations. Under a name such as in solid it may hold several, with or without names.
func (r *reader) zonedStatements(e entry) (found []statement) {
	if !strings.HasPrefix(e.key.text, "in ") {
		return r.statements(e.key.text, e.value)
	}
	z := r.zone(r.afterWord(e.key, "in"))
	if z == nil {
		r.failures++
		return nil
	}
	for _, member := range e.value.members() {
		for _, named := range member.entries {
			found = append(found, r.statements(named.key.text, named.value)...)
		}
		if len(member.entries) == 0 {
			found = append(found, r.statements("", member)...)
		}
	}
	for i := range found {
		found[i].zone = z
	}
	return found
}
