package classic

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
)

// recovery gives the unknowns from the values of the conserved quantities.
type recovery struct {
	// amounts are the leaves that stand for those values.
	amounts   []*expr.Node
	recovered []*expr.Node
	// iterative marks that recovered is one step of Newton's method from the unknowns' last values.
	iterative bool
}

func (l *Laws) findRecovery() error {
	n := len(l.w)
	l.amounts = each(n, func(i int) *expr.Node { return l.g.Field(n+i, "") })
	excess := each(n, func(i int) *expr.Node { return l.g.Sub(l.conserved[i], l.amounts[i]) })
	l.mass = l.jacobian(l.conserved, l.w)
	if l.recovered = l.isolate(excess); !slices.Contains(l.recovered, nil) {
		return nil
	}
	step := l.solveMass(excess)
	if step == nil {
		return l.refuseSystem("the quantities under dt do not determine all unknowns", "give each unknown an equation with its derivative in time, or "+useSolve)
	}
	l.recovered, l.iterative = l.shortened(step), true
	return nil
}

// shortened takes the longest of a few shares of Newton's step that leaves the unknowns
// within their bounds and the conserved quantities defined. If none does, it takes the whole.
func (l *Laws) shortened(step []*expr.Node) []*expr.Node {
	g := l.g
	after := func(share *expr.Node) []*expr.Node {
		return each(len(l.w), func(j int) *expr.Node { return g.Sub(l.w[j], g.Mul(share, step[j])) })
	}
	chosen := g.Const(1)
	for _, share := range []float64{1.0 / 64, 1.0 / 8, 0.5, 1} {
		w := after(g.Const(share))
		chosen = g.If(g.Product(append(l.withinBounds(w), defined(g, l.substitute(l.conserved, l.w, w)...))...), g.Const(share), chosen)
	}
	return after(chosen)
}

// defined tests that no formula is NaN.
func defined(g *expr.Graph, formulas ...*expr.Node) *expr.Node {
	total := g.Sum(formulas...)
	return g.Equal(total, total)
}

// withinBounds returns a test for each bound of the unknowns.
func (l *Laws) withinBounds(w []*expr.Node) (tests []*expr.Node) {
	for j, bounds := range l.problem.Unknowns {
		if !math.IsInf(bounds.Min, 0) {
			tests = append(tests, l.g.LessEqual(l.g.Const(bounds.Min), w[j]))
		}
		if !math.IsInf(bounds.Max, 0) {
			tests = append(tests, l.g.LessEqual(w[j], l.g.Const(bounds.Max)))
		}
	}
	return tests
}

// solveMass returns the change of the unknowns that changes the conserved quantities by so much, or nil.
func (l *Laws) solveMass(changes []*expr.Node) []*expr.Node {
	inverse := l.overMass(l.jacobian(l.w, l.w))
	if inverse == nil {
		return nil
	}
	return each(len(l.w), func(j int) *expr.Node {
		return l.g.Sum(each(len(l.w), func(i int) *expr.Node { return l.g.Mul(l.formula(inverse[j][i]), changes[i]) })...)
	})
}

// isolate solves equations one after another, each for the one unknown that it adds, in which it must be linear.
// The unknowns that it does not reach are nil.
func (l *Laws) isolate(residuals []*expr.Node) []*expr.Node {
	values := make([]*expr.Node, len(l.w))
	var solved, solutions []*expr.Node
	for range l.w {
		for _, residual := range residuals {
			open := slices.DeleteFunc(expr.Leaves(expr.Field, residual), func(leaf *expr.Node) bool {
				return leaf.Index >= len(l.w) || values[leaf.Index] != nil
			})
			if len(open) != 1 {
				continue
			}
			slope, rest, linear := l.expand(residual).linear(open[0])
			if !linear || len(slope) == 0 {
				continue
			}
			offset := l.formula(rest)
			if !slices.ContainsFunc(solved, func(leaf *expr.Node) bool { return holds(residual, leaf) }) {
				// Data keep the form that they were typed in: expanding (x - 1000)^8 would lose its digits.
				offset = l.substitute([]*expr.Node{residual}, open, []*expr.Node{l.g.Const(0)})[0]
			}
			value := l.substitute([]*expr.Node{l.g.Div(l.g.Neg(offset), l.formula(slope))}, solved, solutions)[0]
			values[open[0].Index], solved, solutions = value, append(solved, open[0]), append(solutions, value)
		}
	}
	return values
}

// unknownsFrom returns the formulas of a site's unknowns, given those of its conserved quantities.
func (m *mesh) unknownsFrom(site state, conserved []*expr.Node) []*expr.Node {
	return m.at(state{x: site.x, w: slices.Concat(site.w, conserved)}, m.recovered...)
}

// recoverer sets the unknowns at all sites from the conserved quantities.
type recoverer struct {
	*mesh
	pass *cpu.Pass
	// change is the largest relative change of an unknown in an iterative pass.
	change *expr.Node
}

// newRecoverer takes the conserved quantities at each site.
func (m *mesh) newRecoverer(conserved [][]*expr.Node) recoverer {
	g, r := m.g, recoverer{mesh: m}
	var columns, formulas, changes []*expr.Node
	for k, site := range m.sites {
		next := m.unknownsFrom(site, conserved[k])
		columns, formulas = append(columns, site.w...), append(formulas, next...)
		for j, size := range m.size {
			changes = append(changes, g.Div(g.Call("abs", g.Sub(next[j], site.w[j])), g.Add(g.Const(size), g.Call("abs", next[j]))))
		}
	}
	if m.iterative {
		r.change = m.sheet.Column()
		columns, formulas = append(columns, r.change), append(formulas, m.extreme("max", changes...))
	}
	r.pass = m.sheet.Compile(columns, formulas)
	return r
}

// run leaves NaN where the iteration does not settle.
func (r recoverer) run() {
	// Newton's method squares the last change.
	const mostIterations, settled = 50, 1e-8
	r.pass.Run()
	if !r.iterative {
		return
	}
	changes, unsettled := r.sheet.Values(r.change, r.Cells), func(change float64) bool { return change > settled }
	for i := 0; slices.ContainsFunc(changes, unsettled); i++ {
		if i == mostIterations {
			for cell, change := range changes {
				if unsettled(change) {
					*r.sheet.At(r.sites[0].w[0], cell) = math.NaN()
				}
			}
			return
		}
		r.pass.Run()
	}
}
