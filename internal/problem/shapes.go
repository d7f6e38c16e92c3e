package problem

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// namedShape is an entry of shapes. It is read when first needed.
type namedShape struct {
	document.Entry
	shape      *geometry.Shape
	open, read bool
}

// usages shows how each primitive is written.
var usages = map[string]string{
	"box":      "box([0, 0], [2, 1])",
	"disk":     "disk([0, 0], 0.5)",
	"ball":     "ball([0, 0, 0], 0.5)",
	"ellipse":  "ellipse([0, 0], [2, 1])",
	"cylinder": "cylinder([0, 0, 0], [0, 0, 1], 0.5)",
	"polygon":  "polygon([0, 0], [1, 0], [0, 1])",
	"curve":    "curve([cos(s), sin(s)], s, 0, 2*pi)",
	"where":    "where(x^4 + y^4 < 1, within=box([-1, -1], [1, 1]))",
	"file":     `file("coast.geojson")`,
}

func (r *reader) declareShapes() {
	for _, e := range r.Entries(r.file.Get("shapes"), "hole: disk([0, 0], 0.5)") {
		if slices.Contains(placeWords, e.Key.Text) {
			r.Fail(e.Key.At, e.Key.Text+" is a place, so it cannot name a shape", "rename the shape")
		} else if r.declare(e.Key, &scope.Symbol{Name: e.Key.Text, Kind: scope.Shape}) {
			r.shapes[e.Key.Text] = &namedShape{Entry: e}
		}
	}
}

// readShapes reads those that the domain has not needed, so that their mistakes show too.
func (r *reader) readShapes() {
	for _, name := range r.scope.Names(scope.Shape) {
		r.resolveShape(r.shapes[name])
	}
}

// namedShapes returns those that were read without a mistake.
func (r *reader) namedShapes() (shapes map[string]*geometry.Shape) {
	for name, named := range r.shapes {
		if shapes == nil {
			shapes = map[string]*geometry.Shape{}
		}
		shapes[name] = named.shape
	}
	maps.DeleteFunc(shapes, func(_ string, shape *geometry.Shape) bool { return shape == nil })
	return shapes
}

func (r *reader) resolveShape(named *namedShape) *geometry.Shape {
	if !named.read {
		named.open, r.shapeDepth = true, r.shapeDepth+1
		if shape := r.shape(r.Formula(named.Value)); shape != nil {
			named.shape = shape.Named(named.Key.Text)
		}
		named.open, named.read, r.shapeDepth = false, true, r.shapeDepth-1
	}
	return named.shape
}

// isShape reports whether a tree starts as a shape does.
func (r *reader) isShape(tree *syntax.Node) bool {
	switch {
	case tree.Kind == syntax.Name:
		return r.shapes[tree.Text] != nil
	case tree.Kind == syntax.Call:
		return usages[tree.Text] != "" && r.scope.Find(tree.Text) == nil
	}
	return (tree.Kind == syntax.Sum || tree.Is("*")) && r.isShape(tree.Args[0])
}

// shape returns the shape that a tree describes, or nil after a mistake.
func (r *reader) shape(tree *syntax.Node) *geometry.Shape {
	switch {
	case tree == nil:
		return nil
	case tree.Kind == syntax.Name:
		return r.shapeByName(tree)
	case tree.Kind == syntax.Call:
		return r.primitive(tree)
	case tree.Kind != syntax.Sum && !tree.Is("*"):
		r.FailIn(tree.Start, syntax.Brief(tree.Source)+" is not a shape", "write one like "+usages["disk"]+", and combine shapes with +, - and *")
		return nil
	}
	whole := r.shape(tree.Args[0])
	for _, arg := range tree.Args[1:] {
		combine := geometry.Union
		if tree.Is("*") {
			combine = geometry.Intersection
		} else if arg.Is("neg") {
			combine, arg = geometry.Difference, arg.Args[0]
		}
		if part := r.shape(arg); whole == nil || part == nil {
			whole = nil
		} else {
			combined, err := combine(whole, part)
			whole = combined
			r.failShape(arg, err)
		}
	}
	return whole
}

func (r *reader) shapeByName(tree *syntax.Node) *geometry.Shape {
	switch named := r.shapes[tree.Text]; {
	case named == nil:
		r.FailUnknown(document.Text(r.Locate(tree.Start), tree.Text), "shape", "this problem", r.scope.Names(scope.Shape))
	case named.open:
		r.FailIn(tree.Start, "the shape "+tree.Text+" is defined in terms of itself", "break the cycle")
	case r.shapeDepth > syntax.MaxNesting:
		r.FailIn(tree.Start, fmt.Sprintf("shapes are nested more than %d deep", syntax.MaxNesting), "write the chain in fewer steps")
	case r.resolveShape(named) == nil:
		r.FailSilently()
	default:
		return named.shape
	}
	return nil
}

