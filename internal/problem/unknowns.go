package problem

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

const maxUnknowns = 1000

// unknownEntry is an unknown as the file declares it, before its bounds can be evaluated.
type unknownEntry struct {
	// relations are those of a declaration such as 0 < c < 1.
	relations []*syntax.Node
	document.Options
}

// declareUnknowns declares the fields, the sources, and then the fitted numbers.
func (r *reader) declareUnknowns() []unknownEntry {
	fields := r.declareEach(r.Require(r.file, "unknowns", "[u]"), scope.Unknown, unknownKeys)
	fields = append(fields, r.declareSources()...)
	return append(fields, r.declareEach(r.file.Get("fit"), scope.Fitted, fitKeys)...)
}

func (r *reader) declareEach(list *document.Item, kind scope.Kind, keys document.Section) []unknownEntry {
	var entries []document.Entry
	for _, member := range list.Members() {
		if !r.Expect(member, "a list of names, such as [rho > 0, u]", document.Scalar, document.Mapping) {
			continue
		}
		if entries = append(entries, member.Entries...); member.Kind == document.Scalar {
			entries = append(entries, document.Entry{Key: member})
		}
	}
	var unknowns []unknownEntry
	for _, e := range entries {
		tree := r.Parse(e.Key)
		if tree == nil {
			continue
		}
		var u unknownEntry
		name := tree
		if tree.Kind != syntax.Name {
			u.relations = tree.Split("and")
			name = r.boundedName(u.relations)
		}
		if name == nil {
			r.Fail(e.Key.At, syntax.Brief(e.Key.Text)+" does not declare an unknown", "write a name alone or with bounds: u, rho > 0, 0 < c < 1")
			if name = tree; tree.Kind != syntax.Call {
				continue
			}
			u.relations = nil
		}
		if value := e.Value; kind == scope.Fitted && value.Is(document.Scalar) {
			u.Given = map[string]document.Entry{"guess": e}
		} else if value != nil && value.Kind != document.Empty && (value.Kind != document.Mapping || len(value.Entries) > 0) {
			u.Options = r.Options(value, keys)
		}
		symbol := &scope.Symbol{Name: name.Text, Kind: kind}
		if len(r.Unknowns) >= maxUnknowns {
			r.Fail(r.file.Given["unknowns"].Key.At, fmt.Sprintf("there are more than %d unknowns", maxUnknowns), "use fewer")
			r.declare(e.Key, symbol)
		} else if r.declare(e.Key, symbol) {
			symbol.Value = scope.Scalar(r.g.Field(len(r.Unknowns), ""))
			r.Unknowns = append(r.Unknowns, Unknown{Name: name.Text, Position: e.Key.At, Min: math.Inf(-1), Max: math.Inf(1), Fitted: kind == scope.Fitted})
			if unknowns = append(unknowns, u); r.Flag(u.Get("complex")) {
				r.makeComplex(symbol, u)
				unknowns = append(unknowns, u)
			}
		}
	}
	return unknowns
}

// boundedName returns the new name that each of the inequalities bounds, or nil.
func (r *reader) boundedName(relations []*syntax.Node) *syntax.Node {
	for _, name := range relations[0].Args {
		lacks := func(relation *syntax.Node) bool {
			return !isInequality(relation) || !slices.ContainsFunc(relation.Args, func(side *syntax.Node) bool { return side.Source == name.Text })
		}
		if name.Kind == syntax.Name && name.Text != "pi" && r.scope.Find(name.Text) == nil && !slices.ContainsFunc(relations, lacks) {
			return name
		}
	}
	return nil
}

func isInequality(tree *syntax.Node) bool {
	return tree.Kind == syntax.Relation && strings.ContainsAny(tree.Text, "<>")
}

// ordered returns the lesser side of an inequality, then the greater. The sides of an equation stay in order.
func ordered(relation *syntax.Node) (lesser, greater *syntax.Node) {
	if strings.HasPrefix(relation.Text, ">") {
		return relation.Args[1], relation.Args[0]
	}
	return relation.Args[0], relation.Args[1]
}

func (r *reader) readUnknowns(entries []unknownEntry) {
	for i, e := range entries {
		u := &r.Unknowns[i]
		narrow := func(bound *float64, tighter func(a, b float64) float64, tree *syntax.Node) {
			if value, ok := r.numberOf(tree, "a bound"); ok {
				*bound = tighter(*bound, value)
			}
		}
		for _, relation := range e.relations {
			if lesser, greater := ordered(relation); greater.Source == u.Name {
				narrow(&u.Min, math.Max, lesser)
			} else {
				narrow(&u.Max, math.Min, greater)
			}
		}
		if it := e.Get("min"); !isInfinity(it) {
			narrow(&u.Min, math.Max, r.Parse(it))
		}
		if it := e.Get("max"); !isInfinity(it) {
			narrow(&u.Max, math.Min, r.Parse(it))
		}
		if u.Min >= u.Max {
			r.Fail(u.Position, fmt.Sprintf("no value of %s is above %s and below %s", u.Name, format(u.Min), format(u.Max)), "put the lower bound below the upper")
		}
		u.Guess = r.ownShaping(u, partFor(*u, r.Formula(e.Get("guess"))), "a guess", "")
		u.Form = r.ownShaping(u, r.Formula(e.Get("form")), "a form", "net")
		u.Penalty = r.positive(e.Get("penalty"), "a penalty")
		if u.Fitted {
			r.settleGuess(u)
		}
	}
}

// shaper is a formula that becomes part of the solution: a guess, a form, a feature or an activation.
type shaper struct {
	what string
	tree *syntax.Node
	// formula has the network's value, if it uses one, as the field after the last unknown.
	formula *expr.Node
	trace   *scope.Trace
}

// shaping reads a single shaper, or returns nil.
func (r *reader) shaping(tree *syntax.Node, what, placeholder string) *expr.Node {
	if v := r.shapings(tree, what, placeholder); r.isScalar(tree, v, what) {
		return v.Parts[0]
	}
	return nil
}

// shapings reads formulas of the axes and, if it is named, of a placeholder, which becomes expr.Input 0.
func (r *reader) shapings(tree *syntax.Node, what, placeholder string) scope.Value {
	// As a field the placeholder has derivatives, which the checks for smoothness need.
	field := r.g.Field(len(r.Unknowns), "")
	var locals map[string]scope.Value
	if placeholder != "" {
		locals = map[string]scope.Value{placeholder: scope.Scalar(field)}
	}
	v, trace := r.lower(tree, locals)
	if !r.free(tree, v, what, expr.Input) {
		return scope.Value{}
	}
	leaves := expr.Leaves(expr.Field, v.Parts...)
	if slices.ContainsFunc(leaves, func(leaf *expr.Node) bool { return leaf.Index == field.Index && leaf != field }) {
		r.FailIn(tree.Start, fmt.Sprintf("%s cannot hold a derivative of %s", what, placeholder), "use "+placeholder+" itself")
		return scope.Value{}
	}
	if placeholder != "" && !slices.Contains(leaves, field) {
		r.FailIn(tree.Start, fmt.Sprintf("%s must depend on %s", what, placeholder), "write it as an expression in "+placeholder)
		return scope.Value{}
	}
	formulas := r.final(v.Parts...)
	v.Parts = r.substitute(expr.Field, formulas, func(leaf *expr.Node) *expr.Node {
		if leaf == field {
			return r.g.Input(0)
		}
		return nil
	})
	if !r.free(tree, v, what, expr.Field) {
		return scope.Value{}
	}
	for _, formula := range formulas {
		r.shapers = append(r.shapers, shaper{what, tree, formula, trace})
	}
	return v
}
