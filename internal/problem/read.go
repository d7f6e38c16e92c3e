package problem

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// reader is the state of reading one problem.
type reader struct {
	*document.Source
	Problem
	dir   string
	file  document.Options
	scope *scope.Scope
	g     *expr.Graph

	declarations []declaration
	declaredAt   map[string]Position
	terms        []*term
	shapers      []shaper
	shapes       map[string]*namedShape
	division
	shapeDepth int
	bodies     map[*geometry.Shape]*geometry.Body
	// shaped is nil if the domain is a box. Boundary keeps what boundaryPatches has found.
	shaped   *shapedEntry
	boundary []*geometry.Patch
	// byName finds the equations that each of termNames stands for.
	byName    map[string][]member
	termNames []string
	// What has been read with no mistake. Checks that build on anything else would only echo its mistakes.
	soundDomain, soundUnknowns, soundEquations, soundConditions, soundData bool

	nonlocal

	random *rand.Rand
	// effort counts the nodes evaluated by checks.
	effort int
}

func newReader(dir string) *reader {
	s := document.NewSource()
	names := scope.New(s.Report)
	r := &reader{Source: s, dir: dir, scope: names, g: names.Graph, declaredAt: map[string]Position{}, random: rand.New(rand.NewPCG(1, 2))}
	r.shapes, r.bodies = map[string]*namedShape{}, map[*geometry.Shape]*geometry.Body{}
	names.Nonlocal = r.lowerNonlocal
	return r
}

// Read checks the text of a problem file. The name labels positions, and dir
// resolves relative paths. Each override is a KEY=VALUE item, such as
// "constants.nu=0.1", whose value is YAML. The error, if any, is Mistakes.
func Read(name string, text []byte, dir string, overrides []string) (*Problem, error) {
	r := newReader(dir)
	r.identity = Identity{}
	if root := r.Load(name, text, overrides); root != nil {
		r.read(root)
	}
	if r.HasMistakes() {
		return nil, r.Mistakes()
	}
	p := r.Problem
	p.Warnings, p.lines = r.Doubts(), r.Lines()
	return &p, nil
}

func (r *reader) read(root *document.Item) {
	r.file = r.Options(root, fileKeys)
	r.Keys = r.file.Positions()
	if title := r.file.Get("title"); r.Expect(title, "a line of text", document.Scalar) {
		r.Title = title.Text
	}
	r.declareShapes()
	axes, declaredAxes := r.declareAxes()
	r.declareConstants()
	var unknowns []unknownEntry
	r.soundUnknowns = r.Sound(func() { unknowns = r.declareUnknowns() })
	axes, unknowns = r.declareEigen(axes, unknowns)
	r.declareTables()
	r.declareDefinitions()
	r.declareValueNames(axes)

	r.soundDomain = r.Sound(func() { r.readAxes(axes) }) && declaredAxes
	r.soundUnknowns = r.Sound(func() { r.readOf(unknowns) }) && r.soundUnknowns
	r.readUnknowns(unknowns)
	r.soundUnknowns = r.Sound(func() { r.readZonesOfUnknowns(unknowns) }) && r.soundUnknowns
	r.resolveNames()
	r.readShapes()
	r.soundEquations = r.Sound(r.readEquations)
	if len(slices.DeleteFunc(slices.Clone(r.Axes), func(a Axis) bool { return a.Role != Space })) == 1 {
		r.Derivations = r.g.Derivations()
	}
	r.divide()
	r.soundConditions = r.Sound(r.readConditions)
	r.joinMaterials()
	r.readData()
	objective := r.readObjective()
	r.unnoted(r.readReferences)
	r.readOutputs()
	r.readNetwork()
	r.readTrain()
	r.checkOverridesUsed()
	r.identify(root)
	r.checkEigen()
	r.check()
	r.groupCoefficients()
	r.deriveOptimality(objective)
	r.findFractions()
	r.settleTerms()
	r.applyObstacles()
	r.maskByMaterial()

	for _, t := range r.terms {
		for _, st := range t.statements {
			t.Equations = append(t.Equations, st.Equation)
		}
		r.Terms = append(r.Terms, t.Term)
	}
	r.Names = r.names()
}

