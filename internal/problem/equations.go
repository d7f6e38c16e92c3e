package problem

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

// term is a Term with what the checks need to know of it.
type term struct {
	Term
	// key is the place as typed, or nil for the equations.
	key        *document.Item
	statements []statement
	// isBetween marks a term on a border between materials.
	isBetween bool
}

// statement is an Equation with the text that it came from.
type statement struct {
	Equation
	// group is the name of the whole equation, of which this may be a component.
	group string
	tree  *syntax.Node
	trace *scope.Trace
	// zone is the one that the file limits it to, or nil.
	zone *zone
}

func (r *reader) readEquations() {
	t := &term{Term: Term{Name: "equations"}}
	r.terms = append(r.terms, t)
	var entries []document.Entry
	if !r.hasData() && !r.minimizes() {
		r.Require(r.file, "equations", "[u_t = u_xx]")
	}
	for _, member := range r.file.Get("equations").Members() {
		entries = append(entries, member.Entries...)
		if !member.Is(document.Mapping) || len(member.Entries) == 0 {
			entries = append(entries, document.Entry{Key: &document.Item{}, Value: member})
		}
	}
	if len(entries) > maxUnknowns {
		r.Fail(r.sectionPosition("equations"), fmt.Sprintf("there are more than %d equations", maxUnknowns), "give one equation for each unknown")
		return
	}
	for _, e := range entries {
		for _, st := range r.zonedStatements(e) {
			switch {
			case st.Inequality:
				r.Fail(st.Position, "an inequality cannot determine an unknown", "move it to conditions, under the place domain")
			case r.free(st.tree, scope.Scalar(st.Residual), "an equation", expr.Input) && r.hasUnknown(st):
				t.statements = append(t.statements, st)
			}
		}
	}
}

func (r *reader) hasUnknown(st statement) bool {
	if !st.Residual.Uses(expr.Field) {
		r.Fail(st.Position, syntax.Brief(st.Name)+" says nothing about any unknown",
			"the unknowns are "+words.List(r.scope.Names(scope.Unknown))+"; known quantities go under define")
	}
	return st.Residual.Uses(expr.Field)
}

// statements returns one for each component of each relation in an item.
func (r *reader) statements(name string, it *document.Item) []statement {
	return r.statementsOf(name, r.Formula(it))
}

func (r *reader) statementsOf(name string, tree *syntax.Node) (found []statement) {
	if tree == nil {
		return nil
	}
	for _, relation := range tree.Statements() {
		v, trace := r.residual(relation)
		if v.Failed() {
			continue
		}
		st := statement{group: name, tree: relation, trace: trace}
		st.Text, st.Position, st.Inequality = words.OneLine(relation.Source), r.Locate(relation.Start), isInequality(relation)
		if name == "" {
			st.group = st.Text
		}
		for i, part := range v.Parts {
			st.Name, st.Residual = st.group+v.Subscript(i), part
			found = append(found, r.realStatements(st)...)
		}
	}
	return found
}

// residual returns what is zero where a relation holds.
func (r *reader) residual(relation *syntax.Node) (scope.Value, *scope.Trace) {
	if relation.Is("or") || relation.Is("not") || relation.Is("!=") {
		r.FailIn(relation.Pos, "an equation cannot be made with "+relation.Text, "write left = right, or max(a, b) = 0 where one of two holds")
		return scope.Value{}, nil
	}
	if relation.Kind != syntax.Relation {
		return r.lower(relation, nil)
	}
	lesser, greater := ordered(relation)
	negated, difference := *greater, *relation
	negated.Kind, negated.Text, negated.Args = syntax.Operator, "neg", []*syntax.Node{greater}
	difference.Kind, difference.Args = syntax.Sum, []*syntax.Node{lesser, &negated}
	v, trace := r.lower(&difference, nil)
	if isInequality(relation) {
		v = r.scope.Each(relation, []scope.Value{v}, func(a []*expr.Node) *expr.Node { return r.g.Call("max", a[0], r.g.Const(0)) })
	}
	return v, trace
}

func (r *reader) readConditions() {
	entries, pasts := r.takeHistory(r.Entries(r.file.Get("conditions"), "t = 0: u = sin(x)"))
	defer r.startFromHistory(pasts)
	for i, faces := range r.readPlaces(entries) {
		if isBetween(entries[i].Key) {
			r.readBetween(entries[i])
			continue
		}
		var statements []statement
		for _, member := range entries[i].Value.Members() {
			statements = append(statements, r.statements("", member)...)
		}
		statements = slices.DeleteFunc(statements, func(st statement) bool { return !r.hasUnknown(st) })
		r.checkReach(statements, faces)
		for _, f := range faces {
			if len(statements) == 0 || !r.scope.Afford(statements[0].tree, len(statements)) {
				break
			}
			t := &term{Term: Term{Name: f.name, Place: f.Place}, key: entries[i].Key, statements: r.onFace(r.reaching(statements, f), f)}
			if len(t.statements) > 0 {
				r.terms = append(r.terms, t)
			}
		}
	}
}

// onFace fills in the normal. A component that it wipes out, as one of normal*u = 0, is left out.
func (r *reader) onFace(statements []statement, f face) []statement {
	var kept []statement
	for _, st := range statements {
		if st.Residual.Uses(expr.Input) {
			normal := r.normal(f.Place)
			if normal == nil {
				r.Fail(st.Position, fmt.Sprintf("%s has no normal, as it does not lie on exactly one side of the boundary", f.name),
					"write the derivative along an axis, such as u_x")
				continue
			}
			st.Residual = r.substituteIn(st.Residual, expr.Input, func(leaf *expr.Node) *expr.Node {
				if component := normal[leaf.Index]; component != nil {
					return component
				}
				return r.g.Const(0)
			})
		}
		if !st.Residual.Is(0) && r.hasUnknown(st) {
			kept = append(kept, st)
		}
	}
	return kept
}

// normal returns the components of a place's outward normal that are not zero, by axis, or nil if it has none.
func (r *reader) normal(place Place) map[int]*expr.Node {
	if p := place.Patch; p != nil && p.Body() == BodyOf(r.Axes) && len(place.Faces) == 0 && !slices.ContainsFunc(place.Bounds, r.isSide) {
		return r.patchNormal(p)
	} else if p != nil {
		return nil
	}
	outward := func(side Bound) float64 {
		if side.Lo == r.Axes[side.Axis].Hi {
			return 1
		}
		return -1
	}
	normal := map[int]*expr.Node{}
	for _, side := range place.Faces {
		component := r.g.Scale(outward(side), r.g.Equal(r.g.Axis(side.Axis), r.g.Const(side.Lo)))
		if other := normal[side.Axis]; other != nil {
			component = r.g.Add(other, component)
		}
		normal[side.Axis] = component
	}
	switch sides := slices.DeleteFunc(slices.Clone(place.Bounds), func(b Bound) bool { return !r.isSide(b) }); {
	case len(sides) == 0 && len(normal) > 0:
		return normal
	case len(sides) == 1 && len(normal) == 0:
		return map[int]*expr.Node{sides[0].Axis: r.g.Const(outward(sides[0]))}
	}
	return nil
}

func residualsOf(terms ...*term) (residuals []*expr.Node) {
	for _, t := range terms {
		for _, st := range t.statements {
			residuals = append(residuals, st.Residual)
		}
	}
	return residuals
}
