package classic

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
)

// volumes is the finite volume method: Godunov's with Euler's steps, or MUSCL on the unknowns with Heun's.
type volumes struct {
	*mesh
	centre state
	// stages holds the cell averages at the start of a step, and after each stage but the last.
	stages      [][]*expr.Node
	reconstruct *cpu.Pass
	updates     []*cpu.Pass
	// Each update is followed by its recoverer, unless it is fused with it.
	fused      bool
	recoverers []recoverer
}

// halfSlope returns half the limited change across the middle one of three cells.
func (v *volumes) halfSlope(before, middle, after *expr.Node) *expr.Node {
	g := v.g
	a, b := g.Sub(middle, before), g.Sub(after, middle)
	switch v.Limiter {
	case "mc":
		return g.Apply(cpu.HalfSlope, before, middle, after)
	case "minmod":
		return g.Scale(0.5, g.Apply(cpu.Minmod, a, b, b))
	case "vanleer":
		product := g.Mul(a, b)
		return g.If(g.Less(g.Const(0), product), g.Div(product, g.Add(a, b)), g.Const(0))
	}
	return g.Scale(0.25, g.Sub(after, before))
}

func newVolumes(m *mesh) (*volumes, error) {
	v := &volumes{mesh: m, centre: state{x: m.place(0), w: m.columns(len(m.w))}}
	// An update runs at the stage's own time, and a recovery at the next.
	v.fused = !m.iterative && !slices.Contains(expr.Leaves(expr.Axis, m.conserved...), m.t)
	m.sites, m.penalty = []state{v.centre}, 1
	v.compileRims()
	m.compileFaces(1, 2)

	v.compileUpdates()
	start := m.sheet.Compile(v.stages[0], m.project(0))
	if err := m.allocate(); err != nil {
		return nil, err
	}
	start.Run()
	v.recoverers[len(v.stages)-1].run()
	return v, nil
}

// compileRims prepares the pass that gives each cell its values at both rims.
func (v *volumes) compileRims() {
	g, n, w := v.g, len(v.w), v.centre.w
	if v.Method == "fv1" {
		flat := rim{w: v.columns(n), traces: w}
		v.rims, v.reconstruct = [2]rim{flat, flat}, v.sheet.Compile(flat.w, w)
	} else {
		// The right rims are stored a place further on, so that the fluxes, which read them often, find them aligned.
		v.rims = [2]rim{{w: v.columns(n), traces: w}, {w: v.sheet.Shift(v.columns(n), 1), traces: w}}
		before, after := v.sheet.Shift(w, -1), v.sheet.Shift(w, 1)
		var columns, formulas []*expr.Node
		for j := range n {
			half := v.halfSlope(before[j], w[j], after[j])
			columns, formulas = append(columns, v.rims[0].w[j], v.rims[1].w[j]), append(formulas, g.Sub(w[j], half), g.Add(w[j], half))
		}
		v.reconstruct = v.sheet.Compile(columns, formulas)
	}
}

// compileUpdates prepares a pass for each stage.
func (v *volumes) compileUpdates() {
	g, n, w := v.g, len(v.w), v.centre.w
	v.stages = each(methods[v.Method].stages, func(int) []*expr.Node { return v.columns(n) })
	next, sources := v.sheet.Shift(v.through, 1), v.at(v.centre, v.source...)
	for k, from := range v.stages {
		to := v.stages[(k+1)%len(v.stages)]
		averages := each(n, func(i int) *expr.Node {
			change := g.Mul(v.step, g.Add(g.Scale(1/v.dx, g.Sub(v.through[i], next[i])), sources[i]))
			if k == 0 {
				return g.Add(from[i], change)
			}
			return g.Add(g.Scale(0.5, change), g.Scale(0.5, g.Add(to[i], from[i])))
		})
		v.recoverers = append(v.recoverers, v.newRecoverer([][]*expr.Node{to}))
		if v.fused {
			to, averages = slices.Concat(to, w), append(averages, v.unknownsFrom(v.centre, averages)...)
		}
		v.updates = append(v.updates, v.sheet.Compile(to, averages))
	}
}

func (v *volumes) memory() []*expr.Node { return slices.Concat(v.stages[0], v.centre.w) }

func (v *volumes) prepare(t float64) error {
	if err := v.setTraces(t); err != nil {
		return err
	}
	v.reconstruct.Run()
	v.setWaves()
	return nil
}

func (v *volumes) advance(t, dt float64) error {
	v.sheet.Set(v.step, dt)
	for k, update := range v.updates {
		if k > 0 {
			if err := v.prepare(t + dt); err != nil {
				return err
			}
			v.fluxPass.Run()
		}
		update.Run()
		if v.sheet.Set(v.now, t+dt); !v.fused {
			v.recoverers[k].run()
		}
	}
	return nil
}

// snapshot holds each unknown's values from the ghost cell on the left to that on the right.
func (v *volumes) snapshot() [][]float64 {
	return each(len(v.w), func(j int) []float64 {
		return slices.Clone(v.sheet.Values(v.sheet.Shift(v.centre.w[j:j+1], -1)[0], v.Cells+2))
	})
}
