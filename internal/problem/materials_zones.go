package problem

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

// zone is a part of the domain that the file names after in or between: a shape, or a test such as x < 0.4.
type zone struct {
	name, source string
	// inside is 1 in the zone and on its edge, and 0 elsewhere.
	inside *expr.Node
	cuts   []cut
}

// afterWord parses what follows the first word of a key, such as in or between. It is nil for another key, and after a mistake.
func (r *reader) afterWord(key *document.Item, word string) *syntax.Node {
	if !strings.HasPrefix(key.Text, word+" ") {
		return nil
	}
	rest := *key
	rest.Text, rest.At.Column = key.Text[len(word):], key.At.Column+len(word)
	return r.Parse(&rest)
}

// zone returns the one that a tree names, or nil after a mistake.
func (r *reader) zone(tree *syntax.Node) *zone {
	if tree == nil || !r.soundDomain {
		return nil
	}
	z := &zone{name: syntax.Brief(words.OneLine(tree.Source)), source: tree.Source}
	if i := slices.IndexFunc(r.zones, func(old *zone) bool { return old.source == tree.Source }); i >= 0 {
		return r.zones[i]
	}
	read := r.readShapeZone
	if tree.Kind == syntax.Relation || tree.Is("and") || tree.Is("or") || tree.Is("not") {
		read = r.readTestZone
	}
	if !r.Sound(func() { read(z, tree) }) {
		return nil
	}
	if slices.ContainsFunc(expr.Leaves(expr.Axis, z.inside), func(axis *expr.Node) bool { return r.Axes[axis.Index].Role == Time }) {
		r.Unsupported(r.Locate(tree.Start), "a material that moves", "change to coordinates in which it is at rest")
		return nil
	}
	z.inside = r.closed(z)
	if r.isShape(tree) {
		z.cuts[0].test = z.inside
	}
	r.zones = append(r.zones, z)
	return z
}

func (r *reader) readShapeZone(z *zone, tree *syntax.Node) {
	body := r.bodyOf(tree)
	if body == nil {
		return
	}
	if z.inside = body.Indicator(r.g); z.inside != nil {
		if surfaces, ok := r.surfacesOf(body); ok {
			z.cuts = []cut{{z.inside, surfaces}}
			return
		}
	}
	r.Unsupported(r.Locate(tree.Start), "a material whose shape holds a curve, a file or a polygon of many sides",
		"build it from boxes, disks, balls, cylinders, small polygons and where")
}

func (r *reader) readTestZone(z *zone, tree *syntax.Node) {
	v := r.placeValue(tree)
	if v.Failed() {
		return
	}
	z.inside = r.g.Product(v.Parts...)
	for _, test := range r.switches(z.inside) {
		cuts, ok := r.cutsOf(test)
		z.cuts = append(z.cuts, cuts...)
		if !ok {
			r.FailIn(tree.Start, "the edge of "+z.name+" cannot be followed",
				"name a shape; a curved edge needs 2 or 3 space axes, and parts larger than a hundredth of the domain")
		}
	}
}

// closed returns a zone's test with the ties of its comparisons broken. A point on the
// domain's boundary counts as the domain just within does, and one on the zone's own edge is in it.
func (r *reader) closed(z *zone) *expr.Node {
	// Each pair of points straddles a surface, and the first is the side that decides.
	var pairs [][2][]float64
	for _, c := range r.boundaryWithout(nil) {
		if f, _ := r.face(c, ""); c.sides == nil && r.normal(f.Place) != nil {
			pairs = append(pairs, r.surface(f, r.normal(f.Place), -1).pairs...)
		}
	}
	for _, s := range r.seams() {
		for _, pair := range s.pairs {
			for _, inner := range pair {
				outer := slices.Clone(inner)
				outer[s.seam] = 2*r.Axes[s.seam].snapToEnd(inner[s.seam]) - inner[s.seam]
				pairs = append(pairs, [2][]float64{inner, outer})
			}
		}
	}
	holds := holder(z.inside)
	for _, c := range z.cuts {
		for _, s := range c.surfaces {
			for _, pair := range s.pairs {
				if holds(pair[1]) {
					pair[0], pair[1] = pair[1], pair[0]
				}
				if holds(pair[0]) && !holds(pair[1]) {
					pairs = append(pairs, pair)
				}
			}
		}
	}
	var bias func(n *expr.Node) *expr.Node
	bias = func(n *expr.Node) *expr.Node {
		if !n.Calls("<", "<=") {
			return nil
		}
		args := r.g.Rewrite(n.Args, bias)
		return r.g.Like(n, args[0], r.g.Add(args[1], r.g.Const(tieBreak(r.levelOf(n), pairs))))
	}
	return r.g.RewriteOne(z.inside, bias)
}

// tieBreak returns what to add to a level so that, midway between the points of a pair, it mostly has its sign at the first.
func tieBreak(level *expr.Node, pairs [][2][]float64) float64 {
	const share, tied = 0.01, 0.01
	tape, votes, least := expr.NewTape(level), 0, math.Inf(1)
	for _, pair := range pairs {
		first := tape.At(pair[0], nil)[0]
		if second := tape.At(pair[1], nil)[0]; math.Abs(first+second) < tied*math.Abs(first) {
			votes, least = votes+cmp.Compare(first, 0), min(least, math.Abs(first))
		}
	}
	if votes == 0 {
		return 0
	}
	return math.Copysign(share*least, float64(votes))
}

// holder returns a function that tells whether a test of the axes holds at a point.
func holder(test *expr.Node) func(point []float64) bool {
	tape := expr.NewTape(test)
	return func(point []float64) bool { return tape.At(point, nil)[0] != 0 }
}

// zonedStatements returns those of an entry of equations. Under a name such as in solid it may hold several, with or without names.
func (r *reader) zonedStatements(e document.Entry) (found []statement) {
	if !strings.HasPrefix(e.Key.Text, "in ") {
		return r.statements(e.Key.Text, e.Value)
	}
	z := r.zone(r.afterWord(e.Key, "in"))
	if z == nil {
		r.FailSilently()
		return nil
	}
	for _, member := range e.Value.Members() {
		for _, named := range member.Entries {
			found = append(found, r.statements(named.Key.Text, named.Value)...)
		}
		if len(member.Entries) == 0 {
			found = append(found, r.statements("", member)...)
		}
	}
	for i := range found {
		found[i].zone = z
	}
	return found
}
