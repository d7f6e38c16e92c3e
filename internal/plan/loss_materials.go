package plan

import (
	"cmp"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// An unknown that spans several materials has an output of its network for each, and so may have a kink or a jump between them.

// piecewise returns an unknown's output in whichever material a point lies.
func (f *formulator) piecewise(unknown int) *expr.Node {
	var terms []*expr.Node
	for i, piece := range f.Problem.Unknowns[unknown].Pieces {
		terms = append(terms, f.g.Mul(f.own(piece.Inside), f.g.Field(f.outlets[unknown].field+i, "")))
	}
	return f.g.Sum(terms...)
}

// regionOf returns the formula that is 1 where an unknown exists, and 0 elsewhere.
func (f *formulator) regionOf(unknown int) *expr.Node {
	return f.own(cmp.Or(f.Problem.Unknowns[unknown].Region, f.g.Const(1)))
}

// limitedTo returns a residual in a region, which may be nil for all of the domain, and 0 elsewhere.
func (f *formulator) limitedTo(region, residual *expr.Node) *expr.Node {
	if region == nil {
		return residual
	}
	return f.g.If(f.own(region), residual, f.g.Const(0))
}

// rowSet adds up residuals that hold in different materials, so that no point has rows that are always zero.
type rowSet struct {
	rows []*expr.Node
	// taken lists the materials that each row has a residual for, or is nil if that is all of them.
	taken [][]int
}

func (f *formulator) addRow(set *rowSet, e *problem.Equation, residual *expr.Node) {
	residual = f.limitedTo(e.Region, residual)
	for i := 0; e.Materials != nil && i < len(set.rows); i++ {
		if set.taken[i] != nil && !slices.ContainsFunc(e.Materials, func(m int) bool { return slices.Contains(set.taken[i], m) }) {
			set.rows[i], set.taken[i] = f.g.Add(set.rows[i], residual), slices.Concat(set.taken[i], e.Materials)
			return
		}
	}
	set.rows, set.taken = append(set.rows, residual), append(set.taken, e.Materials)
}

// folded returns a formula of an interface with each unknown the same on both sides.
func (s *survey) folded(n *expr.Node) *expr.Node {
	return s.g.Substitute(n, expr.Field, func(leaf *expr.Node) *expr.Node { return s.g.Field(leaf.Index%len(s.Unknowns), leaf.Order) })
}

// joins returns the conditions on interfaces, folded.
func (s *survey) joins() (residuals []*expr.Node) {
	for _, between := range s.Interfaces {
		for _, e := range between.Equations {
			residuals = append(residuals, s.folded(e.Residual))
		}
	}
	return residuals
}

// surveyInterface returns its conditions, with folded leaves and partials.
func (s *survey) surveyInterface(between problem.Interface) (conditions []*surveyed) {
	points := s.spread(between.Place)
	for i, equation := range between.Equations {
		e := &surveyed{source: &between.Equations[i], residual: s.own(equation.Residual), points: points}
		leaves := expr.Leaves(expr.Field, e.residual)
		for i, partial := range s.g.Partials(e.residual, leaves) {
			e.leaves, e.partials = append(e.leaves, s.folded(leaves[i])), append(e.partials, s.folded(partial))
		}
		conditions = append(conditions, e)
	}
	return conditions
}

// expectedResidual is residualSize, less where the plan has found a contrast between conductors.
func (f *formulator) expectedResidual(e *surveyed) float64 {
	return f.survey.residualSize(e, f.Scales) / max(1, f.contrasts[e.source])
}

// addInterfaces adds a term for each, and to the ansatz the pieces of the unknowns that they need.
func (f *formulator) addInterfaces() {
	g, s, count := f.g, f.survey, len(f.Problem.Unknowns)
	pieces := map[[2]int]int{}
	for _, between := range s.Interfaces {
		var residuals []*expr.Node
		for _, e := range s.surveyInterface(between) {
			residual := g.Substitute(e.residual, expr.Field, func(leaf *expr.Node) *expr.Node {
				k, material := leaf.Index%count, between.Sides[leaf.Index/count]
				piece := slices.IndexFunc(s.Unknowns[k].Pieces, func(p problem.Piece) bool { return p.Material == material })
				if piece < 0 {
					return nil
				}
				if key := [2]int{k, piece}; pieces[key] == 0 {
					pieces[key], f.pieces = len(f.Ansatz.Unknowns), f.pieces+1
					f.Ansatz.Unknowns = append(f.Ansatz.Unknowns, f.form(k, g.Field(f.outlets[k].field+piece, ""), f.trials[k]))
				}
				return g.Field(pieces[[2]int{k, piece}], leaf.Order)
			})
			size, weight := f.expectedResidual(e), 1.0
			if s.Train.EqualWeights {
				weight = size * size
			}
			residuals = append(residuals, f.scaled(residual, size, weight))
		}
		f.addTerm(Term{Name: between.Name, Place: between.Place}, residuals)
	}
}

// shareValues gives unknowns of different materials, which a condition makes about equal, the values that conditions give either.
func (s *survey) shareValues(given [][]float64) {
	var links [][2]int
	for _, e := range s.conditions() {
		var values []int
		for i, leaf := range e.leaves {
			if leaf.Order == "" && s.Unknowns[leaf.Index].Region != nil {
				values = append(values, i)
			}
		}
		if len(values) == 2 && s.g.Add(e.partials[values[0]], e.partials[values[1]]).Is(0) {
			links = append(links, [2]int{e.leaves[values[0]].Index, e.leaves[values[1]].Index})
		}
	}
	leader := make([]int, len(given))
	for k := range leader {
		leader[k] = k
	}
	for _, link := range links {
		if a, b := leader[link[0]], leader[link[1]]; a != b {
			given[a] = slices.Concat(given[a], given[b])
			for k := range leader {
				if leader[k] == b {
					leader[k] = a
				}
			}
		}
	}
	for k := range given {
		given[k] = given[leader[k]]
	}
}

// Attentions returns the weight of a point in the error estimate: one for all unknowns, or if some exist in part of the domain only, one for each.
func (f *Formulation) Attentions() []*expr.Node {
	if !slices.ContainsFunc(f.Regions, func(region *expr.Node) bool { return !region.Is(1) }) {
		return []*expr.Node{f.Attention}
	}
	g := expr.NewGraph()
	attentions := g.Rewrite(append(slices.Clone(f.Regions), f.Attention), nil)
	for k := range f.Regions {
		attentions[k] = g.Mul(attentions[k], attentions[len(f.Regions)])
	}
	return attentions[:len(f.Regions)]
}
