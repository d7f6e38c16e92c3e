package classic

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// polynomial is a normal form in which like terms cancel, which they do not in a graph.
// Its atoms are leaves, calls, and sums that divide. Its powers may be negative or fractional.
// The terms are in falling lexical order.
type polynomial []monomial

type monomial struct {
	factor float64
	powers []power // by the age of their atoms
}

type power struct {
	atom     *expr.Node
	exponent float64
}

// mostTerms is the size beyond which a product is left unexpanded.
const mostTerms = 2000

func constant(value float64) polynomial { return sum(polynomial{{factor: value}}) }

func raised(atom *expr.Node, exponent float64) polynomial {
	return polynomial{{1, []power{{atom, exponent}}}}
}

func (m monomial) exponent(atom *expr.Node) float64 {
	if i := slices.IndexFunc(m.powers, func(p power) bool { return p.atom == atom }); i >= 0 {
		return m.powers[i].exponent
	}
	return 0
}

// times returns m * other^sign.
func (m monomial) times(other monomial, sign float64) monomial {
	product := monomial{m.factor * math.Pow(other.factor, sign), slices.Clone(m.powers)}
	for _, p := range other.powers {
		i, found := slices.BinarySearchFunc(product.powers, p, func(a, b power) int { return expr.Compare(a.atom, b.atom) })
		if !found {
			product.powers = slices.Insert(product.powers, i, power{atom: p.atom})
		}
		product.powers[i].exponent += sign * p.exponent
	}
	product.powers = slices.DeleteFunc(product.powers, func(p power) bool { return p.exponent == 0 })
	return product
}

func compareTerms(a, b monomial) int {
	for i := 0; ; i++ {
		switch inA, inB := i < len(a.powers), i < len(b.powers); {
		case !inA && !inB:
			return 0
		case !inB || inA && expr.Compare(a.powers[i].atom, b.powers[i].atom) < 0:
			return cmp.Compare(0, a.powers[i].exponent)
		case !inA || a.powers[i].atom != b.powers[i].atom:
			return cmp.Compare(b.powers[i].exponent, 0)
		case a.powers[i].exponent != b.powers[i].exponent:
			return cmp.Compare(b.powers[i].exponent, a.powers[i].exponent)
		}
	}
}

// sum adds polynomials, and drops the terms that cancel up to rounding.
func sum(parts ...polynomial) (total polynomial) {
	const rounding = 1e-13
	all := slices.Concat(parts...)
	slices.SortStableFunc(all, compareTerms)
	for len(all) > 0 {
		term, size := monomial{powers: all[0].powers}, 0.0
		for ; len(all) > 0 && compareTerms(term, all[0]) == 0; all = all[1:] {
			term.factor, size = term.factor+all[0].factor, max(size, math.Abs(all[0].factor))
		}
		if !(math.Abs(term.factor) <= rounding*size) {
			total = append(total, term)
		}
	}
	return total
}

func (p polynomial) scaled(factor float64) polynomial { return p.timesTerm(monomial{factor: factor}) }

func (p polynomial) minus(q polynomial) polynomial { return sum(p, q.scaled(-1)) }

func (p polynomial) timesTerm(m monomial) (product polynomial) {
	for _, term := range p {
		product = append(product, term.times(m, 1))
	}
	return product
}

// split returns the terms that pass a test, and the others.
func (p polynomial) split(test func(monomial) bool) (passing, others polynomial) {
	for _, term := range p {
		if test(term) {
			passing = append(passing, term)
		} else {
			others = append(others, term)
		}
	}
	return passing, others
}

// algebra converts between the formulas of a graph and polynomials.
type algebra struct {
	g        *expr.Graph
	expanded map[*expr.Node]polynomial
}

