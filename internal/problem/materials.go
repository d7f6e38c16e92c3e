package problem

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// Zones, and coefficients that jump under a derivative, divide the domain into cells. Neighbouring
// cells with the same equations form a material, within which every unknown is smooth.

const maxCuts, maxMaterials = 200, 32

// division is what a reader knows of the materials.
type division struct {
	zones []*zone
	// zoneOf has the zones of the unknowns that have one.
	zoneOf map[int]*zone
	// jumping lists the derivatives across jumps in the equations, and fixed the switches in them that are constant in each material.
	jumping []scope.Derivation
	fixed   []*expr.Node
	// unmatched marks the text of those derivatives that no interface takes care of.
	unmatched map[*syntax.Node]bool
	cuts      []cut
	cells     []*cell
	materials []*material
	borders   []*border
	// betweens finds the zones that a key of conditions lies between, and its further tests.
	betweens map[*item]between
}

// cell is the points at which each cut's test has a certain outcome.
type cell struct {
	outcomes string
	sample   []float64
	// kind tells apart the cells that have different equations or zones.
	kind     string
	material int
}

type material struct {
	name   string
	sample []float64
}

// Unmasked returns the residual as it is within the equation's region.
func (e Equation) Unmasked() *expr.Node {
	if e.Region == nil {
		return e.Residual
	}
	return e.Residual.Args[1]
}

// existence returns a function that tells whether the unknown exists at a point.
func (u Unknown) existence() func(point []float64) bool {
	if u.Region == nil {
		return func([]float64) bool { return true }
	}
	return holder(u.Region)
}

// OnlyIn returns a formula that is NaN outside a region, as are its derivatives. A nil region is all of the domain.
func OnlyIn(g *expr.Graph, region, formula *expr.Node) *expr.Node {
	if region == nil {
		return formula
	}
	region = g.Rewrite([]*expr.Node{region}, nil)[0]
	return g.Mul(g.Div(region, region), formula)
}

func (r *reader) readZonesOfUnknowns(entries []unknownEntry) {
	r.zoneOf = map[int]*zone{}
	for k, e := range entries {
		if z := r.zone(r.formula(e.get("in"))); z != nil && r.fillsSpace(k) {
			r.zoneOf[k], r.Unknowns[k].In, r.Unknowns[k].Region = z, z.name, z.inside
		} else if z != nil {
			r.unsupported(e.get("in").at, "in for an unknown that lacks a space axis", "remove in, or list all space axes under of")
		}
	}
}

func (r *reader) fillsSpace(unknown int) bool {
	return !slices.ContainsFunc(r.spaceAxes(), func(axis int) bool { return !r.Unknowns[unknown].Varies(axis) })
}

// zonesOf returns those that limit a statement: its own, and those of its unknowns.
func (r *reader) zonesOf(st statement) (zones []*zone) {
	if st.zone != nil {
		zones = append(zones, st.zone)
	}
	for _, leaf := range expr.Leaves(expr.Field, st.Residual) {
		if z := r.zoneOf[leaf.Index]; z != nil && !slices.Contains(zones, z) && !st.Residual.IsNonlocal() {
			zones = append(zones, z)
		}
	}
	return zones
}

// regionOf returns the test for where a statement applies, which is 1 if that is everywhere.
func (r *reader) regionOf(st statement) *expr.Node {
	var tests []*expr.Node
	for _, z := range r.zonesOf(st) {
		tests = append(tests, z.inside)
	}
	return r.g.Product(tests...)
}

func (r *reader) appliesIn(st statement, material int) bool {
	return holder(r.regionOf(st))(r.materials[material].sample)
}

func (r *reader) livesIn(unknown, material int) bool {
	return r.Unknowns[unknown].existence()(r.materials[material].sample)
}

