package diagnosis

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// resolved copies a formula with its sources at zero, its annealed constants at their final
// values, and the numbers that the fit has left alone at their guesses plus any shifts, by unknown.
func (x *examiner) resolved(formula *expr.Node, shifts map[int]*expr.Node) *expr.Node {
	g, p := x.g, x.original
	return g.RewriteOne(formula, func(n *expr.Node) *expr.Node {
		switch {
		case n.Kind == expr.Slot:
			return g.Const(p.Annealed[n.Index].Value)
		case n.Kind != expr.Field || n.Index >= len(p.Unknowns):
		case p.Unknowns[n.Index].Source:
			return g.Const(0)
		case x.isFree(n.Index):
			value := x.resolved(p.Unknowns[n.Index].Guess, nil)
			if shift := shifts[n.Index]; shift != nil {
				value = g.Add(value, shift)
			}
			return g.Derivatives(value, n.Order)
		}
		return nil
	})
}

func (x *examiner) isFree(unknown int) bool {
	return x.original.Unknowns[unknown].Fitted && !x.Unknowns[unknown].Fitted
}

// freeShifts returns a shift for each fitted number in a residual, with a placeholder for each of its values, and those placeholders.
func (x *examiner) freeShifts(residual *expr.Node) (shifts map[int]*expr.Node, placeholders []*expr.Node) {
	g := x.g
	shifts = map[int]*expr.Node{}
	for _, leaf := range expr.Leaves(expr.Field, residual) {
		if !x.isFree(leaf.Index) || shifts[leaf.Index] != nil {
			continue
		}
		of := slices.DeleteFunc(slices.Clone(x.original.Unknowns[leaf.Index].Of), func(axis int) bool { return x.Axes[axis].Values == nil })
		shifts[leaf.Index] = g.Const(0)
		for _, combination := range problem.Combinations(x.Axes, of) {
			shift := g.Input(len(placeholders))
			placeholders = append(placeholders, shift)
			for i, axis := range of {
				shift = g.Mul(shift, g.Equal(g.Axis(axis), g.Const(x.Axes[axis].Values.Numbers[combination[i]])))
			}
			shifts[leaf.Index] = g.Add(shifts[leaf.Index], shift)
		}
	}
	return shifts, placeholders
}

// gauged keeps fitted numbers from shrinking the term of the highest derivative, which is the one that the library cannot cancel.
func (x *examiner) gauged(residual *expr.Node) *expr.Node {
	p := x.original
	leaves := slices.DeleteFunc(expr.Leaves(expr.Field, residual), func(leaf *expr.Node) bool {
		return leaf.Index < len(p.Unknowns) && p.Unknowns[leaf.Index].Fitted
	})
	if len(leaves) == 0 {
		return residual
	}
	leading := slices.MaxFunc(leaves, func(a, b *expr.Node) int {
		return cmp.Or(timeOrder(p, a)-timeOrder(p, b), a.Order.Len()-b.Order.Len())
	})
	return p.Gauged(x.g, residual, x.g.PartialBy(residual, leading))
}

// withBestNumbers returns a residual with the fitted numbers that suit it best, by Gauss-Newton steps, and its slope by each.
func (x *examiner) withBestNumbers(typed *expr.Node) (residual *expr.Node, slopes []*expr.Node, err error) {
	const mostSteps, leastGain, shortest = 30, 1e-6, 1e-3
	shifts, placeholders := x.freeShifts(typed)
	general := []*expr.Node{x.resolved(typed, shifts)}
	general = append(general, x.g.Partials(general[0], placeholders)...)
	at := func(values []float64) []*expr.Node {
		return x.g.Rewrite(general, func(n *expr.Node) *expr.Node {
			if n.Kind == expr.Input {
				return x.g.Const(values[n.Index])
			}
			return nil
		})
	}
	best, trial, step := make([]float64, len(placeholders)), make([]float64, len(placeholders)), make([]float64, len(placeholders))
	least, length := -1.0, 1.0
	for i := 0; i < mostSteps && len(placeholders) > 0 && length > shortest; i++ {
		for k := range trial {
			trial[k] = best[k] - length*step[k]
		}
		means, err := x.means(x.model, at(trial))
		if err != nil {
			return nil, nil, err
		}
		target := mat.Col(nil, 0, means)
		size := rms(target)
		if least >= 0 && !(size <= least) {
			length /= 2
			continue
		}
		if copy(best, trial); least >= 0 && size >= (1-leastGain)*least {
			break
		}
		least, length = size, 1
		newtonStep(step, means)
	}
	formulas := at(best)
	return formulas[0], formulas[1:], nil
}

// newtonStep stores the least-squares coefficients of the first column by the others, with 0 for one that adds nothing.
func newtonStep(step []float64, means *mat.Dense) {
	columns := columnsOf(means)
	target, slopes := columns[0], columns[1:]
	places := independent(slopes)
	coefficients := solve(pick(slopes, places), mat.NewDense(len(target), 1, target))
	clear(step)
	for row, place := range places {
		step[place] = coefficients.At(row, 0)
	}
}
