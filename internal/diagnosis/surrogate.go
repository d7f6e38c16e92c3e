package diagnosis

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Surrogate is a problem whose solution follows the data and not the equations. Its
// unknowns are those of the original, followed by the columns that candidates use.
type Surrogate struct {
	*problem.Problem
	original *problem.Problem
	// supplies names, for each equation, the unknown without data that it is trusted to give, or nothing.
	supplies []string
}

// NewSurrogate returns that of a problem with data and equations. The error is a problem.Mistakes.
func NewSurrogate(p *problem.Problem) (*Surrogate, error) {
	changed, equations := *p, p.Terms[0].Equations
	s := &Surrogate{&changed, p, make([]string, len(equations))}
	s.Terms, s.Incomplete, s.References = []problem.Term{{Name: p.Terms[0].Name}}, true, nil
	s.Train.Stages, s.Train.EqualWeights, s.Train.Precision = nil, false, ""
	for _, k := range unmeasured(p) {
		i := s.supplier(k)
		if i < 0 {
			u := p.Unknowns[k]
			return nil, problem.Mistakes{p.MistakeAt(u.Position, "diagnose needs data for "+u.Name+", or an equation that gives it from the rest", "measure it, or put sources in the equations and solve")}
		}
		s.supplies[i], s.Terms[0].Equations = p.Unknowns[k].Name, append(s.Terms[0].Equations, equations[i])
	}
	if len(s.Terms[0].Equations) > 0 {
		s.Terms = append(s.Terms, p.Terms[1:]...)
	} else {
		s.Annealed, s.Fractions = slices.DeleteFunc(slices.Clone(p.Annealed), func(problem.Annealed) bool { return !s.usesSlots() }), nil
	}
	s.idleUnused()
	s.addColumns()
	return s, nil
}

func (s *Surrogate) usesSlots() bool {
	return slices.ContainsFunc(s.Data, func(set problem.Dataset) bool {
		return slices.ContainsFunc(set.Series, func(series problem.Series) bool { return series.Formula.Uses(expr.Slot) })
	})
}

// unmeasured returns the fields that are left over when each measured quantity has accounted for one, the simplest first.
func unmeasured(p *problem.Problem) (fields []int) {
	var quantities [][]*expr.Node
	seen := map[*expr.Node]bool{}
	for _, set := range p.Data {
		for _, series := range set.Series {
			if !seen[series.Formula] {
				seen[series.Formula], quantities = true, append(quantities, expr.Leaves(expr.Field, series.Formula))
			}
		}
	}
	slices.SortStableFunc(quantities, func(a, b []*expr.Node) int { return len(a) - len(b) })
	known := make([]bool, len(p.Unknowns))
	for k, u := range p.Unknowns {
		known[k] = u.Fitted || u.Source
	}
	for _, leaves := range quantities {
		if i := slices.IndexFunc(leaves, func(leaf *expr.Node) bool { return !known[leaf.Index] }); i >= 0 {
			known[leaves[i].Index] = true
		}
	}
	for k := range known {
		if !known[k] {
			fields = append(fields, k)
		}
	}
	return fields
}

// supplier returns the spare equation that best gives an unknown, or -1: one that only names it, as x_t = v
// does; else its own law of change in time, if there are conditions; else one that holds no derivative of it.
func (s *Surrogate) supplier(unknown int) int {
	const unfit = 3
	p := s.original
	best, bestRank := -1, unfit
	for i, e := range p.Terms[0].Equations {
		leaves := expr.Leaves(expr.Field, e.Residual)
		own := slices.DeleteFunc(slices.Clone(leaves), func(leaf *expr.Node) bool { return leaf.Index != unknown })
		rank := unfit
		switch plain := len(own) == 1 && own[0].Order == ""; {
		case s.supplies[i] != "":
		case plain && len(leaves) == 2:
			rank = 0
		case len(p.Terms) > 1 && slices.ContainsFunc(own, func(leaf *expr.Node) bool { return timeOrder(p, leaf) > 0 }):
			rank = 1
		case plain:
			rank = 2
		}
		if rank < bestRank {
			best, bestRank = i, rank
		}
	}
	return best
}

func timeOrder(p *problem.Problem, leaf *expr.Node) int {
	return leaf.Order.Count(problem.TimeAxis(p.Axes))
}

// idleUnused makes plain numbers, which cost nothing, of the sources and fitted numbers that are no longer used.
func (s *Surrogate) idleUnused() {
	leaves := s.Measured()
	for _, term := range s.Terms {
		for _, e := range term.Equations {
			leaves = append(leaves, expr.Leaves(expr.Field, e.Residual)...)
		}
	}
	s.Unknowns = slices.Clone(s.Unknowns)
	for k, u := range s.Unknowns {
		if !slices.ContainsFunc(leaves, func(leaf *expr.Node) bool { return leaf.Index == k }) {
			s.Unknowns[k] = problem.Unknown{Name: u.Name, Of: []int{}, Min: math.Inf(-1), Max: math.Inf(1)}
		}
	}
	s.Names.Fit = slices.DeleteFunc(slices.Clone(s.Names.Fit), func(f problem.Fitted) bool { return !s.Unknowns[f.Field].Fitted })
}

// addColumns makes a measured unknown of each column that candidates use, so that it has derivatives.
func (s *Surrogate) addColumns() {
	g, first := expr.NewGraph(), len(s.Unknowns)
	for _, name := range s.Columns {
		s.Unknowns = append(s.Unknowns, problem.Unknown{Name: name, Min: math.Inf(-1), Max: math.Inf(1)})
	}
	s.Data = slices.Clone(s.Data)
	for d := range s.Data {
		set := &s.Data[d]
		for i, values := range set.Columns {
			if values != nil {
				set.Series = append(slices.Clip(set.Series), problem.Series{Name: s.Columns[i], Formula: g.Field(first+i, ""), Values: values})
			}
		}
	}
}