// divide finds the materials and the borders between them.
func (r *reader) divide() {
	r.readBetweens()
	if !r.soundDomain || !r.soundEquations {
		return
	}
	r.findJumps()
	for _, z := range r.zones {
		r.cuts = append(r.cuts, z.cuts...)
	}
	if r.cuts == nil {
		return
	}
	surfaces := r.seams()
	for i, c := range r.cuts {
		for _, s := range c.surfaces {
			s.earlierCuts = i
			surfaces = append(surfaces, s)
		}
	}
	if len(r.cuts) <= maxCuts {
		r.findMaterials(surfaces)
	}
	if len(r.cuts) > maxCuts || len(r.materials) > maxMaterials || r.exhausted() {
		r.fail(r.sectionPosition("equations"), fmt.Sprintf("the domain has more than %d materials, or too many surfaces between them", maxMaterials), "join those that are alike in one shape, or smooth the jumps")
		r.materials, r.soundEquations = nil, false
		return
	}
	r.findBorders(surfaces)
	for k := range r.Unknowns {
		r.Unknowns[k].Pieces = r.piecesOf(k)
	}
}

// findJumps makes cuts of the switches in all that the equations differentiate across a jump.
func (r *reader) findJumps() {
	const most = 1000
	seen := map[*scope.Trace]bool{}
	for _, st := range r.terms[0].statements {
		if seen[st.trace] {
			continue
		}
		seen[st.trace] = true
		derivations := st.trace.Derivations()
		for _, d := range derivations[:min(len(derivations), most)] {
			switches := r.switches(d.Of)
			if switches == nil || r.exhausted() || r.findJump(d.Of, d.Axes, area{}) == nil {
				continue
			}
			parts := []*expr.Node{d.Of}
			if v := scope.Scalar(d.Of); v.IsComplex() {
				re, im := r.scope.Parts(d.Tree, v)
				parts = slices.Concat(re.Parts, im.Parts)
			}
			for _, part := range parts {
				r.jumping = append(r.jumping, scope.Derivation{Tree: d.Tree, Of: part, Axes: d.Axes})
			}
			for _, flipping := range switches {
				if slices.Contains(r.fixed, flipping) || len(r.cuts) > maxCuts {
					continue
				}
				if cuts, ok := r.cutsOf(flipping); ok {
					r.fixed, r.cuts = append(r.fixed, flipping), append(r.cuts, cuts...)
				}
			}
		}
	}
}

// withSwitches returns a formula with some switches replaced by their values at a point.
func (r *reader) withSwitches(formula *expr.Node, switches []*expr.Node, point []float64) *expr.Node {
	var fix func(n *expr.Node) *expr.Node
	fix = func(n *expr.Node) *expr.Node {
		if scope.Calls(n, "abs") {
			if sign := fix(r.g.Call("sign", n.Args[0])); sign != nil {
				return r.g.Mul(sign, r.g.Rewrite(n.Args, fix)[0])
			}
		}
		// x/abs(x) must have a value on the interface too.
		for i := 0; n.Kind == expr.Div && i < 2; i++ {
			if size := n.Args[i]; scope.Calls(size, "abs") && size.Args[0] == n.Args[1-i] {
				return fix(r.g.Call("sign", size.Args[0]))
			}
		}
		if n.Kind != expr.Call || !slices.Contains(switches, n) {
			return nil
		}
		return r.g.Const(expr.NewTape(n).At(point, nil)[0])
	}
	return r.g.Rewrite([]*expr.Node{formula}, fix)[0]
}

// cellFinder returns a function that gives the cell of a point, and adds it if it is new.
func (r *reader) cellFinder() func(point []float64) *cell {
	var tests []*expr.Node
	for _, c := range r.cuts {
		tests = append(tests, c.test)
	}
	p, outcomes, known := r.probe(tests...), make([]byte, len(tests)), map[string]*cell{}
	for _, c := range r.cells {
		known[c.outcomes] = c
	}
	return func(point []float64) *cell {
		r.effort += p.cost / 10
		for i, value := range p.tape.At(point, nil) {
			if outcomes[i] = 0; value != 0 {
				outcomes[i] = 1
			}
		}
		if known[string(outcomes)] == nil {
			c := &cell{outcomes: string(outcomes), sample: point, material: len(r.cells)}
			for _, z := range r.zones {
				c.kind += fmt.Sprint(holder(z.inside)(point))
			}
			for _, d := range r.jumping {
				c.kind += fmt.Sprintf("%p", r.withSwitches(d.Of, r.fixed, point))
			}
			known[c.outcomes], r.cells = c, append(r.cells, c)
		}
		return known[string(outcomes)]
	}
}

