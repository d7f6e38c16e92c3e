package problem

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/quadrature"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// Fraction is a fractional derivative that the equations take of an unknown.
type Fraction struct {
	Unknown int
	// Axis is that of caputo, or -1 for fraclap.
	Axis int
	// Order is a formula of the parameters. For a fitted order it is a little above the least that it may be.
	Order *expr.Node
	// Whole is the next whole order: 1 or 2.
	Whole int
	// Leads is set unless the equations also take a plain derivative of the unknown that is as high.
	Leads bool
	// Level, for fraclap on an ellipse, is a smooth formula that falls from 1 at the center to 0 on the boundary.
	Level *expr.Node
}

// fractional is a call of caputo or fraclap, whose means all have the one measure.
type fractional struct {
	Fraction
	tree    *syntax.Node
	measure *expr.Measure
	operand scope.Value
	result  scope.Value
}

// fractionalOrder returns an order and its range, or nil after a mistake.
func (r *reader) fractionalOrder(tree *syntax.Node) (order *expr.Node, lo, hi float64) {
	const what = "a fractional order"
	v := r.scope.LowerPart(tree, nil)
	if !r.isScalar(tree, v, what) || !r.free(tree, v, what, expr.Input) {
		return nil, 0, 0
	}
	order, lo, hi = v.Parts[0], math.Inf(1), math.Inf(-1)
	for _, leaf := range expr.Sorted(v.Parts, nil) {
		if leaf.IsNonlocal() || leaf.Kind == expr.Axis && r.Axes[leaf.Index].Role != Parameter ||
			leaf.Kind == expr.Field && !r.Unknowns[leaf.Index].Fitted {
			r.refuse(tree, what+" that varies with "+syntax.Brief(r.Print(leaf))+" is not supported",
				"use a constant, a parameter or a fitted number")
			return nil, 0, 0
		}
	}
	p := r.probe(order)
	for i := range 64 {
		s := r.spot(area{})
		s.atEnds = true
		for _, slot := range expr.Leaves(expr.Slot, order) {
			s.values[slot] = []float64{r.Annealed[slot.Index].From, r.Annealed[slot.Index].Value}[i%2]
		}
		value := s.eval(p)[0]
		lo, hi = min(lo, value), max(hi, value)
	}
	if !(lo > 0 && hi < 2) {
		r.refuse(tree, fmt.Sprintf("%s must lie between 0 and 2, and %s does not", what, syntax.Brief(tree.Source)),
			"write a whole order as a plain derivative, and give a fitted one a min and a max")
		return nil, 0, 0
	}
	return order, lo, hi
}

func (r *reader) lowerCaputo(n *syntax.Node) scope.Value {
	if len(n.Args) != 3 {
		return r.refuse(n, fmt.Sprintf("caputo takes 3 arguments, not %d", len(n.Args)), r.scope.Usage(n.Text))
	}
	v, axis := r.scope.LowerPart(n.Args[0], nil), r.namedAxes(n.Args[1])
	if !r.knowsDomain(n) || !r.lacksNormal(n, v) || !r.isScalar(n.Args[1], axis, "the axis of caputo") {
		return scope.Value{}
	}
	g, along := r.g, axis.Parts[0].Index
	order, lo, hi := r.fractionalOrder(n.Args[2])
	switch {
	case order == nil:
		return scope.Value{}
	case order.Is(1):
		return r.scope.Derive(n, v, axis)
	case lo <= 1 && hi > 1:
		return r.refuse(n.Args[2], "the order of caputo cannot cross 1, where the number of initial conditions changes", "keep it on one side of 1")
	case r.Axes[along].Periodic || r.Axes[along].Role == Parameter:
		return r.refuse(n.Args[1], "caputo needs an axis with a start, which "+r.Axes[along].Name+" is not",
			"use an axis of the domain that is not periodic")
	}
	f := fractional{Fraction: Fraction{Axis: along, Order: order, Whole: int(math.Ceil(hi))}, tree: n, measure: quadrature.CaputoMeasure(), operand: v}
	if f.Whole == 2 {
		v, order = r.scope.Derive(n, v, axis), g.Sub(order, g.Const(1))
	}
	if r.scope.Derive(n, v, axis).Failed() {
		return scope.Value{}
	}
	return r.noteFractional(f, v, func(part *expr.Node) *expr.Node {
		return quadrature.Caputo(g, f.measure, part, along, r.Axes[along].Lo, order)
	})
}

