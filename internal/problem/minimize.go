package problem

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

// objectiveName is what outputs and eval call the objective.
const objectiveName = "objective"

const smoothMaterials = "smooth the change of material, as with tanh((x - 0.4)/0.01)"

// Objective holds what is known of the key minimize. The problem's equations are then the conditions for a stationary point.
// Multipliers follow the file's own unknowns, and the derived equations follow its own.
type Objective struct {
	Position Position
	Text     string
	formula  *expr.Node
	// Unknowns and Equations count the file's own. One equation follows for each unknown that varies along all axes.
	Unknowns, Equations int
	// Convex is set if every stationary point is a minimum.
	Convex bool
	// BoundsState is set if an unknown that an equation differentiates has an obstacle. The multipliers jump where it is met.
	BoundsState bool
}

// integral is what a formula was made from: factor times the formula is the integral of body along some axes of a face.
type integral struct {
	face
	axes   []int
	body   *expr.Node
	factor float64
}

func (r *reader) minimizes() bool { return r.file.Get("minimize") != nil }

// noteIntegral remembers what an integral came from, since an objective is varied within its integrals. It returns the result.
func (r *reader) noteIntegral(result *expr.Node, f face, axes []int, body *expr.Node) *expr.Node {
	factor, rest := expr.Split(result)
	if _, inner := expr.Split(body); r.minimizes() && rest != nil && rest != inner && rest.IsNonlocal() {
		if r.integrals == nil {
			r.integrals = map[*expr.Node]integral{}
		}
		r.integrals[rest] = integral{f, axes, body, factor}
	}
	return result
}

// noteIntegralAlong is noteIntegral for one between two limits, which a face can stand for only if they are fixed and its variable is an axis.
func (r *reader) noteIntegralAlong(result *expr.Node, site expr.Site, from, to, body *expr.Node) *expr.Node {
	for axis := range site {
		if from.Kind == expr.Const && to.Kind == expr.Const && from.Value < to.Value {
			r.noteIntegral(result, face{Place: Place{Bounds: []Bound{{axis, from.Value, to.Value}}}}, []int{axis}, body)
		}
	}
	return result
}

// readObjective returns the objective's tree, or nil if there is none that is sound.
func (r *reader) readObjective() *syntax.Node {
	const what = "an objective"
	tree := r.Formula(r.file.Get("minimize"))
	v, trace := r.lower(tree, nil)
	if !r.isScalar(tree, v, what) || !r.free(tree, v, what, expr.Input) || !r.soundDomain {
		return nil
	}
	formula := v.Parts[0]
	if !formula.Uses(expr.Field) {
		r.FailIn(tree.Start, "the objective holds no unknown", "the unknowns are "+words.List(r.scope.Names(scope.Unknown)))
		return nil
	}
	for _, axis := range r.domainAxes() {
		if r.variesAlong(formula, axis) {
			var names []string
			for _, axis := range r.domainAxes() {
				names = append(names, r.Axes[axis].Name)
			}
			r.FailIn(tree.Start, "the objective must be one number, and this varies along "+r.Axes[axis].Name,
				fmt.Sprintf("write integral(..., over=[%s])", words.List(names)))
			return nil
		}
	}
	for _, key := range []string{"data", "sources"} {
		if r.file.Get(key) != nil {
			r.Unsupported(r.sectionPosition(key), "minimize together with "+key,
				"read the measurements as a table, and add their misfit to the objective")
			return nil
		}
	}
	if r.cuts != nil {
		r.Unsupported(r.sectionPosition("minimize"), "minimize together with several materials", smoothMaterials)
		return nil
	}
	if !r.checkFinite(formula, area{}, tree, trace) {
		return nil
	}
	r.checkDerivations(trace, area{})
	r.Objective = &Objective{Position: r.Locate(tree.Start), Text: tree.Source, formula: formula, Unknowns: len(r.Unknowns)}
	if r.scope.Find(objectiveName) == nil {
		r.declare(r.file.Given["minimize"].Key, &scope.Symbol{Name: objectiveName, Kind: scope.Define, Body: tree})
	}
	return tree
}

// reportObjective adds it to the outputs, unless the file has given its name another meaning.
func (r *reader) reportObjective(tree *syntax.Node) {
	if r.scope.Find(objectiveName).Body == tree && !slices.ContainsFunc(r.Outputs, func(o Output) bool { return o.Text == objectiveName }) {
		r.Outputs = append(r.Outputs, Output{objectiveName, axesWhere(r.Axes, func(a Axis) bool { return a.Role == Parameter })})
	}
}

func (r *reader) domainAxes() []int {
	return axesWhere(r.Axes, func(a Axis) bool { return a.Role != Parameter })
}

