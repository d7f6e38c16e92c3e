package problem

import (
	"math/rand/v2"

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

// read takes the keys in an order in which each needs only those before it.
func (r *reader) read(root *document.Item) {
	r.file = r.Options(root, fileKeys)
	r.Keys = r.file.Positions()
	if title := r.file.Get("title"); r.Expect(title, "a line of text", document.Scalar) {
		r.Title = title.Text
	}
	r.readDeclarations()
	r.soundEquations = r.Sound(r.readEquations)
	if len(r.spaceAxes()) == 1 {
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
	r.transformEquations(objective)

	for _, t := range r.terms {
		for _, st := range t.statements {
			t.Equations = append(t.Equations, st.Equation)
		}
		r.Terms = append(r.Terms, t.Term)
	}
	r.Names = r.names()
}

// readDeclarations declares all names before it evaluates any, so that the file may give them in any order.
func (r *reader) readDeclarations() {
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
}

// transformEquations turns the checked equations, which are as typed, into those that are solved.
func (r *reader) transformEquations(objective *syntax.Node) {
	r.groupCoefficients()
	r.deriveOptimality(objective)
	r.findFractions()
	r.settleTerms()
	r.applyObstacles()
	r.maskByMaterial()
}
