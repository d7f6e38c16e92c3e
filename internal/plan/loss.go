package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// inTraining returns one formula in training, and the plain one in judging.
func (f *formulator) inTraining(trained, plain *expr.Node) *expr.Node {
	return f.g.If(f.g.Slot(len(f.Annealed)), plain, trained)
}

func (f *formulator) buildTerms() {
	g, s := f.g, f.survey
	equations := s.equations
	for _, source := range s.Terms {
		term := Term{Name: source.Name, Place: source.Place, Points: source.Points, Sampling: source.Sampling}
		var set rowSet
		for _, e := range equations[:len(source.Equations)] {
			if f.built[e] {
				if !slices.Contains(f.Exact, term.Name) {
					f.Exact = append(f.Exact, term.Name)
				}
				continue
			}
			f.addEquation(&term, &set, e)
		}
		residuals := set.rows
		if len(f.Terms) == 0 && len(residuals) == 0 {
			residuals = []*expr.Node{g.Const(0)} // a plain fit still needs points at which to be judged
		}
		equations = equations[len(source.Equations):]
		if len(residuals) > 0 {
			f.addTerm(term, residuals)
		}
	}
	f.Terms[0].Foci = append(f.Terms[0].Foci, f.tinyFaces...)
	f.addInterfaces()
	f.addHandover()
	f.addBounds()
}

// addEquation gives an equation its row, scaled and weighted, and its term what that needs.
func (f *formulator) addEquation(term *Term, set *rowSet, e *surveyed) {
	g, s := f.g, f.survey
	size, weight := f.expectedResidual(e), cmp.Or(e.source.Weight, 1)
	if s.Train.EqualWeights {
		weight *= size * size
	}
	residual := f.residual(e)
	if f.adapts() {
		residual = s.Gauged(g, residual, residual)
	}
	residual = f.withinTables(f.withinBounds(f.contact(e, residual, size)))
	f.addLeak(term, e, residual)
	if e.term == 0 {
		residual = g.Product(f.layerWeight(), f.holeWeight(), f.poleWeight(e), f.junctionWeight(),
			f.frontWeight(), f.seamWeight(), f.edgeWeight(), f.weakened(e, residual))
	}
	residual = g.Mul(f.wedgeWeight(e), residual)
	f.addRow(set, e.source, f.underLoss(e, f.scaled(residual, size, weight), size))
	for _, n := range f.narrow[e] {
		term.Foci = append(term.Foci, n.focus)
	}
}

// addBounds adds a term for the bounds that no map keeps.
func (f *formulator) addBounds() {
	var excesses []*expr.Node
	for k, field := range f.Fields {
		if u, ok := f.clips[k]; ok {
			excesses = append(excesses, f.scaled(f.limitedTo(u.Region, f.g.Sub(field, f.clamp(field, u.Min, u.Max))), f.Scales.Sizes[k], 1))
		}
	}
	if len(excesses) > 0 {
		f.addTerm(Term{Name: "bounds"}, excesses)
	}
}

// residual returns an equation as training sees it.
func (f *formulator) residual(e *surveyed) *expr.Node {
	if e.term > 0 {
		return f.smooth(e)
	}
	residual := e.residual
	if f.shockWidth != nil {
		residual = f.g.Sub(residual, f.viscousTerm(e))
	}
	if f.easingFactor != nil {
		residual = f.eased(residual)
	}
	return residual
}

// scaled divides a residual by its size and gives its square a weight, through a slot.
func (f *formulator) scaled(residual *expr.Node, size, weight float64) *expr.Node {
	f.factors, f.balanced = append(f.factors, math.Sqrt(weight)/size), append(f.balanced, 1/size)
	return f.g.Mul(f.g.Slot(len(f.Annealed)+len(f.factors)), residual)
}

func (f *formulator) addTerm(term Term, residuals []*expr.Node) {
	g := f.g
	var squares, slopes, stretches []*expr.Node
	weight := g.Axis(len(f.Axes))
	if term.Relieved {
		weight = g.Mul(weight, g.Axis(len(f.Axes)+1))
	}
	for _, residual := range f.withPast(f.refined(residuals)) {
		residual = f.withCarriedNormal(&term, residual)
		term.Rows = append(term.Rows, g.Mul(weight, residual))
		squares = append(squares, g.Square(residual))
	}
	features := f.stretchedFeatures()
	for a, axis := range f.Axes {
		if axis.Role == problem.Parameter || len(f.Axes) > mostFocusedAxes || isPinned(term.Place, a) {
			continue
		}
		for k, field := range f.Fields {
			slopes = append(slopes, g.Square(g.Scale(1/(f.Scales.Sizes[k]*f.Scales.Waves[a]), g.Derivative(field, a))))
		}
		for _, feature := range features {
			stretches = append(stretches, g.Square(g.Scale(halfLength(axis), g.Derivative(feature, a))))
		}
	}
	term.Signs = []*expr.Node{g.Sum(squares...), g.Sum(slopes...), g.Sum(stretches...)}
	term.Sampling, term.Gradings = f.samplingOf(term), f.poleGradings(term)
	f.Terms = append(f.Terms, term)
}

func (f *formulator) samplingOf(term Term) problem.Sampling {
	return cmp.Or(term.Sampling, f.Problem.Train.Sampling)
}

func (f *formulator) clamp(n *expr.Node, lo, hi float64) *expr.Node {
	return f.g.Clamp(n, f.g.Const(lo), f.g.Const(hi))
}

// withinBounds keeps an unknown that is free to cross its bound in training from doing so under a root or logarithm.
func (f *formulator) withinBounds(residual *expr.Node) *expr.Node {
	if len(f.clips) == 0 {
		return residual
	}
	return f.g.RewriteOne(residual, func(n *expr.Node) *expr.Node {
		if !n.Calls("sqrt", "^", "log") {
			return nil
		}
		return f.g.Substitute(n, expr.Field, func(leaf *expr.Node) *expr.Node {
			u, ok := f.clips[leaf.Index]
			if !ok || leaf.Order != "" {
				return nil
			}
			margin := 1e-12 * f.Scales.Sizes[leaf.Index]
			return f.clamp(leaf, u.Min+margin, u.Max-margin)
		})
	})
}

// withinTables holds a table's end values for an unknown that leaves its range on the way to
// the solution. The verdict checks that the solution itself does not.
func (f *formulator) withinTables(residual *expr.Node) *expr.Node {
	if len(f.Problem.Names.Tables) == 0 {
		return residual
	}
	return f.g.RewriteOne(residual, func(n *expr.Node) *expr.Node {
		if n.Kind != expr.Call || n.Func.Table == nil || !n.Uses(expr.Field) {
			return nil
		}
		args := slices.Clone(n.Args)
		for i, arg := range args {
			lo, hi := n.Func.Table.Range(i)
			args[i] = f.clamp(f.withinTables(arg), lo, hi)
		}
		return f.g.Like(n, args...)
	})
}
