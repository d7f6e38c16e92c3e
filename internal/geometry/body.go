package geometry

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/gridless-pde/gridless/internal/expr"
)

// Frame places a shape among a problem's axes.
type Frame struct {
	// Space lists the axes that are the shape's coordinates.
	Space []int
	// Names, Lo and Hi describe all axes. The ranges of those in Space are not read.
	Names  []string
	Lo, Hi []float64
}

// Body is a checked shape within a frame.
type Body struct {
	Shape *Shape
	frame Frame
	root  *node
	// leaves holds the primitives, and primitives finds them by place.
	leaves     []*node
	primitives crowd
	bounds     Extent
	// gap is the distance below which two surfaces count as one.
	gap float64
	// parameters lists the axes that the shape depends on, and settings are points that sample their ranges.
	parameters []int
	settings   [][]float64
	cover      cover
	boundary   func() []*Patch

	// Where formulas are evaluated, the lock guards point, which holds the parameters that the solids are set to.
	evaluates bool
	lock      sync.Mutex
	point     []float64
}

// node is a shape with the state of its evaluation.
type node struct {
	shape *Shape
	// name is the innermost one around the shape.
	name    string
	parts   []*node
	solid   solid
	numbers *expr.Tape
	varies  bool
	// reach is a little more than a primitive's bounds.
	reach Extent
	// The node that ends a chain of unions or differences has its first part and all the others.
	first  *node
	others crowd
}

// NewBody checks a shape over the ranges of its parameters, and prepares it.
func NewBody(shape *Shape, frame Frame) (*Body, error) {
	if shape.dim != len(frame.Space) {
		return nil, &Error{fmt.Sprintf("the shape has %d dimensions, but is used for %d axes", shape.dim, len(frame.Space)),
			"name one axis for each, as in x, y: plate"}
	}
	b := &Body{Shape: shape, frame: frame, point: slices.Clone(frame.Lo), bounds: nowhere}
	var fault *Error
	if b.root, fault = b.build(shape, ""); fault != nil {
		return nil, fault
	}
	b.settings = frame.settings(b.parameters)
	for i, setting := range b.settings {
		copy(b.point, setting)
		for _, leaf := range b.leaves {
			if i > 0 && !leaf.varies {
				continue
			}
			if fault := leaf.check(b.point); fault != nil {
				return nil, b.faultIn(leaf.name, setting, fault)
			}
		}
		b.bounds = b.bounds.join(b.root.bounds())
	}
	b.gap = max(1e-9*b.bounds.Size(), 1e-14*b.bounds.center().norm())
	b.gather(b.root)
	b.primitives = b.newCrowd(b.leaves)
	b.prepareLevels()
	b.buildCover()
	for _, setting := range b.settings {
		if !b.holdsAny(setting) {
			return nil, b.faultIn(shape.name, setting,
				&Error{"the shape is empty", "check that its parts overlap as meant, and that none removes all of another"})
		}
	}
	b.boundary = sync.OnceValue(b.findBoundary)
	return b, nil
}

func (b *Body) build(s *Shape, name string) (*node, *Error) {
	n := &node{shape: s, name: cmp.Or(s.name, name)}
	for _, part := range s.parts {
		built, fault := b.build(part, n.name)
		if fault != nil {
			return nil, fault
		}
		n.parts = append(n.parts, built)
	}
	if n.parts != nil {
		return n, nil
	}
	if fault := b.noteParameters(n); fault != nil {
		return nil, fault
	}
	// Leaves that are the same primitive are kept once, as the box of each inequality in a where.
	if i := slices.IndexFunc(b.leaves, func(leaf *node) bool { return leaf.shape == s }); i >= 0 {
		return b.leaves[i], nil
	}
	numbers := b.giveSolid(n)
	n.numbers, b.leaves = expr.NewTape(numbers...), append(b.leaves, n)
	b.evaluates = b.evaluates || n.varies || s.kind == kindCurve || s.kind == kindLevel
	return n, nil
}

// noteParameters records the axes besides space that a primitive depends on.
func (b *Body) noteParameters(n *node) *Error {
	for _, axis := range expr.Leaves(expr.Axis, n.shape.numbers...) {
		switch isSpace := slices.Contains(b.frame.Space, axis.Index); {
		case axis.Index < 0 || axis.Index >= len(b.point):
			return damaged
		case isSpace && n.shape.kind != kindLevel:
			return b.faultIn(n.name, nil, &Error{"a number of the shape depends on the axis " + b.frame.Names[axis.Index],
				"use only constants and parameters, or write the shape with where"})
		case !isSpace:
			n.varies = true
			if !slices.Contains(b.parameters, axis.Index) {
				b.parameters = append(b.parameters, axis.Index)
			}
		}
	}
	return nil
}