func (a *algebra) expand(n *expr.Node) polynomial {
	p, known := a.expanded[n]
	if known {
		return p
	}
	switch {
	case n.Kind == expr.Const:
		p = constant(n.Value)
	case n.Kind == expr.Scale:
		p = a.expand(n.Args[0]).scaled(n.Value)
	case n.Kind == expr.Add:
		p = sum(a.expand(n.Args[0]), a.expand(n.Args[1]))
	case n.Kind == expr.Mul:
		p = a.times(a.expand(n.Args[0]), a.expand(n.Args[1]))
	case n.Kind == expr.Div:
		p = a.expand(n.Args[0])
		for _, factor := range factorsOf(n.Args[1]) {
			p = a.divide(p, a.expand(factor))
		}
	case n.Kind == expr.Call && n.Func.Name == "sqrt" && n.Args[0].IsLeaf():
		p = raised(n.Args[0], 0.5)
	case n.Kind == expr.Call && n.Func.Name == "^" && n.Args[0].IsLeaf() && n.Args[1].Kind == expr.Const:
		p = raised(n.Args[0], n.Args[1].Value)
	default:
		p = raised(n, 1)
	}
	a.expanded[n] = p
	return p
}

// factorsOf takes a product apart, to a depth that repeated squares cannot make costly.
func factorsOf(n *expr.Node) []*expr.Node {
	const most = 16
	factors := []*expr.Node{n}
	for i := 0; i < len(factors) && len(factors) < most; {
		if f := factors[i]; f.Kind == expr.Mul {
			factors = slices.Replace(factors, i, i+1, f.Args...)
		} else {
			i++
		}
	}
	return factors
}

func (a *algebra) times(p, q polynomial) polynomial {
	if len(p)*len(q) > mostTerms {
		return raised(a.g.Mul(a.formula(p), a.formula(q)), 1)
	}
	var terms polynomial
	for _, m := range q {
		terms = append(terms, p.timesTerm(m)...)
	}
	return a.reduce(sum(terms))
}

func (a *algebra) divide(p, q polynomial) polynomial {
	if len(q) == 1 {
		return a.times(p, polynomial{monomial{factor: 1}.times(q[0], -1)})
	}
	return a.times(p, raised(a.formula(q), -1))
}

// reduce rewrites r/(r + s) as 1 - s/(r + s), so that (r + s)/(r + s) comes out as 1.
func (a *algebra) reduce(p polynomial) polynomial {
	const mostRounds = 8
	for range mostRounds {
		var terms polynomial
		changed := false
		for _, m := range p {
			if quotient := a.longDivision(m); quotient != nil {
				terms, changed = append(terms, quotient...), true
			} else {
				terms = append(terms, m)
			}
		}
		if !changed || len(terms) > mostTerms {
			break
		}
		p = sum(terms)
	}
	return p
}

// longDivision does one step of it, or returns nil if m holds no sum together with that sum's leading term.
func (a *algebra) longDivision(m monomial) polynomial {
	for _, p := range m.powers {
		if p.atom.Kind != expr.Add || p.exponent > 0 {
			continue
		}
		divisor := a.expand(p.atom)
		if len(divisor) < 2 || len(divisor[0].powers) == 0 ||
			slices.ContainsFunc(divisor[0].powers, func(q power) bool { return q.exponent < 0 || m.exponent(q.atom) < q.exponent }) {
			continue
		}
		return append(raised(p.atom, 1), divisor[1:].scaled(-1)...).timesTerm(m.times(divisor[0], -1))
	}
	return nil
}

// quotient is formula, but writes a single term as one division, which is faster where it shares none.
func (a *algebra) quotient(p polynomial) *expr.Node {
	if len(p) != 1 {
		return a.formula(p)
	}
	below := monomial{1, slices.DeleteFunc(slices.Clone(p[0].powers), func(f power) bool { return f.exponent > 0 })}
	return a.g.Div(a.formula(polynomial{p[0].times(below, -1)}), a.formula(polynomial{monomial{factor: 1}.times(below, -1)}))
}

func (a *algebra) formula(p polynomial) *expr.Node {
	g := a.g
	var terms []*expr.Node
	for _, m := range p {
		term := g.Const(m.factor)
		for _, p := range m.powers {
			base := p.atom
			if p.exponent < 0 { // all terms share one division
				base = g.Div(g.Const(1), base)
			}
			term = g.Mul(term, g.Pow(base, g.Const(math.Abs(p.exponent))))
		}
		terms = append(terms, term)
	}
	return g.Sum(terms...)
}