// varyIntegral adds the variation of a formula times a weight, integrated along some axes of a face.
func (l *lagrangian) varyIntegral(weight, formula *expr.Node, f face, axes []int) {
	g := l.g
	// Each integral within stands for itself, as a leaf, while the formula is differentiated.
	const firstPlaceholder = 1 << 20
	var inner, placeholders []*expr.Node
	outer := g.RewriteOne(formula, func(n *expr.Node) *expr.Node {
		if !hasKey(l.integrals, n) {
			return nil
		}
		inner, placeholders = append(inner, n), append(placeholders, g.Input(firstPlaceholder+len(inner)))
		return placeholders[len(inner)-1]
	})
	if slices.ContainsFunc(expr.Leaves(expr.Mean, outer), func(mean *expr.Node) bool { return mean.Uses(expr.Field, expr.Input) }) {
		l.refuse("an integral with moving limits or a variable of its own, or a fractional derivative", "write integrals with over= and on=")
		return
	}
	leaves := slices.Concat(placeholders, expr.States(outer))
	partials := l.substitute(expr.Input, g.Partials(outer, leaves), func(leaf *expr.Node) *expr.Node {
		if leaf.Index < firstPlaceholder {
			return nil
		}
		return inner[leaf.Index-firstPlaceholder]
	})
	for i, leaf := range leaves {
		coefficient := g.Mul(weight, partials[i])
		if i >= len(inner) {
			l.varyState(coefficient, leaf, f, axes)
			continue
		}
		within := l.integrals[inner[i]]
		if slices.ContainsFunc(within.axes, func(axis int) bool {
			return slices.Contains(axes, axis) || l.Axes[axis].Role == Parameter || l.variesAlong(coefficient, axis)
		}) {
			l.refuse("an integral over a parameter, or twice along one axis", "integrate once along each axis of the domain")
			continue
		}
		l.varyIntegral(g.Scale(1/within.factor, coefficient), within.body, l.common(f, within.face), slices.Concat(axes, within.axes))
	}
}

// common returns where two faces meet.
func (l *lagrangian) common(a, b face) face {
	if a.isBoundary() && b.isBoundary() {
		l.refuse("a value or an integral on an edge of the domain", "take it over a whole side, or a part of one")
	}
	if b.isBoundary() {
		a, b = b, a
	}
	if tests := l.testsOf(b.Place); len(tests) > 0 {
		a.name, a.Test = a.name+" and "+l.Print(l.g.Product(tests...)), l.g.Product(append(tests, l.testsOf(Place{Test: a.Test})...)...)
	}
	return a
}

// varyState adds a coefficient times the change of an unknown, which may be at a fixed site.
func (l *lagrangian) varyState(coefficient, state *expr.Node, f face, axes []int) {
	g, u := l.g, l.Unknowns[state.Index]
	leaf, site := g.Field(state.Index, state.Order), expr.Site{}
	if state.Kind == expr.Moved {
		site = state.Site()
	}
	pins := map[int]float64{}
	for axis, at := range site {
		pins[axis] = at.Value
		if at.Kind != expr.Const || u.Of != nil {
			l.refuse("a value at a moving place, or one of an unknown of fewer axes", "integrate the unknown over its axes")
			return
		}
	}
	if u.Of != nil {
		l.varyReduced(coefficient, leaf, f, axes)
		return
	}
	if len(pins) > 0 {
		if along := slices.DeleteFunc(slices.Clone(axes), func(axis int) bool { return !hasKey(pins, axis) }); len(along) > 0 {
			coefficient = l.integralOn(l.tree, face{}, along, coefficient)
		}
		pinned, _ := l.face(clause{pins: pins}, "")
		f, coefficient = l.common(f, pinned), g.RewriteOne(coefficient, func(n *expr.Node) *expr.Node {
			switch {
			case n.Kind == expr.Mean:
				return n
			case n.Kind == expr.Moved && n.Args[1] == state.Args[1]:
				return n.Args[0]
			}
			return nil
		})
	}
	if !f.isBoundary() {
		l.interior.add(leaf, g.Mul(g.Product(l.testsOf(f.Place)...), coefficient))
	} else if s := l.sideAt(f); s != nil {
		s.add(leaf, l.withNormal(l.tree, f.name, s.normal, coefficient))
	}
}

// varyReduced is varyState for an unknown of fewer axes, whose gradient is an integral along the others.
func (l *lagrangian) varyReduced(coefficient, leaf *expr.Node, f face, axes []int) {
	u := l.Unknowns[leaf.Index]
	for axis, a := range l.Axes {
		if leaf.Order != "" || a.Role == Parameter && !u.Varies(axis) ||
			u.Varies(axis) && (hasKey(f.pins(), axis) || f.Spans(axis) && len(f.pins()) == 0) {
			l.refuse(u.Name+" under a derivative, at an end of its own axes, or shared between values of a parameter", "let it vary along all axes")
			return
		}
	}
	others := slices.DeleteFunc(slices.Clone(axes), u.Varies)
	if len(others) > 0 || !f.IsWhole() {
		coefficient = l.integralOn(l.tree, f, others, coefficient)
	}
	l.reduced.add(leaf, coefficient)
}