// giveSolid makes that of a primitive, and returns the formulas of the numbers that it is set from.
func (b *Body) giveSolid(n *node) []*expr.Node {
	s, numbers := n.shape, n.shape.numbers
	switch s.kind {
	case kindBox:
		n.solid = &box{dim: s.dim}
	case kindEllipse:
		n.solid = &ellipse{dim: s.dim}
	case kindCylinder:
		n.solid = &cylinder{}
	case kindPolygon:
		n.solid = polygon{newRing(len(numbers) / 2)}
	case kindCurve:
		chords := 2048
		if n.varies {
			chords = 128 // each point needs its own
		}
		n.solid, numbers = newCurve(numbers[:2], chords, b.point), numbers[2:]
	case kindLevel:
		n.solid, numbers = newLevel(numbers[0], b.frame.Space, b.point), nil
	case kindMesh:
		n.solid = s.mesh
	}
	return numbers
}

// check sets a primitive to the parameters of a point, and returns what is wrong with it.
func (n *node) check(point []float64) *Error {
	numbers := n.numbers.At(point, nil)
	if slices.ContainsFunc(numbers, func(x float64) bool { return !(math.Abs(x) < largest) }) {
		return &Error{"a number of the shape is not finite, or too large", "check its formulas"}
	}
	n.set(numbers)
	return n.solid.fault()
}

func (n *node) set(numbers []float64) {
	const margin = 1.01
	n.solid.set(numbers)
	bounds := n.solid.bounds()
	n.reach = around(bounds.center(), bounds.half().times(margin))
}

// largest keeps products of coordinates finite.
const largest = 1e50

func (b *Body) faultIn(name string, setting []float64, fault *Error) *Error {
	cause := fault.Cause
	if name != "" {
		cause = "in " + name + ", " + cause
	}
	var values []string
	for _, axis := range b.parameters {
		if setting != nil {
			values = append(values, fmt.Sprintf("%s = %.7g", b.frame.Names[axis], setting[axis]))
		}
	}
	if values != nil {
		cause += " at " + strings.Join(values, ", ")
	}
	return &Error{cause, fault.Remedy}
}

// settings samples the ranges of some axes: the middle, the corners, and points between.
func (f Frame) settings(axes []int) (points [][]float64) {
	const mostCorners, between = 6, 14
	add := func(share func(k int) float64) {
		point := slices.Clone(f.Lo)
		for k, axis := range axes {
			point[axis] = (1-share(k))*f.Lo[axis] + share(k)*f.Hi[axis]
		}
		points = append(points, point)
	}
	add(func(int) float64 { return 0.5 })
	if len(axes) == 0 {
		return points
	}
	for corner := range 1 << min(len(axes), mostCorners) {
		add(func(k int) float64 { return float64(corner >> (k % mostCorners) & 1) })
	}
	for i := range between {
		add(func(k int) float64 { return scatter(i, k) })
	}
	return points
}

func (b *Body) prepareLevels() {
	const lines = 600
	for _, leaf := range b.leaves {
		if l, ok := leaf.solid.(*level); ok {
			l.within = b.bounds
			for _, setting := range b.settings {
				b.enter(setting)
				l.countCrossings(lines / min(len(b.settings), 6))
				b.leave()
			}
		}
	}
}

// enter sets the solids to the parameters of a point, until leave.
func (b *Body) enter(point []float64) {
	if !b.evaluates {
		return
	}
	b.lock.Lock()
	if !slices.ContainsFunc(b.parameters, func(axis int) bool { return b.point[axis] != point[axis] }) {
		return
	}
	copy(b.point, point)
	for _, leaf := range b.leaves {
		if leaf.varies {
			leaf.set(leaf.numbers.At(b.point, nil))
		}
	}
}

func (b *Body) leave() {
	if b.evaluates {
		b.lock.Unlock()
	}
}

// Frame returns the frame that the body was made in.
func (b *Body) Frame() Frame { return b.frame }

// Varies reports whether the shape depends on parameters.
func (b *Body) Varies() bool { return len(b.parameters) > 0 }

// Bounds returns a box that holds the shape at all values of its parameters.
func (b *Body) Bounds() Extent { return b.bounds }

func (b *Body) position(point []float64) (p Vec) {
	for k, axis := range b.frame.Space {
		p[k] = point[axis]
	}
	return p
}

func (b *Body) place(point []float64, p Vec) {
	for k, axis := range b.frame.Space {
		point[axis] = p[k]
	}
}

func (n *node) bounds() Extent {
	switch n.shape.kind {
	case kindUnion:
		return n.parts[0].bounds().join(n.parts[1].bounds())
	case kindIntersection:
		return n.parts[0].bounds().common(n.parts[1].bounds())
	case kindDifference:
		return n.parts[0].bounds()
	}
	return n.solid.bounds()
}