// failShape reports an error of package geometry, if there is one.
func (r *reader) failShape(tree *syntax.Node, err error) {
	if fault, ok := errors.AsType[*geometry.Error](err); ok {
		r.FailIn(tree.Start, fault.Cause, fault.Remedy)
	}
}

var errUsage = errors.New("a primitive has the wrong arguments")

func (r *reader) primitive(tree *syntax.Node) (shape *geometry.Shape) {
	var err error
	switch args := tree.Args; {
	case usages[tree.Text] == "":
		r.FailUnknown(document.Text(r.Locate(tree.Start), tree.Text), "kind of shape", "this problem", slices.Sorted(maps.Keys(usages)))
	case tree.Text == "file":
		shape, err = r.shapeFile(args)
	case tree.Text == "curve":
		shape, err = r.curve(args)
	case tree.Text == "where":
		shape, err = r.where(args)
	default:
		var values [][]*expr.Node
		if r.Sound(func() {
			for _, arg := range args {
				values = append(values, r.shapeNumbers(arg, nil))
			}
		}) {
			shape, err = plainPrimitive(tree.Text, values)
		}
	}
	r.failShape(tree, err)
	if err == errUsage {
		r.FailIn(tree.Start, "these are not the arguments of "+tree.Text, "write it like "+usages[tree.Text])
	}
	return shape
}

// plainPrimitive makes one whose arguments are all numbers or vectors.
func plainPrimitive(name string, v [][]*expr.Node) (*geometry.Shape, error) {
	endsInNumber := len(v[len(v)-1]) == 1
	switch {
	case name == "box" && len(v) == 2:
		return geometry.Box(v[0], v[1])
	case (name == "disk" || name == "ball") && len(v) == 2 && endsInNumber:
		return geometry.Ball(v[0], v[1][0])
	case name == "ellipse" && len(v) > 1:
		return geometry.Ellipse(v[0], slices.Concat(v[1:]...))
	case name == "cylinder" && len(v) == 3 && endsInNumber:
		return geometry.Cylinder(v[0], v[1], v[2][0])
	case name == "polygon" && len(v) == 1: // a matrix with a vertex in each row
		return geometry.Polygon(slices.Collect(slices.Chunk(v[0], 2)))
	case name == "polygon":
		return geometry.Polygon(v)
	}
	return nil, errUsage
}

// shapeNumbers lowers an argument of a primitive, with annealed constants at their final value.
func (r *reader) shapeNumbers(tree *syntax.Node, locals map[string]scope.Value) []*expr.Node {
	v, _ := r.lower(tree, locals)
	if !r.free(tree, v, "a shape", expr.Field) || locals == nil && !r.free(tree, v, "a shape", expr.Input) {
		return nil
	}
	return r.final(v.Parts...)
}

func (r *reader) curve(args []*syntax.Node) (*geometry.Shape, error) {
	if len(args) != 4 || args[1].Kind != syntax.Name {
		return nil, errUsage
	}
	position := r.shapeNumbers(args[0], map[string]scope.Value{args[1].Text: scope.Scalar(r.g.Input(0))})
	from, to := r.shapeNumbers(args[2], nil), r.shapeNumbers(args[3], nil)
	switch {
	case position == nil || from == nil || to == nil:
		return nil, nil
	case len(from) > 1 || len(to) > 1:
		return nil, errUsage
	}
	return geometry.Curve(position, from[0], to[0])
}

func (r *reader) where(args []*syntax.Node) (*geometry.Shape, error) {
	if len(args) != 2 {
		return nil, errUsage
	}
	container := args[1]
	if container.Is("=") && container.Args[0].Source == "within" {
		container = container.Args[1]
	}
	tests, within := r.shapeNumbers(args[0], nil), r.shape(container)
	if tests == nil || within == nil {
		return nil, nil
	}
	return geometry.Where(r.g.Product(tests...), within)
}

// shapeFile reads a file's shape, or the region of it that a second argument names.
func (r *reader) shapeFile(args []*syntax.Node) (shape *geometry.Shape, err error) {
	if len(args) > 2 || slices.ContainsFunc(args, func(arg *syntax.Node) bool { return arg.Kind != syntax.Name }) {
		return nil, errUsage
	}
	var regions []*geometry.Shape
	if !r.readFile(document.Text(r.Locate(args[0].Start), args[0].Text), func(name string, file io.Reader) error {
		shape, regions, err = geometry.Read(name, file)
		return err
	}) || len(args) == 1 {
		return shape, err
	}
	var names []string
	for _, region := range regions {
		names = append(names, region.Name())
		if region.Name() == args[1].Text {
			return region, nil
		}
	}
	r.FailUnknown(document.Text(r.Locate(args[1].Start), args[1].Text), "region", args[0].Text, names)
	return nil, nil
}
