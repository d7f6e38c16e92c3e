package classic

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
)

// galerkin is the discontinuous Galerkin method on Legendre polynomials, with the classical
// Runge-Kutta steps, and the symmetric interior penalty for diffusion.
type galerkin struct {
	*mesh
	// The sites are at the nodes of this rule, and then at the two rims.
	nodes, weights []float64
	// These hold the coefficients of the conserved quantities, mode after mode: at the current stage, the same
	// before limiting, at the start of the step, and the sum over its stages so far.
	modes, unlimited, start, total []*expr.Node
	// A stage adds step times its rate to the start, and weight times it to the total, which the last one takes.
	weight, last *expr.Node
	// guesses are the last sound unknowns of each element, from which a failed iteration starts again.
	guesses []*expr.Node

	recoverer                     recoverer
	trace, update, limit, flatten *cpu.Pass
}

func newGalerkin(m *mesh) (*galerkin, error) {
	g, n, order := m.g, len(m.w), m.Degree+1
	d := &galerkin{mesh: m, modes: m.columns(n * order), start: m.columns(n * order), total: m.columns(n * order), weight: m.sheet.Number(), last: m.sheet.Number()}
	d.nodes, d.weights = gauss(order)
	var conserved [][]*expr.Node
	for _, local := range append(slices.Clone(d.nodes), -1, 1) {
		m.sites = append(m.sites, state{x: m.place(local), w: m.columns(n)})
		conserved = append(conserved, d.combine(order, func(mode int) ([]*expr.Node, float64) {
			return d.mode(d.modes, mode), legendre(mode, 0, local)
		}))
	}
	d.recoverer = m.newRecoverer(conserved)

	var columns, formulas []*expr.Node
	for side, local := range []float64{-1, 1} {
		r := rim{w: m.sites[order+side].w, traces: m.columns(n), slopes: m.columns(n)}
		m.rims[side], columns, formulas = r, slices.Concat(columns, r.traces, r.slopes), slices.Concat(formulas, r.w, d.slopesAt(local))
	}
	d.trace = m.sheet.Compile(columns, formulas)
	// The factors fit the method's largest eigenvalues to the stable region of its steps.
	p := float64(m.Degree)
	m.penalty = p*(p+1) + 1
	m.compileFaces(math.Pow(p+1, 1.5), 0.75*m.penalty*(p+1)*(p+2))

	if m.iterative {
		d.guesses = m.columns(n)
	}
	if d.unlimited = d.modes; m.Limiter != "none" {
		d.unlimited = m.columns(n * order)
		d.limit, d.flatten = m.sheet.Compile(d.modes, d.limited()), d.compileFlatten()
	}
	rates := d.rates()
	totals := each(len(rates), func(i int) *expr.Node { return g.Add(d.total[i], g.Mul(d.weight, rates[i])) })
	stages := each(len(rates), func(i int) *expr.Node { return g.If(d.last, totals[i], g.Add(d.start[i], g.Mul(m.step, rates[i]))) })
	d.update = m.sheet.Compile(slices.Concat(d.unlimited, d.total), append(stages, totals...))

	project := m.sheet.Compile(slices.Concat(d.unlimited, d.guesses), append(slices.Concat(each(order, m.project)...), m.sites[0].w[:len(d.guesses)]...))
	if err := m.allocate(); err != nil {
		return nil, err
	}
	project.Run()
	d.settle()
	return d, nil
}

// mode picks one mode of each conserved quantity.
func (d *galerkin) mode(coefficients []*expr.Node, mode int) []*expr.Node {
	return coefficients[mode*len(d.w):][:len(d.w)]
}

// combine returns a weighted sum of lists that have a formula for each unknown.
func (d *galerkin) combine(count int, term func(k int) (list []*expr.Node, weight float64)) []*expr.Node {
	const rounding = 1e-14
	sums := slices.Repeat([]*expr.Node{d.g.Const(0)}, len(d.w))
	for k := range count {
		if list, weight := term(k); math.Abs(weight) > rounding {
			for i := range sums {
				sums[i] = d.g.Add(sums[i], d.g.Scale(weight, list[i]))
			}
		}
	}
	return sums
}

// share returns what the value at a node adds to a mode of the polynomial through all nodes.
func (d *galerkin) share(node, mode int) float64 {
	return d.weights[node] * (float64(mode) + 0.5) * legendre(mode, 0, d.nodes[node])
}

