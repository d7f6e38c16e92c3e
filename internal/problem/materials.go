package problem

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/document"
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
	// zoneTrees has them as typed.
	zoneTrees map[int]*syntax.Node
	// jumping lists the derivatives across jumps in the equations, and fixed the switches in them that are constant in each material.
	jumping []scope.Derivation
	fixed   []*expr.Node
	// unmatched marks the text of those derivatives that no interface takes care of.
	unmatched map[*syntax.Node]bool
	cuts      []cut
	cells     []*cell
	materials []*material
	borders   []*border
	kinks     []Kink
	// betweens finds the zones that a key of conditions lies between, and its further tests.
	betweens map[*document.Item]between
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
	isNeeded := r.cuts != nil || r.zones != nil
	r.findSteps()
	if r.cuts == nil && !isNeeded {
		return
	}
	if slices.ContainsFunc(r.Axes, Axis.IsUnbounded) {
		r.Unsupported(r.sectionPosition("equations"), "an unbounded axis together with several materials",
			"end the range where the solution has died away, and put a condition there")
		r.soundEquations = false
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
	if tooMany := len(r.cuts) > maxCuts || len(r.materials) > maxMaterials || r.exhausted(); tooMany && !isNeeded {
		r.materials = nil
		return
	} else if tooMany {
		r.Fail(r.sectionPosition("equations"), fmt.Sprintf("the domain has more than %d materials, or too many surfaces between them", maxMaterials),
			"join those that are alike in one shape, or smooth the jumps")
		r.materials, r.soundEquations = nil, false
		return
	}
	r.findBorders(surfaces)
	for k := range r.Unknowns {
		r.Unknowns[k].Pieces = r.piecesOf(k)
	}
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
			outcomes[i] = 0
			if value != 0 {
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
			for _, st := range r.terms[0].statements {
				c.kind += fmt.Sprintf("%p", r.withSwitches(st.Residual, r.fixed, point))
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
		r.Fail(u.Position, fmt.Sprintf("%s lies in %s, which holds no point of the domain", u.Name, u.In), "the domain is "+r.describeDomain())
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
