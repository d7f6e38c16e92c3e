package quadrature

import (
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

const (
	// mostCuts and mostPieces bound the copies of an integrand. What is left uncut only needs a finer rule.
	mostCuts, mostPieces = 6, 16
	rounding             = 1e-12
)

// What an integral can fail by.
var (
	ErrSingular = errors.New("the integrand is too singular")
	ErrNarrow   = errors.New("the integrand has a pulse that no rule meets")
)

// Mean returns the mean of body over the variables, which Cube made. Its error is ErrSingular or ErrNarrow.
func (q *Integrator) Mean(variables []*expr.Node, body *expr.Node) (*expr.Node, error) {
	const mostNested = 3
	if len(variables) <= mostNested && q.couples(variables, body) {
		return q.NestedMean(variables, body)
	}
	g, zeros := q.g, map[*expr.Node][]zero{}
	for _, z := range q.zeros(variables, body) {
		zeros[z.variable] = append(zeros[z.variable], z.zero)
	}
	if len(variables) == 1 {
		return q.lineMean(variables[0], body, zeros[variables[0]])
	}
	pieces, isCut := []*expr.Node{body}, len(variables) <= mostNested
	for _, v := range variables {
		ends := q.ends(zeros[v])
		if tooMany := len(pieces)*(len(ends)-1) > mostPieces; len(ends) == 2 || tooMany {
			isCut = isCut && !tooMany
			continue
		}
		var finer []*expr.Node
		for _, piece := range pieces {
			for i, lo := range ends[:len(ends)-1] {
				finer = append(finer, q.between(lo, ends[i+1], v, v, piece, nil))
			}
		}
		pieces = finer
	}
	fineness, ok := 0, true
	if !isCut {
		if fineness, ok = q.finenessFor(variables, body); !ok {
			return nil, ErrNarrow
		}
	}
	for i, piece := range pieces {
		pieces[i] = g.Mean(variables, piece)
	}
	return g.Sum(g.Refined(pieces, fineness)...), nil
}

func (q *Integrator) lineMean(v, body *expr.Node, zeros []zero) (*expr.Node, error) {
	g, ends, measure := q.g, q.ends(zeros), smoothLine
	zeros = slices.DeleteFunc(zeros, func(z zero) bool { return !z.singular })
	if len(zeros) > 0 {
		measure = singularLine
	} else if q.isSingularAtEnds(v, body) {
		measure = gradedLine
	}
	var means []*expr.Node
	for i, lo := range ends[:len(ends)-1] {
		hi, shares := ends[i+1], g.Variables(measure)
		// A distance from a singular end is formed without a difference, which would round it to 0.
		exact, length := map[*expr.Node]*expr.Node{}, g.Sub(hi, lo)
		for _, z := range zeros {
			after, before := g.Add(g.Sub(lo, z.root), g.Mul(length, shares[0])), g.Sub(g.Sub(hi, z.root), g.Mul(length, shares[1]))
			exact[z.level] = g.Mul(z.slope, g.If(g.LessEqual(z.root, lo), after, before))
		}
		piece := q.between(lo, hi, v, shares[0], body, exact)
		if measure == singularLine && !q.isIntegrable(shares, piece) {
			return nil, ErrSingular
		}
		means = append(means, g.Mean(shares, piece))
	}
	return g.Sum(means...), nil
}

// between returns the integrand of one piece, in which v has gone a share of the way from lo to hi.
func (q *Integrator) between(lo, hi, v, share, body *expr.Node, exact map[*expr.Node]*expr.Node) *expr.Node {
	g, length := q.g, q.g.Sub(hi, lo)
	with := map[*expr.Node]*expr.Node{v: g.Add(lo, g.Mul(length, share))}
	maps.Copy(with, exact)
	return g.If(g.Less(lo, hi), g.Mul(length, q.replaced(body, with)), g.Const(0))
}

func (q *Integrator) replaced(formula *expr.Node, with map[*expr.Node]*expr.Node) *expr.Node {
	return q.g.RewriteOne(formula, func(n *expr.Node) *expr.Node { return with[n] })
}

// ends returns 0, the roots in rising order and within the range, and 1.
func (q *Integrator) ends(zeros []zero) []*expr.Node {
	g := q.g
	var cuts []*expr.Node
	levels := map[*expr.Node]*expr.Node{} // by cut
	for _, z := range zeros {
		cut := g.Clamp(z.root, g.Const(0), g.Const(1))
		repeats := func(other *expr.Node) bool {
			lo, hi := q.span(g.Sub(cut, other))
			// The two roots of a parabola may part at too few points for any sample to show it.
			return other == cut || max(-lo, hi) < rounding && levels[other] != z.level
		}
		if !cut.Is(0) && !cut.Is(1) && len(cuts) < mostCuts && !slices.ContainsFunc(cuts, repeats) {
			cuts, levels[cut] = append(cuts, cut), z.level
		}
	}
	for i := range cuts {
		for j := i; j > 0; j-- {
			cuts[j-1], cuts[j] = g.Call("min", cuts[j-1], cuts[j]), g.Call("max", cuts[j-1], cuts[j])
		}
	}
	return slices.Concat([]*expr.Node{g.Const(0)}, cuts, []*expr.Node{g.Const(1)})
}

// isSingularAtEnds reports whether some base vanishes at an end, as that of sqrt(1 - s^2) does.
func (q *Integrator) isSingularAtEnds(v, body *expr.Node) bool {
	at := func(base *expr.Node, share float64) float64 {
		lo, hi := q.span(q.replaced(base, map[*expr.Node]*expr.Node{v: q.g.Const(share)}))
		return max(-lo, hi)
	}
	return slices.ContainsFunc(bases(expr.Sorted([]*expr.Node{body}, nil)), func(base *expr.Node) bool {
		return !(min(at(base, 0), at(base, 1)) > 1e3*rounding*at(base, typical))
	})
}

// isIntegrable reports whether the double exponential rule leaves out next to nothing at the ends.
func (q *Integrator) isIntegrable(shares []*expr.Node, piece *expr.Node) bool {
	const leftOut = 1e-6
	at := func(fromStart, fromEnd float64) *expr.Node {
		return q.replaced(piece, map[*expr.Node]*expr.Node{shares[0]: q.g.Const(fromStart), shares[1]: q.g.Const(fromEnd)})
	}
	ends, middle := 0.0, 0.0
	for _, values := range q.samples(at(nearest, 1), at(1, nearest), at(typical, 1-typical), at(0.01, 0.99), at(0.99, 0.01)) {
		if size := max(math.Abs(values[0]), math.Abs(values[1])); size > ends {
			ends = size
		}
		if size := math.Abs(values[2]) + math.Abs(values[3]) + math.Abs(values[4]); size > middle {
			middle = size
		}
	}
	return nearest*ends <= leftOut*middle
}