// findMaterials samples the cells, which have a surface beside them however thin they are, and joins neighbours of one kind.
func (r *reader) findMaterials(surfaces []surface) {
	const samples = 2000
	cellAt := r.cellFinder()
	for _, s := range surfaces {
		for _, pair := range s.pairs {
			a, b := cellAt(pair[0]), cellAt(pair[1])
			for i, old := 0, b.material; a.kind == b.kind && a.material != old && i < len(r.cells); i++ {
				if r.cells[i].material == old {
					r.cells[i].material = a.material
				}
			}
		}
	}
	for i := 0; i < samples && !r.exhausted(); i++ {
		if s := r.draw(area{}); s != nil {
			cellAt(s.point())
		}
	}
	numbers := map[int]int{}
	for _, c := range r.cells {
		if !hasKey(numbers, c.material) {
			numbers[c.material] = len(r.materials)
			r.materials = append(r.materials, &material{r.materialName(c.sample), c.sample})
		}
		c.material = numbers[c.material]
	}
}

func (r *reader) materialName(sample []float64) string {
	var names []string
	for _, z := range r.zones {
		if holder(z.inside)(sample) {
			names = append(names, z.name)
		}
	}
	number := fmt.Sprintf("material %d", len(r.materials)+1)
	if name := strings.Join(names, " * "); name == "" {
		return number
	} else if slices.ContainsFunc(r.materials, func(m *material) bool { return m.name == name }) {
		return name + " (" + number + ")"
	}
	return strings.Join(names, " * ")
}

// indicator returns a formula that is 1 in some materials and 0 in the others that the cells belong to.
// It asks only the tests that tell those cells apart, so that a point on a surface also falls in one of them.
func (r *reader) indicator(cells []*cell, materials ...int) *expr.Node {
	chosen := func(c *cell) bool { return slices.Contains(materials, c.material) }
	if !slices.ContainsFunc(cells, func(c *cell) bool { return chosen(c) != chosen(cells[0]) }) {
		if chosen(cells[0]) {
			return r.g.Const(1)
		}
		return r.g.Const(0)
	}
	for i := 0; ; i++ {
		var halves [2][]*cell
		for _, c := range cells {
			halves[c.outcomes[i]] = append(halves[c.outcomes[i]], c)
		}
		if halves[0] != nil && halves[1] != nil {
			return r.g.If(r.cuts[i].test, r.indicator(halves[1], materials...), r.indicator(halves[0], materials...))
		}
	}
}

func (r *reader) piecesOf(unknown int) (pieces []Piece) {
	cells := slices.DeleteFunc(slices.Clone(r.cells), func(c *cell) bool { return !r.livesIn(unknown, c.material) })
	if len(cells) == 0 {
		u := r.Unknowns[unknown]
		r.fail(u.Position, fmt.Sprintf("%s lies in %s, which holds no point of the domain", u.Name, u.In), "the domain is "+r.describeDomain())
		r.soundUnknowns = false
	}
	for m := range r.materials {
		if r.livesIn(unknown, m) {
			pieces = append(pieces, Piece{m, r.indicator(cells, m)})
		}
	}
	if len(pieces) < 2 || !r.fillsSpace(unknown) {
		return nil
	}
	return pieces
}

