package problem

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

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
	region = g.Own(region)
	return g.Mul(g.Div(region, region), formula)
}

func (r *reader) readZonesOfUnknowns(entries []unknownEntry) {
	r.zoneOf, r.zoneTrees = map[int]*zone{}, map[int]*syntax.Node{}
	for k, e := range entries {
		tree := r.Formula(e.Get("in"))
		if z := r.zone(tree); z != nil && r.fillsSpace(k) {
			r.zoneOf[k], r.zoneTrees[k], r.Unknowns[k].In, r.Unknowns[k].Region = z, tree, z.name, z.inside
		} else if z != nil {
			r.Unsupported(e.Get("in").At, "in for an unknown that lacks a space axis", "remove in, or list all space axes under of")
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
	for _, state := range expr.States(st.Residual) {
		if z := r.zoneOf[state.Index]; z != nil && !slices.Contains(zones, z) && !r.isMovedInSpace(state) {
			zones = append(zones, z)
		}
	}
	return zones
}

func (r *reader) isMovedInSpace(state *expr.Node) bool {
	return state.Kind == expr.Moved && slices.ContainsFunc(r.spaceAxes(), func(axis int) bool { return state.Site()[axis] != nil })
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

// checkCountInMaterials is the count of equations where they differ from one material to the next.
func (r *reader) checkCountInMaterials() {
	for _, st := range r.terms[0].statements {
		if r.materialsOf(st) == nil {
			r.Fail(st.Position, syntax.Brief(st.Name)+" holds nowhere", "check that its shape and those of its unknowns overlap within the domain")
			return
		}
	}
	for m, material := range r.materials {
		equations := slices.DeleteFunc(slices.Clone(r.terms[0].statements), func(st statement) bool { return !r.appliesIn(st, m) })
		whole, all := 0, 0
		for k, u := range r.Unknowns {
			if r.livesIn(k, m) {
				all++
				if u.Of == nil && !u.Source {
					whole++
				}
			}
		}
		s := r.spot(area{})
		for axis, at := range material.sample {
			s.values[r.g.Axis(axis)] = math.Round(at/r.Axes[axis].closeness(at)) * r.Axes[axis].closeness(at)
		}
		cause := fmt.Sprintf("the problem has %s for %s in %s, as at %s", words.Count(len(equations), "equation"),
			words.Count(whole, "unknown"), material.name, s.describe(r.spaceLeaves()...))
		if len(equations) < whole {
			r.Fail(r.sectionPosition("equations"), cause, "give one equation for each unknown there, or limit the unknown with in")
		} else if len(equations) > all {
			r.Fail(equations[all].Position, cause, "subtract one shape from the other where they overlap")
		} else if len(equations) > whole {
			r.checkCountAlongAxes(equations, func(k int) bool { return r.livesIn(k, m) })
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
	st.Residual = form
	if len(materials) == len(r.materials) || form.Is(0) {
		return st
	}
	var names []string
	for _, m := range materials {
		names = append(names, r.materials[m].name)
	}
	st.Materials, st.In, st.Region = materials, words.List(names), r.indicator(r.cells, materials...)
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
		if zones := r.zonesOf(st); zones != nil && faces != nil &&
			!slices.ContainsFunc(faces, func(f face) bool { return len(r.reaching(statements[i:i+1], f)) > 0 }) {
			r.Fail(st.Position, fmt.Sprintf("no point of this place lies in %s, where %s applies", zones[len(zones)-1].name, syntax.Brief(st.Text)),
				"move it to a place in that shape, or between it and another")
		}
	}
}

// HasMaterials reports whether some unknown has pieces, or exists in a part of the domain only.
func (p *Problem) HasMaterials() bool {
	return slices.ContainsFunc(p.Unknowns, func(u Unknown) bool { return u.Pieces != nil || u.Region != nil })
}

// zoneTexts returns what limits the unknowns that exist in a part of the domain only, by index.
func (r *reader) zoneTexts() (texts map[int]string) {
	for k, tree := range r.zoneTrees {
		if texts == nil {
			texts = map[int]string{}
		}
		texts[k] = tree.Source
	}
	return texts
}