func (r *reader) lowerFraclap(n *syntax.Node) scope.Value {
	if len(n.Args) != 2 {
		return r.refuse(n, fmt.Sprintf("fraclap takes 2 arguments, not %d", len(n.Args)), r.scope.Usage(n.Text))
	}
	v := r.scope.LowerPart(n.Args[0], nil)
	if !r.knowsDomain(n) || !r.lacksNormal(n, v) {
		return scope.Value{}
	}
	order, _, _ := r.fractionalOrder(n.Args[1])
	region, level := r.convexSpace(n)
	if order == nil || region.Axes == nil {
		return scope.Value{}
	}
	for _, axis := range region.Axes {
		if along := scope.Scalar(r.g.Axis(axis)); r.scope.Derive(n, r.scope.Derive(n, v, along), along).Failed() {
			return scope.Value{}
		}
	}
	f := fractional{Fraction: Fraction{Axis: -1, Order: order, Whole: 2, Level: level}, tree: n, measure: quadrature.LaplacianMeasure(len(region.Axes)), operand: v}
	return r.noteFractional(f, v, func(part *expr.Node) *expr.Node {
		result := quadrature.Laplacian(r.g, f.measure, part, region, order)
		if factor, rest := expr.Split(result); rest != nil {
			r.Likenesses = append(r.Likenesses, [2]*expr.Node{rest, r.g.Scale(1/factor, r.likeFraclap(part, region.Axes, order))})
		}
		return result
	})
}

// likeFraclap blends f with its Laplacian, so as to match fraclap for the longest wave that fits the domain.
func (r *reader) likeFraclap(f *expr.Node, axes []int, order *expr.Node) *expr.Node {
	g, square := r.g, 0.0
	var bends []*expr.Node
	for _, axis := range axes {
		square += math.Pow(math.Pi/(r.Axes[axis].Hi-r.Axes[axis].Lo), 2)
		bends = append(bends, g.Derivatives(f, expr.OrderOf(axis, axis)))
	}
	half := g.Scale(0.5, order)
	return g.Mul(g.Pow(g.Const(square), half), g.Sub(f, g.Mul(half, g.Add(f, g.Scale(1/square, g.Sum(bends...))))))
}

func (r *reader) noteFractional(f fractional, v scope.Value, operation func(*expr.Node) *expr.Node) scope.Value {
	f.Order = r.final(f.Order)[0]
	if f.Order.Uses(expr.Field) {
		const margin = 0.25
		f.Order = r.g.Const(2 * margin)
		if f.Axis >= 0 {
			f.Order = r.g.Const(float64(f.Whole-1) + margin)
		}
	}
	f.result = r.mapped(f.tree, v, operation)
	r.fractionals = append(r.fractionals, f)
	return f.result
}

// findFractions lists the fractional derivatives of the equations.
func (r *reader) findFractions() {
	residuals := residualsOf(r.terms[0])
	results := map[*expr.Node]*expr.Node{}
	for _, f := range r.fractionals {
		for _, part := range f.result.Parts {
			_, rest := expr.Split(part)
			results[rest] = r.g.Const(1)
		}
	}
	plain := expr.Leaves(expr.Field, r.g.Rewrite(residuals, func(n *expr.Node) *expr.Node { return results[n] })...)
	means := expr.Leaves(expr.Mean, residuals...)
	for _, f := range r.fractionals {
		if !slices.ContainsFunc(means, func(mean *expr.Node) bool { return mean.Measure == f.measure }) {
			continue
		}
		if f.Axis < 0 {
			r.checkExterior(f)
		}
		for _, leaf := range expr.Leaves(expr.Field, f.operand.Parts...) {
			f.Unknown, f.Leads = leaf.Index, leaf.Order == "" && !slices.ContainsFunc(plain, func(other *expr.Node) bool {
				return other.Index == leaf.Index && slices.ContainsFunc(other.Order.Axes(), func(axis int) bool {
					return other.Order.Count(axis) >= f.Whole && (axis == f.Axis || f.Axis < 0 && r.Axes[axis].Role == Space)
				})
			})
			if !r.Unknowns[leaf.Index].Fitted && !slices.Contains(r.Fractions, f.Fraction) {
				r.Fractions = append(r.Fractions, f.Fraction)
			}
		}
	}
}
