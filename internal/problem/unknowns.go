package problem

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/document"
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

func (r *reader) declareEach(list *document.Item, kind scope.Kind, keys document.Section) (unknowns []unknownEntry) {
	for _, e := range r.namedEntries(list) {
		name, relations := r.declaredName(e.Key)
		if name == nil {
			continue
		}
		u := unknownEntry{relations: relations}
		if value := e.Value; kind == scope.Fitted && value.Is(document.Scalar) {
			u.Given = map[string]document.Entry{"guess": e}
		} else if value != nil && value.Kind != document.Empty && (value.Kind != document.Mapping || len(value.Entries) > 0) {
			u.Options = r.Options(value, keys)
		}
		symbol := &scope.Symbol{Name: name.Text, Kind: kind}
		if len(r.Unknowns) >= maxUnknowns {
			r.Fail(r.file.Given["unknowns"].Key.At, fmt.Sprintf("there are more than %d unknowns", maxUnknowns), "use fewer")
			r.declare(e.Key, symbol)
			continue
		}
		if !r.declare(e.Key, symbol) {
			continue
		}
		symbol.Value = scope.Scalar(r.g.Field(len(r.Unknowns), ""))
		r.Unknowns = append(r.Unknowns,
			Unknown{Name: name.Text, Position: e.Key.At, Min: math.Inf(-1), Max: math.Inf(1), Fitted: kind == scope.Fitted})
		unknowns = append(unknowns, u)
		if r.Flag(u.Get("complex")) {
			r.makeComplex(symbol, u)
			unknowns = append(unknowns, u)
		}
	}
	return unknowns
}

// namedEntries returns an entry for each name in a list or a mapping. One that stands alone has no value.
func (r *reader) namedEntries(list *document.Item) (entries []document.Entry) {
	for _, member := range list.Members() {
		switch {
		case !r.Expect(member, "a list of names, such as [rho > 0, u]", document.Scalar, document.Mapping):
		case member.Kind == document.Scalar:
			entries = append(entries, document.Entry{Key: member})
		default:
			entries = append(entries, member.Entries...)
		}
	}
	return entries
}

// declaredName reads a key such as u or 0 < c < 1. After a mistake the name is nil, unless it is plain what was meant.
func (r *reader) declaredName(key *document.Item) (name *syntax.Node, relations []*syntax.Node) {
	tree := r.Parse(key)
	if tree == nil || tree.Kind == syntax.Name {
		return tree, nil
	}
	relations = tree.Split("and")
	if name = r.boundedName(relations); name != nil {
		return name, relations
	}
	r.Fail(key.At, syntax.Brief(key.Text)+" does not declare an unknown", "write a name alone or with bounds: u, rho > 0, 0 < c < 1")
	if tree.Kind == syntax.Call {
		return tree, nil
	}
	return nil, nil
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
		r.readBounds(u, e)
		u.Guess = r.ownShaping(u, partFor(*u, r.Formula(e.Get("guess"))), "a guess", "")
		u.Form = r.ownShaping(u, r.Formula(e.Get("form")), "a form", "net")
		u.Penalty = r.positive(e.Get("penalty"), "a penalty")
		if u.Fitted {
			r.settleGuess(u)
		}
	}
}

// readBounds takes the tightest of those in the unknown's name and in its options.
func (r *reader) readBounds(u *Unknown, e unknownEntry) {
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
	option := func(bound *float64, tighter func(a, b float64) float64, it *document.Item) {
		if isInfinity(it) {
			*bound = tighter(*bound, r.readEnd(it))
		} else {
			narrow(bound, tighter, r.Parse(it))
		}
	}
	option(&u.Min, math.Max, e.Get("min"))
	option(&u.Max, math.Min, e.Get("max"))
	if u.Min >= u.Max {
		r.Fail(u.Position, fmt.Sprintf("no value of %s is above %s and below %s", u.Name, format(u.Min), format(u.Max)),
			"put the lower bound below the upper")
	}
}
