package problem

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

// BodyOf returns the shape that confines some of the axes, or nil if the domain is a box.
func BodyOf(axes []Axis) *geometry.Body {
	for i := range axes {
		if axes[i].body != nil {
			return axes[i].body
		}
	}
	return nil
}

// InShape reports whether a point lies in the domain's shape, if it has one, or within a millionth of its extent.
func InShape(axes []Axis, point []float64) bool {
	body := BodyOf(axes)
	return body == nil || body.Contains(point, shapeReach*body.Bounds().Size())
}

// shapeReach is the share of a shape's extent by which a point may lie outside it.
const shapeReach = 1e-6

// InShapeFormula is InShape as a formula, which is 1 or 0.
func InShapeFormula(g *expr.Graph, axes []Axis) *expr.Node {
	if body := BodyOf(axes); body != nil {
		return body.Membership(g, shapeReach*body.Bounds().Size())
	}
	return g.Const(1)
}

// Confine makes a shape the domain of the axes that name one, and its bounds their ranges.
func Confine(axes []Axis, shape *geometry.Shape) error {
	space := axesWhere(axes, func(a Axis) bool { return a.Shape != "" })
	body, err := geometry.NewBody(shape, frameOf(axes, space))
	if err != nil {
		return err
	}
	for k, axis := range space {
		axes[axis].body, axes[axis].Lo, axes[axis].Hi = body, body.Bounds().Lo[k], body.Bounds().Hi[k]
	}
	return nil
}

func (r *reader) spaceAxes() []int {
	return axesWhere(r.Axes, func(a Axis) bool { return a.Role == Space })
}

func frameOf(axes []Axis, space []int) geometry.Frame {
	frame := geometry.Frame{Space: space}
	for _, a := range axes {
		frame.Names, frame.Lo, frame.Hi = append(frame.Names, a.Name), append(frame.Lo, a.Lo), append(frame.Hi, a.Hi)
	}
	return frame
}

// bodyOf prepares a shape within the axes of the domain's own, or else within all of space. It returns nil after a mistake.
func (r *reader) bodyOf(tree *syntax.Node) *geometry.Body {
	shape, domain := r.shape(tree), BodyOf(r.Axes)
	switch {
	case shape == nil || !r.soundDomain:
		r.FailSilently()
		return nil
	case domain != nil && shape == domain.Shape:
		return domain
	case r.bodies[shape] != nil:
		return r.bodies[shape]
	}
	space := r.spaceAxes()
	if domain != nil && domain.Shape.Dim() == shape.Dim() {
		space = domain.Frame().Space
	}
	body, err := geometry.NewBody(shape, frameOf(r.Axes, space))
	r.failShape(tree, err)
	r.bodies[shape] = body
	return body
}

// shapedEntry is the entry of domain that gives its axes a shape.
type shapedEntry struct {
	key, value *document.Item
	// names are those of the axes, and periodic has the items that call one of them so.
	names, periodic []*document.Item
	// ranges has those that other entries give to its axes.
	ranges map[string]*document.Item
}

// takeShapedEntry returns the entries of domain with one for each axis, and notes in the reader which of them a shape spans.
func (r *reader) takeShapedEntry(entries []document.Entry) []document.Entry {
	i := slices.IndexFunc(entries, r.isShapedEntry)
	if i < 0 {
		return entries
	}
	s := &shapedEntry{key: entries[i].Key, value: entries[i].Value, ranges: map[string]*document.Item{}}
	// Within braces, YAML reads x, y: plate as an empty x and then y.
	first := i
	for first > 0 && entries[first-1].Value.Is(document.Empty) {
		first--
	}
	for _, e := range entries[first : i+1] {
		for name := range strings.SplitSeq(e.Key.Text, ",") {
			s.names = append(s.names, document.Text(e.Key.At, strings.TrimSpace(name)))
		}
	}
	if s.value.Is(document.Mapping) {
		o := r.Options(s.value, shapedKeys)
		s.value, s.periodic = r.Require(o, "shape", "plate - hole"), o.Get("periodic").Members()
	}
	var kept []document.Entry
	for k, e := range entries {
		switch {
		case k == i:
			for _, name := range s.names {
				kept = append(kept, document.Entry{Key: name, Value: nil})
			}
		case first <= k && k < i:
		case r.isShapedEntry(e):
			r.Fail(e.Key.At, "the domain already has a shape on "+s.key.At.Where(), "combine the two with +, - or *, or give these axes ranges")
		case s.spans(e.Key.Text) && e.Value.Is(document.Mapping):
			o := r.Options(e.Value, document.Section{Name: "an axis of a shape", Keys: axisKeys.Keys[:2]})
			s.ranges[e.Key.Text] = o.Get("range")
			if r.Flag(o.Get("periodic")) {
				s.periodic = append(s.periodic, e.Key)
			}
		default:
			kept = append(kept, e)
		}
	}
	if s.spans("t") {
		r.Fail(s.key.At, "time cannot be an axis of a shape", "give t a range of its own; the shape's numbers may depend on it")
	}
	r.shaped = s
	return kept
}

