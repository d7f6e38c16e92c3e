package problem

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
)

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

// switches returns the comparisons and signs in a formula that vary in space, and depend on nothing but space and parameters.
func (r *reader) switches(formula *expr.Node) (found []*expr.Node) {
	for _, n := range expr.Sorted([]*expr.Node{formula}, nil) {
		if n.Calls("abs") {
			n = r.g.Call("sign", n.Args[0])
		}
		if !n.Calls("<", "<=", "sign") || n.Uses(expr.Field, expr.Slot, expr.Input) || n.IsNonlocal() || slices.Contains(found, n) {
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
	note := func(at float64) {
		a := r.Axes[axes[0].Index]
		if slope := r.g.Derivative(level, axes[0].Index); slope.Kind == expr.Const {
			at = -r.pinned(map[int]float64{axes[0].Index: 0}, level)[0].Value / slope.Value
		}
		if !slices.ContainsFunc(slices.Concat(planes, []float64{a.Lo, a.Hi}), func(other float64) bool { return math.Abs(other-at) <= a.closeness(at) }) {
			planes = append(planes, at)
		}
	}
	// The search meets the thinnest of layers, and the scan misses none of many.
	for c := range r.crossings(flipping, area{}, searches) {
		if len(axes) > 1 {
			test := r.g.Less(r.g.Const(0), level)
			surfaces, ok := r.surfacesOf(r.bodyWhere(test))
			return []cut{{test, surfaces}}, ok && surfaces != nil
		}
		note(c.rounded().value(axes[0]))
	}
	if len(axes) == 1 {
		r.scan(flipping, axes[0], note)
	}
	if len(planes) > maxMaterials {
		return nil, false
	}
	slices.Sort(planes)
	for _, at := range planes {
		cuts = append(cuts, cut{r.g.Less(axes[0], r.g.Const(at)), r.plane(axes[0].Index, at)})
	}
	return cuts, !r.exhausted()
}

// scan visits the coordinates at which a switch of one axis flips, unless two are very close.
func (r *reader) scan(flipping, axis *expr.Node, visit func(at float64)) {
	const steps = 4001
	a, p := r.Axes[axis.Index], r.probe(flipping)
	c := &crossing{spot: r.spot(area{}), leaves: []*expr.Node{axis}, from: []float64{a.Lo}, to: []float64{a.Lo}}
	for step := 1.0; step <= steps && !r.exhausted(); step++ {
		c.from[0], c.to[0], c.flip = c.to[0], a.Lo+(a.Hi-a.Lo)*step/steps, 0
		if start := c.at(0).eval(p)[0]; start != c.at(1).eval(p)[0] {
			c.bisect(p, start)
			visit(c.at(0).value(axis))
		}
	}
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
