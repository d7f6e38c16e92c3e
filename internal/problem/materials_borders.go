package problem

import (
	"maps"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// border is the part of a surface that has one material behind it and another ahead.
type border struct {
	surface
	sides [2]int
	// given holds the file's conditions on it that take an unknown from a certain side.
	given []join
	// used marks the unknowns that any of the file's conditions on it holds.
	used map[int]bool
}

// between is a place such as between solid and fluid.
type between struct {
	zones [2]*zone
	tests []*expr.Node
}

func isBetween(key *document.Item) bool { return strings.HasPrefix(key.Text, "between ") }

func (r *reader) readBetweens() {
	r.betweens = map[*document.Item]between{}
	for _, e := range r.file.Get("conditions").Members() {
		for _, e := range e.Entries {
			tree := r.afterWord(e.Key, "between")
			if tree == nil {
				continue
			}
			parts := tree.Split("and")
			if len(parts) < 2 {
				r.FailIn(tree.Start, "between needs two shapes", "write it like between solid and fluid")
				continue
			}
			b := between{zones: [2]*zone{r.zone(parts[0]), r.zone(parts[1])}}
			for _, test := range parts[2:] {
				b.tests = append(b.tests, r.placeValue(test).Parts...)
			}
			if !slices.Contains(b.zones[:], nil) {
				r.betweens[e.Key] = b
			}
		}
	}
}

// findBorders divides each surface among the pairs of materials that it parts. Where surfaces coincide, the first counts.
func (r *reader) findBorders(surfaces []surface) {
	cellAt := r.cellFinder()
	for _, s := range surfaces {
		pairs := map[[2]int][][2][]float64{}
		for _, pair := range s.pairs {
			sides := [2]int{cellAt(pair[0]).material, cellAt(pair[1]).material}
			pairs[sides] = append(pairs[sides], pair)
		}
		isOwn := func(pair [2][]float64) bool {
			return cellAt(pair[0]).outcomes[:s.earlierCuts] == cellAt(pair[1]).outcomes[:s.earlierCuts]
		}
		for _, sides := range slices.SortedFunc(maps.Keys(pairs), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
			b := &border{surface: s, sides: sides, used: map[int]bool{}}
			b.pairs = pairs[sides]
			if sides[0] == sides[1] || !slices.ContainsFunc(b.pairs, isOwn) {
				continue
			}
			if len(pairs) > 1 {
				b.Place = r.narrowed(b.Place, r.g.Mul(r.beside(s, 0, r.indicator(r.cells, sides[0])), r.beside(s, 1, r.indicator(r.cells, sides[1]))))
			}
			b.name = "between " + r.materials[sides[0]].name + " and " + r.materials[sides[1]].name
			for _, axis := range slices.Sorted(maps.Keys(b.pins())) {
				b.name += " at " + r.Axes[axis].Name + " = " + format(b.pins()[axis])
			}
			r.borders = append(r.borders, b)
		}
	}
}

// narrowed returns the part of a place that passes a test, or all of it if none is found to.
func (r *reader) narrowed(place Place, test *expr.Node) Place {
	if p := place.Patch.Passing(test); p != nil {
		place.Patch = p
	} else if !test.Is(1) {
		place.Test = r.g.Product(append(r.testsOf(place), test)...)
	}
	return place
}

// onSide returns a formula as it is on one side of a border, with the unknowns of side 1 counted from the number of unknowns.
func (r *reader) onSide(b *border, side int, formula *expr.Node) *expr.Node {
	formula = r.fixedOnSide(b, side, formula)
	return r.substituteIn(formula, expr.Field, func(leaf *expr.Node) *expr.Node {
		own := side
		if !r.livesIn(leaf.Index, b.sides[side]) {
			own = 1 - side
		}
		if r.Unknowns[leaf.Index].Pieces == nil {
			own = 0
		}
		return r.g.Field(leaf.Index+own*len(r.Unknowns), leaf.Order)
	})
}

// fixedOnSide settles the switches that flip on a border, and those that are constant in the material on one side.
func (r *reader) fixedOnSide(b *border, side int, formula *expr.Node) *expr.Node {
	formula = r.withSwitches(formula, r.fixed, b.pairs[0][side])
	flipping := r.switches(formula)
	return r.g.RewriteOne(formula, func(n *expr.Node) *expr.Node {
		switch {
		case n.Kind == expr.Axis && n.Index == b.seam && side == 1:
			return r.g.Const(r.Axes[n.Index].Lo)
		case slices.Contains(flipping, n):
			return r.beside(b.surface, side, n)
		}
		return nil
	})
}

// secondSide is the name of the factor that marks the right side of a condition between two materials. No file can type it.
const secondSide = "second side"

// readBetween reads the conditions at a place between two zones. The left side of each is taken in the first, and the right side in the second.
func (r *reader) readBetween(e document.Entry) {
	place, sound := r.betweens[e.Key]
	if !sound || !r.soundEquations {
		r.FailSilently()
		return
	}
	marker := r.g.Input(len(r.Axes))
	if r.scope.Find(secondSide) == nil {
		r.scope.Declare(&scope.Symbol{Name: secondSide, Value: scope.Scalar(marker)})
	}
	var statements []statement
	for _, member := range e.Value.Members() {
		if tree := r.Formula(member); tree != nil {
			for _, relation := range tree.Statements() {
				statements = append(statements, r.statementsOf("", withSecondSide(relation))...)
			}
		}
	}
	statements = slices.DeleteFunc(statements, func(st statement) bool { return !r.hasUnknown(st) })
	found := false
	for _, b := range r.borders {
		leaves := func(first int) bool {
			return holder(place.zones[0].inside)(b.pairs[0][first]) && holder(place.zones[1].inside)(b.pairs[0][1-first])
		}
		if leaves(0) == leaves(1) {
			continue
		}
		first := 0
		if leaves(1) {
			first = 1
		}
		r.addBetween(e.Key, b, first, r.g.Product(place.tests...), statements)
		found = true
	}
	if !found {
		r.Fail(e.Key.At, "the place "+syntax.Brief(e.Key.Text)+" holds no point", "check that the two shapes touch within the domain")
	}
}

func withSecondSide(relation *syntax.Node) *syntax.Node {
	if !relation.Is("=") {
		return relation
	}
	marked, name, product := *relation, *relation.Args[1], *relation.Args[1]
	name.Kind, name.Text, name.Args = syntax.Name, secondSide, nil
	product.Kind, product.Text, product.Args = syntax.Operator, "*", []*syntax.Node{&name, relation.Args[1]}
	marked.Args = []*syntax.Node{relation.Args[0], &product}
	return &marked
}

// addBetween puts conditions on a border. Those whose unknowns are all in one piece make an ordinary term.
func (r *reader) addBetween(key *document.Item, b *border, first int, test *expr.Node, statements []statement) {
	t := &term{Term: Term{Name: b.name, Place: r.narrowed(b.Place, test)}, key: key, isBetween: true}
	if first == 1 {
		t.Name = strings.Replace(b.name, r.materials[b.sides[0]].name+" and "+r.materials[b.sides[1]].name,
			r.materials[b.sides[1]].name+" and "+r.materials[b.sides[0]].name, 1)
	}
	for _, st := range statements {
		var parts [2]*expr.Node
		for i := range parts {
			parts[i] = r.substituteIn(st.Residual, expr.Input, func(leaf *expr.Node) *expr.Node {
				if component := b.normal[leaf.Index]; component != nil {
					return r.g.Scale(float64(1-2*first), component)
				}
				if leaf.Index == len(r.Axes) && i == 1 {
					return nil
				}
				return r.g.Const(0)
			})
		}
		parts[1] = r.g.PartialBy(parts[1], r.g.Input(len(r.Axes)))
		leaves, split := expr.Leaves(expr.Field, parts[:]...), false
		for _, leaf := range leaves {
			u := r.Unknowns[leaf.Index]
			b.used[leaf.Index], split = true, split || u.Pieces != nil
			if !r.livesIn(leaf.Index, b.sides[0]) && !r.livesIn(leaf.Index, b.sides[1]) {
				r.Fail(st.Position, u.Name+" exists on neither side "+t.Name, "it lies in "+u.In)
				return
			}
		}
		st.Residual = r.g.Add(r.onSide(b, first, parts[0]), r.onSide(b, 1-first, parts[1]))
		switch {
		case !st.Residual.Uses(expr.Field):
		case !split:
			t.statements = append(t.statements, st)
		case !test.Is(1) || st.Residual.IsNonlocal():
			r.Unsupported(st.Position, "an integral or a part of an interface, for an unknown that has several materials,",
				"give each material an unknown of its own, with in")
		default:
			b.given = append(b.given, r.givenJoin(b, st, parts))
		}
	}
	if len(t.statements) > 0 {
		r.terms = append(r.terms, t)
	}
}

// hasTwoSidedConditions reports whether the file puts conditions across an axis that no term holds, and no count sees.
func (r *reader) hasTwoSidedConditions(axis int) bool {
	return r.Axes[axis].Role == Space && len(r.zoneOf) > 0 && slices.ContainsFunc(r.borders, func(b *border) bool { return b.given != nil })
}
