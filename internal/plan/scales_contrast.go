package plan

import (
	"maps"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// A good conductor within a poor one takes its level from the small flux that the poor one can carry.
// Residuals that are scaled by its own conductivity would hardly see that level, so they are scaled by the poor one's.

// conductor is an unknown within one material, or within all of its region if the material is -1.
type conductor struct{ unknown, material int }

// link is a condition that matches the fluxes of two conductors, whose slopes count with these conductivities.
type link struct {
	source         *problem.Equation
	ends           [2]conductor
	conductivities [2]float64
}

// linkOf returns a condition as a link, if it is one. Conductor tells whose slope each of its leaves is.
func (s *survey) linkOf(e *surveyed, sc Scales, conductorOf func(leaf int) conductor) (l link, ok bool) {
	var ends []conductor
	for i, slope := range s.sensitivities(e, sc) {
		if e.leaves[i].Order.Len() != 1 {
			continue
		}
		if !slices.Contains(ends, conductorOf(i)) {
			ends = append(ends, conductorOf(i))
		}
		if end := slices.Index(ends, conductorOf(i)); end < 2 {
			l.conductivities[end] += slope * sc.of(e.leaves[i])
		}
	}
	if len(ends) != 2 || !(min(l.conductivities[0], l.conductivities[1]) > 0) {
		return l, false
	}
	l.source, l.ends = e.source, [2]conductor(ends)
	return l, true
}

func (s *survey) links(sc Scales) (links []link) {
	for _, e := range s.conditions() {
		l, ok := s.linkOf(e, sc, func(leaf int) conductor { return conductor{e.leaves[leaf].Index, -1} })
		if ok && s.Unknowns[l.ends[0].unknown].Region != s.Unknowns[l.ends[1].unknown].Region {
			links = append(links, l)
		}
	}
	for _, between := range s.Interfaces {
		for _, e := range s.surveyInterface(between) {
			leaves, count := expr.Leaves(expr.Field, e.residual), len(s.Unknowns)
			if l, ok := s.linkOf(e, sc, func(leaf int) conductor {
				k := leaves[leaf].Index % count
				if s.Unknowns[k].Pieces == nil {
					return conductor{k, -1}
				}
				return conductor{k, between.Sides[leaves[leaf].Index/count]}
			}); ok {
				links = append(links, l)
			}
		}
	}
	return links
}

// within returns 1 for each of an equation's points that lies in a conductor's material, and 0 for the others.
func (s *survey) within(c conductor, e *surveyed) []float64 {
	inside := s.g.Const(1)
	for _, piece := range s.Unknowns[c.unknown].Pieces {
		if piece.Material == c.material {
			inside = piece.Inside
		}
	}
	return s.valuesOf(inside, s.pointsOf(e), nil)
}

// isAnchored reports whether a condition gives a conductor its value somewhere, at all times.
func (s *survey) isAnchored(c conductor) bool {
	return slices.ContainsFunc(s.conditions(), func(e *surveyed) bool {
		return s.prescribed(e) != nil && e.leaves[0] == s.g.Field(c.unknown, "") && !isPinned(s.placeOf(e), problem.TimeAxis(s.Axes)) &&
			slices.Contains(s.within(c, e), 1)
	})
}

// conducts reports whether an equation is a conductor's diffusion, or a condition on its flux alone.
func (s *survey) conducts(e *surveyed, c conductor) bool {
	order := 2 - min(e.term, 1)
	if !slices.ContainsFunc(e.leaves, func(leaf *expr.Node) bool { return leaf.Index == c.unknown && leaf.Order.Len() == order }) {
		return false
	}
	if e.term == 0 {
		return c.material < 0 || slices.Contains(e.source.Materials, c.material)
	}
	return !slices.ContainsFunc(e.leaves, func(leaf *expr.Node) bool { return leaf.Index != c.unknown }) && !slices.Contains(s.within(c, e), 0)
}

// contrasts returns, for the equations and links of such conductors, the factor by which their expected residuals are smaller.
func (s *survey) contrasts(sc Scales) map[*problem.Equation]float64 {
	if !s.HasMaterials() {
		return nil
	}
	links, factors := s.links(sc), map[*problem.Equation]float64{}
	// carried is the conductivity of the poorest conductor on the best way to an anchor.
	own, carried := map[conductor]float64{}, map[conductor]float64{}
	for _, l := range links {
		for end, c := range l.ends {
			own[c] = l.conductivities[end]
			if s.isAnchored(c) {
				carried[c] = own[c]
			}
		}
	}
	if len(carried) == 0 && problem.TimeAxis(s.Axes) < 0 {
		for c := range own {
			carried[c] = slices.Min(slices.Collect(maps.Values(own)))
		}
	}
	for range links {
		for _, l := range links {
			for end, c := range l.ends {
				carried[c] = max(carried[c], min(own[c], carried[l.ends[1-end]]))
			}
		}
	}
	contrast := func(c conductor) float64 {
		if carried[c] == 0 {
			return 1
		}
		return own[c] / carried[c]
	}
	for _, l := range links {
		better := l.ends[0]
		if l.conductivities[1] > l.conductivities[0] {
			better = l.ends[1]
		}
		factors[l.source] = contrast(better)
		for _, e := range s.equations {
			if s.conducts(e, better) {
				factors[e.source] = max(factors[e.source], contrast(better))
			}
		}
	}
	return factors
}

// hasContrast reports whether some conductor is so much better than its surroundings that it is nearly
// level. A network would have to cancel a trial form's data there to many digits.
func (pl *Plan) hasContrast() bool {
	const high = 10
	return slices.ContainsFunc(slices.Collect(maps.Values(pl.contrasts)), func(factor float64) bool { return factor > high })
}
