package classic

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
)

// mesh is what all methods share: the columns of the cells, and the fluxes through their faces.
// Element i of a column belongs to cell i and to the face on its left, so the last is a face and a ghost cell.
type mesh struct {
	*Laws
	Scheme
	sheet *cpu.Sheet
	dx    float64
	// edge is the column of the faces' coordinates; now and step are numbers.
	edge, now, step *expr.Node
	// fixed maps formulas of x alone to the columns that hold them, which are computed once.
	fixed      map[*expr.Node]*expr.Node
	fixedOrder []*expr.Node

	// sites are where the unknowns are recovered.
	sites []state
	// rims are the values at the left and the right rim of each cell.
	rims [2]rim
	// through holds the flux of each conserved quantity, and rate the inverse of the longest stable step.
	through                []*expr.Node
	rate                   *expr.Node
	fluxPass, fluxRatePass *cpu.Pass
	ends                   [2]*end
	// penalty times the jump in a trace, over dx, adds to the slope at a face.
	penalty float64
}

// state is the unknowns, and perhaps their slopes, at a place in each cell.
type state struct {
	x         *expr.Node
	w, slopes []*expr.Node
}

// rim is the columns of one side of the cells. Waves see w, and diffusion sees the traces and their slopes, which may be nil.
type rim struct{ w, traces, slopes []*expr.Node }

func (m *mesh) columns(count int) []*expr.Node {
	return each(count, func(int) *expr.Node { return m.sheet.Column() })
}

// place returns the coordinate of a point in each cell, which runs from -1 to 1.
func (m *mesh) place(local float64) *expr.Node {
	return m.g.Add(m.edge, m.g.Const((local+1)/2*m.dx))
}

// at returns formulas of the laws in terms of a state.
func (m *mesh) at(s state, formulas ...*expr.Node) []*expr.Node {
	return m.g.Rewrite(formulas, func(n *expr.Node) *expr.Node {
		switch {
		case n == m.t:
			return m.now
		case n.Kind == expr.Field && n.Order == "":
			return s.w[n.Index]
		case n.Kind == expr.Field:
			return s.slopes[n.Index]
		case n.Uses(expr.Axis) && !n.MayVaryAlong(m.t.Index):
			formula := m.substitute([]*expr.Node{n}, []*expr.Node{m.x}, []*expr.Node{s.x})[0]
			if m.fixed[formula] == nil {
				m.fixed[formula], m.fixedOrder = m.sheet.Column(), append(m.fixedOrder, formula)
			}
			return m.fixed[formula]
		}
		return nil
	})
}

// initialAt returns the initial values at a place, of the unknowns and of the conserved quantities.
func (m *mesh) initialAt(x *expr.Node) (w, conserved []*expr.Node) {
	w = m.substitute(m.initial, []*expr.Node{m.x}, []*expr.Node{x})
	return w, m.substitute(m.conserved, append([]*expr.Node{m.x, m.t}, m.w...), append([]*expr.Node{x, m.now}, w...))
}

// project returns a Legendre coefficient of the initial conserved quantities in each cell.
func (m *mesh) project(mode int) []*expr.Node {
	nodes, weights := gauss(MostDegree + 3)
	sums := slices.Repeat([]*expr.Node{m.g.Const(0)}, len(m.w))
	for k, node := range nodes {
		_, conserved := m.initialAt(m.place(node))
		for i := range sums {
			sums[i] = m.g.Add(sums[i], m.g.Scale(weights[k]*(float64(mode)+0.5)*legendre(mode, 0, node), conserved[i]))
		}
	}
	return sums
}

// compileFaces prepares the fluxes and the ends, once the rims are set. The factors turn speed/dx and diffusivity/dx² into the inverse of a stable step.
func (m *mesh) compileFaces(waveFactor, diffusionFactor float64) {
	g, n := m.g, len(m.w)
	ahead, behind := m.rims[0], m.rims[1]
	f := m.newFan(state{x: m.edge, w: m.sheet.Shift(behind.w, -1)}, state{x: m.edge, w: ahead.w})
	through := fluxes[m.Flux](f)
	rate := g.Add(g.Scale(waveFactor/m.dx, f.speed()), m.at(f.right, m.stiffness)[0])
	if nonzero(m.diffusive) {
		left, leftSlopes := m.sheet.Shift(behind.traces, -1), m.sheet.Shift(behind.slopes, -1)
		middle := state{x: m.edge}
		for j := range n {
			slope := g.Scale(m.penalty/m.dx, g.Sub(ahead.traces[j], left[j]))
			if ahead.slopes != nil {
				slope = g.Add(slope, g.Scale(0.5, g.Add(leftSlopes[j], ahead.slopes[j])))
			}
			middle.w, middle.slopes = append(middle.w, g.Scale(0.5, g.Add(left[j], ahead.traces[j]))), append(middle.slopes, slope)
		}
		for i, diffusive := range m.at(middle, m.diffusive...) {
			through[i] = g.Add(through[i], diffusive)
		}
		rate = g.Add(rate, g.Scale(diffusionFactor/(m.dx*m.dx), m.at(middle, m.diffusivity)[0]))
	}
	m.through, m.rate, m.ends = m.columns(n), m.sheet.Column(), [2]*end{m.newEnd(0), m.newEnd(1)}
	m.fluxPass = m.sheet.Compile(m.through, through)
	m.fluxRatePass = m.sheet.Compile(append(slices.Clone(m.through), m.rate), append(through, rate))
}

// allocate follows the last Compile, and sets the columns that do not change and the first guess at each site.
func (m *mesh) allocate() error {
	columns := each(len(m.fixedOrder), func(i int) *expr.Node { return m.fixed[m.fixedOrder[i]] })
	formulas := slices.Clone(m.fixedOrder)
	for _, site := range m.sites {
		guess, _ := m.initialAt(site.x)
		columns, formulas = append(columns, site.w...), append(formulas, guess...)
	}
	setUp := m.sheet.Compile(columns, formulas)
	if err := checkMemory(int64(m.sheet.Bytes())); err != nil {
		return fmt.Errorf("%d cells would need %w; use fewer cells", m.Cells, err)
	}
	m.sheet.Allocate()
	for i := range m.Cells + 1 {
		*m.sheet.At(m.edge, i) = m.space.Lo + float64(i)*m.dx
	}
	m.sheet.Set(m.now, m.time.Lo)
	setUp.Run()
	return nil
}

// highestRate returns the inverse of the longest stable step, which is NaN if that of any face is.
func (m *mesh) highestRate() float64 {
	// Without their signs, floats are ordered as their bits are, with NaN last.
	var highest uint64
	for _, rate := range m.sheet.Values(m.rate, m.Cells+1) {
		highest = max(highest, math.Float64bits(rate)<<1)
	}
	return math.Float64frombits(highest >> 1)
}