// checkCountInMaterials is the count of equations where they differ from one material to the next.
func (r *reader) checkCountInMaterials() {
	for _, st := range r.terms[0].statements {
		if r.materialsOf(st) == nil {
			r.fail(st.Position, syntax.Brief(st.Name)+" holds nowhere", "check that its shape and those of its unknowns overlap within the domain")
			return
		}
	}
	for m, material := range r.materials {
		equations := slices.DeleteFunc(slices.Clone(r.terms[0].statements), func(st statement) bool { return !r.appliesIn(st, m) })
		whole, all := 0, 0
		for k, u := range r.Unknowns {
			if r.livesIn(k, m) {
				if all++; u.Of == nil && !u.Source {
					whole++
				}
			}
		}
		s := r.spot(area{})
		for axis, at := range material.sample {
			s.values[r.g.Axis(axis)] = math.Round(at/r.Axes[axis].closeness(at)) * r.Axes[axis].closeness(at)
		}
		cause := fmt.Sprintf("the problem has %s for %s in %s, as at %s", scope.Count(len(equations), "equation"), scope.Count(whole, "unknown"), material.name, s.describe(r.spaceLeaves()...))
		if len(equations) < whole {
			r.fail(r.sectionPosition("equations"), cause, "give one equation for each unknown there, or limit the unknown with in")
		} else if len(equations) > all {
			r.fail(equations[all].Position, cause, "subtract one shape from the other where they overlap")
		}
	}
}

func (r *reader) materialsOf(st statement) (materials []int) {
	for m := range r.materials {
		if r.appliesIn(st, m) {
			materials = append(materials, m)
		}
	}
	return materials
}

// maskByMaterial gives each equation a copy for each of the forms that it takes, and limits all statements to their regions.
func (r *reader) maskByMaterial() {
	for i, t := range r.terms {
		var masked []statement
		for _, st := range t.statements {
			forms := map[*expr.Node][]int{}
			for _, m := range r.materialsOf(st) {
				form := st.Residual
				if i == 0 {
					form = r.withSwitches(form, r.fixed, r.materials[m].sample)
				}
				forms[form] = append(forms[form], m)
			}
			if t.isBetween || len(forms) == 0 || len(forms[st.Residual]) == len(r.materials) {
				masked = append(masked, st)
				continue
			}
			for _, form := range slices.SortedFunc(maps.Keys(forms), func(a, b *expr.Node) int { return forms[a][0] - forms[b][0] }) {
				masked = append(masked, r.limited(st, form, forms[form]))
			}
		}
		t.statements = masked
	}
}

func (r *reader) limited(st statement, form *expr.Node, materials []int) statement {
	if st.Residual = form; len(materials) == len(r.materials) || form.Is(0) {
		return st
	}
	var names []string
	for _, m := range materials {
		names = append(names, r.materials[m].name)
	}
	st.Materials, st.In, st.Region = materials, scope.List(names), r.indicator(r.cells, materials...)
	st.Residual = r.g.If(st.Region, form, r.g.Const(0))
	return st
}

// reaching returns the conditions whose unknowns exist on some of a face.
func (r *reader) reaching(statements []statement, f face) []statement {
	return slices.DeleteFunc(slices.Clone(statements), func(st statement) bool {
		region, place := r.regionOf(st), f.Place
		if region.Is(1) {
			return false
		}
		if place.Patch != nil {
			return place.Patch.Passing(region) == nil
		}
		place.Test = r.g.Product(append(r.testsOf(place), region)...)
		return r.share(place) == 0
	})
}

// checkReach refuses a condition whose unknowns exist on none of its faces.
func (r *reader) checkReach(statements []statement, faces []face) {
	for i, st := range statements {
		if zones := r.zonesOf(st); zones != nil && faces != nil && !slices.ContainsFunc(faces, func(f face) bool { return len(r.reaching(statements[i:i+1], f)) > 0 }) {
			r.fail(st.Position, fmt.Sprintf("no point of this place lies in %s, where %s applies", zones[len(zones)-1].name, syntax.Brief(st.Text)), "move it to a place in that shape, or between it and another")
		}
	}
}

// HasMaterials reports whether some unknown has pieces, or exists in a part of the domain only.
func (p *Problem) HasMaterials() bool {
	return slices.ContainsFunc(p.Unknowns, func(u Unknown) bool { return u.Pieces != nil || u.Region != nil })
}