func (r *reader) isShapedEntry(e document.Entry) bool {
	if strings.Contains(e.Key.Text, ",") || e.Value.Get("shape") != nil {
		return true
	}
	tree, _ := syntax.Parse(e.Value.Text, 0)
	return tree != nil && r.isShape(tree)
}

func (s *shapedEntry) spans(name string) bool {
	return s != nil && slices.ContainsFunc(s.names, func(it *document.Item) bool { return it.Text == name })
}

// readShapedDomain confines the axes. The others have their ranges by now, so the shape may depend on them.
func (r *reader) readShapedDomain() {
	s := r.shaped
	if s == nil {
		return
	}
	tree := r.Formula(s.value)
	shape := r.shape(tree)
	for i := range r.Axes {
		if a := &r.Axes[i]; s.spans(a.Name) {
			a.Lo, a.Hi = 1, 2
			if shape != nil {
				a.Shape = words.OneLine(tree.Source)
			}
		}
	}
	if shape == nil || s.spans("t") {
		r.FailSilently()
		return
	}
	if err := Confine(r.Axes, shape); err != nil {
		r.failShape(tree, err)
		return
	}
	for _, it := range s.periodic {
		if axis := slices.IndexFunc(r.Axes, func(a Axis) bool { return a.body != nil && a.Name == it.Text }); axis < 0 {
			r.Fail(it.At, cmp.Or(syntax.Brief(it.Text), "this")+" is no axis of the shape",
				"name the periodic ones, as in periodic: ["+s.names[0].Text+"]")
		} else {
			r.Axes[axis].Periodic = true
			r.checkSeam(it, axis)
		}
	}
	for _, a := range r.Axes {
		if it := s.ranges[a.Name]; it != nil {
			var lo, hi float64
			if r.Sound(func() { lo, hi = r.readRange(it, false) }) && math.Abs(lo-a.Lo)+math.Abs(hi-a.Hi) > a.closeness(lo) {
				r.Fail(it.At, fmt.Sprintf("the shape gives %s the range [%s, %s]", a.Name, format(a.Lo), format(a.Hi)),
					"remove this range, or cut the shape with * box(...)")
			}
		}
	}
}

// checkSeam makes sure that the shape's two ends along a periodic axis are alike.
func (r *reader) checkSeam(it *document.Item, axis int) {
	const samples = 100
	a, remedy := r.Axes[axis], "make both ends of the shape flat and alike, or remove periodic"
	for _, end := range []float64{a.Lo, a.Hi} {
		flats := flatParts(a.body.Boundary(), axis, end)
		if flats == nil {
			r.Fail(it.At, fmt.Sprintf("%s is periodic, but the shape has no side at %[1]s = %s", a.Name, format(end)), remedy)
			return
		}
		for i := range samples * len(flats) {
			s := r.draw(area{patch: flats[i%len(flats)]})
			if s == nil {
				continue
			}
			s.values[r.g.Axis(axis)] = a.Lo + a.Hi - end
			if !InShape(r.Axes, s.point()) {
				r.Fail(it.At, fmt.Sprintf("%s is periodic, but the shape's ends differ: %s lies outside it",
					a.Name, s.describe(r.spaceLeaves()...)), remedy)
				return
			}
		}
	}
}

// snapToShape moves a point into the domain's shape by at most a slack along each axis, and reports whether it is there.
func (r *reader) snapToShape(point []float64, slack func(axis int) float64) bool {
	if InShape(r.Axes, point) {
		return true
	}
	space, start := BodyOf(r.Axes).Frame().Space, slices.Clone(point)
	for corner := range 1 << len(space) {
		for k, axis := range space {
			point[axis], _ = r.Axes[axis].snap(start[axis]+slack(axis)*float64(corner>>k&1*2-1), 0)
		}
		if InShape(r.Axes, point) {
			return true
		}
	}
	return false
}

// describeShape names the domain's shape and its axes, or nothing for a box.
func (r *reader) describeShape() string {
	body := BodyOf(r.Axes)
	if body == nil {
		return ""
	}
	var names []string
	for _, axis := range body.Frame().Space {
		names = append(names, r.Axes[axis].Name)
	}
	return words.List(names) + " in " + syntax.Brief(r.Axes[body.Frame().Space[0]].Shape) + ", within "
}