// slopesAt differentiates the polynomial through the unknowns at the nodes.
func (d *galerkin) slopesAt(local float64) []*expr.Node {
	slopes := d.combine(len(d.nodes), func(k int) (_ []*expr.Node, weight float64) {
		for mode := range d.nodes {
			weight += d.share(k, mode) * legendre(mode, 1, local)
		}
		return d.sites[k].w, weight
	})
	return each(len(slopes), func(j int) *expr.Node { return d.g.Scale(2/d.dx, slopes[j]) })
}

// liftedSlopes adds to those the half of the jump at each rim that belongs to the element.
func (d *galerkin) liftedSlopes(local float64) []*expr.Node {
	g, slopes := d.g, d.slopesAt(local)
	for side, normal := range []float64{-1, 1} {
		lift := 0.0
		for mode := range d.nodes {
			lift += (float64(mode) + 0.5) * legendre(mode, 0, local) * legendre(mode, 0, normal)
		}
		for j, beyond := range d.sheet.Shift(d.rims[1-side].traces, int(normal)) {
			slopes[j] = g.Add(slopes[j], g.Scale(normal*lift/d.dx, g.Sub(beyond, d.rims[side].traces[j])))
		}
	}
	return slopes
}

// rates returns the derivative in time of each coefficient.
func (d *galerkin) rates() (rates []*expr.Node) {
	g, order := d.g, len(d.nodes)
	whole := each(len(d.w), func(i int) *expr.Node { return g.Add(d.flux[i], d.diffusive[i]) })
	var fluxes, sources [][]*expr.Node
	for k, local := range d.nodes {
		site := d.sites[k]
		site.slopes = d.liftedSlopes(local)
		fluxes, sources = append(fluxes, d.at(site, whole...)), append(sources, d.at(site, d.source...))
	}
	next := d.sheet.Shift(d.through, 1)
	for mode := range order {
		volume := d.combine(order, func(k int) ([]*expr.Node, float64) { return fluxes[k], d.weights[k] * legendre(mode, 1, d.nodes[k]) })
		source := d.combine(order, func(k int) ([]*expr.Node, float64) { return sources[k], d.share(k, mode) })
		for i := range d.w {
			surface := g.Sub(g.Scale(legendre(mode, 0, -1), d.through[i]), next[i])
			rates = append(rates, g.Add(g.Scale(float64(2*mode+1)/d.dx, g.Add(volume[i], surface)), source[i]))
		}
	}
	return rates
}

func (d *galerkin) memory() []*expr.Node {
	columns := slices.Concat(d.modes, d.guesses)
	for _, site := range d.sites {
		columns = append(columns, site.w...)
	}
	return columns
}

func (d *galerkin) prepare(t float64) error {
	d.trace.Run()
	err := d.setTraces(t)
	d.setWaves()
	return err
}

func (d *galerkin) advance(t, dt float64) error {
	for i, column := range d.modes {
		values := d.sheet.Values(column, d.Cells)
		copy(d.sheet.Values(d.start[i], d.Cells), values)
		copy(d.sheet.Values(d.total[i], d.Cells), values)
	}
	for _, stage := range [...]struct{ next, weight, last float64 }{{0.5, 1.0 / 6, 0}, {0.5, 1.0 / 3, 0}, {1, 1.0 / 3, 0}, {1, 1.0 / 6, 1}} {
		d.sheet.Set(d.step, stage.next*dt)
		d.sheet.Set(d.weight, stage.weight*dt)
		d.sheet.Set(d.last, stage.last)
		d.update.Run()
		d.sheet.Set(d.now, t+stage.next*dt)
		if d.settle(); stage.last == 0 {
			if err := d.prepare(t + stage.next*dt); err != nil {
				return err
			}
			d.fluxPass.Run()
		}
	}
	return nil
}

// snapshot holds each unknown's Legendre coefficients, element after element.
func (d *galerkin) snapshot() [][]float64 {
	order := len(d.nodes)
	return each(len(d.w), func(j int) []float64 {
		coefficients := make([]float64, d.Cells*order)
		for k := range order {
			for mode := range order {
				share := d.share(k, mode)
				for cell, value := range d.sheet.Values(d.sites[k].w[j], d.Cells) {
					coefficients[cell*order+mode] += share * value
				}
			}
		}
		return coefficients
	})
}