// lower returns the value of a tree, and counts a failure even if its mistake was reported elsewhere.
func (r *reader) lower(tree *syntax.Node, locals map[string]scope.Value) (scope.Value, *scope.Trace) {
	v, trace := r.scope.Lower(tree, locals)
	if tree != nil && v.Failed() {
		r.FailSilently()
	}
	return v, trace
}

// free reports whether v has not failed and holds none of the kinds of leaf. What it is for goes in the message.
func (r *reader) free(tree *syntax.Node, v scope.Value, what string, kinds ...expr.Kind) bool {
	for _, kind := range kinds {
		if leaves := expr.Leaves(kind, v.Parts...); len(leaves) > 0 {
			noun := map[expr.Kind]string{expr.Axis: "the axis ", expr.Slot: "the changing constant ", expr.Field: "the unknown "}[kind] + r.Print(leaves[0])
			remedy := "use numbers and fixed constants"
			if kind == expr.Input && v.IsComplex() {
				r.FailIn(tree.Start, what+" cannot be complex", "take re(...), im(...) or abs(...) of it")
				return false
			} else if kind == expr.Input {
				noun, remedy = "the normal", "use normal and dn in a condition on a boundary only"
			} else if !slices.Contains(kinds, expr.Axis) {
				remedy = "use axes and constants only"
			}
			r.FailIn(tree.Start, what+" cannot depend on "+noun, remedy)
			return false
		}
	}
	if slices.Contains(kinds, expr.Field) && v.Uses(expr.Mean) {
		r.FailIn(tree.Start, what+" cannot hold an integral, unless that comes to a plain number", "write it in closed form")
		return false
	}
	return !v.Failed()
}

func (r *reader) isScalar(tree *syntax.Node, v scope.Value, what string) bool {
	if !v.Failed() && !v.IsScalar() {
		r.FailIn(tree.Start, fmt.Sprintf("%s cannot be %s", what, v.Describe()), "give it a single value")
	}
	return v.IsScalar()
}

// literal returns the value of a tree that must not vary.
func (r *reader) literal(tree *syntax.Node, what string) scope.Value {
	if v, _ := r.lower(tree, nil); r.free(tree, v, what, expr.Field, expr.Input, expr.Axis, expr.Slot) {
		return v
	}
	return scope.Value{}
}

func (r *reader) numberOf(tree *syntax.Node, what string) (value float64, ok bool) {
	if v := r.literal(tree, what); r.isScalar(tree, v, what) {
		return v.Parts[0].Value, true
	}
	return 0, false
}

func (r *reader) number(it *document.Item, what string) (value float64, ok bool) {
	return r.numberOf(r.Parse(it), what)
}

// positive returns a number above zero, or 0 if there is none.
func (r *reader) positive(it *document.Item, what string) float64 {
	value, ok := r.number(it, what)
	if ok && value <= 0 {
		r.Fail(it.At, fmt.Sprintf("%s cannot be %s", what, format(value)), "use a number above 0")
		return 0
	}
	return value
}

// count returns a whole number from 1 to most, or 0 if there is none.
func (r *reader) count(it *document.Item, what string, most int) int {
	value, ok := r.number(it, what)
	if ok && (value != math.Trunc(value) || value < 1 || value > float64(most)) {
		r.Fail(it.At, fmt.Sprintf("%s cannot be %.10g", what, value), fmt.Sprintf("use a whole number from 1 to %d", most))
		return 0
	}
	return int(value)
}

// final returns the formulas with each annealed constant at its final value.
func (r *reader) final(nodes ...*expr.Node) []*expr.Node {
	return r.substitute(expr.Slot, nodes, func(slot *expr.Node) *expr.Node { return r.g.Const(r.Annealed[slot.Index].Value) })
}

// substitute replaces the leaves of one kind for which replace returns a node.
func (r *reader) substitute(kind expr.Kind, nodes []*expr.Node, replace func(leaf *expr.Node) *expr.Node) []*expr.Node {
	return r.g.Rewrite(nodes, func(n *expr.Node) *expr.Node {
		switch {
		case !n.Uses(kind):
			return n
		case n.Kind == kind:
			return replace(n)
		}
		return nil
	})
}

func format(value float64) string { return strconv.FormatFloat(value, 'g', 7, 64) }
