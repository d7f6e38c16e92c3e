package train

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Warm is what a run takes over from another one. The zero value is nothing.
type Warm struct {
	// Guides are the other run's windows in the order of solving, or its one network.
	Guides []Guide
	// Frozen counts the first hidden layers, which keep their weights.
	Frozen int
}

// Guide is a network of another run, laid out for this one.
type Guide struct {
	Setting plan.Setting
	Weights []float64
	// Position is how far the annealed constants had walked.
	Position float64
}

// plan returns the one that the run follows. Frozen layers can neither widen nor serve another stretch of time.
func (w *Warm) plan(pl *plan.Plan) *plan.Plan {
	if w.Frozen == 0 {
		return pl
	}
	return pl.Holding(w.Guides[0].Setting)
}

func (t *trainer) beginWarm(w *Warm) {
	t.Warm, t.plan = *w, w.plan(t.plan)
	t.follow(&w.Guides[0])
}

func (t *trainer) follow(g *Guide) {
	if t.begin(g.Setting, g.Weights); t.plan.Automatic() {
		t.moveTo(g.Position)
		t.Best.set(&t.Snapshot)
	}
}

// warmDamping, in units of the loss, lets the first steps from another solution go all the way.
const warmDamping = 1e-3

// isWarmAndSmooth reports whether the run is at a warm start that has no thin front, which a long step would tear.
func (t *trainer) isWarmAndSmooth() bool {
	return t.Step == 0 && len(t.Warm.Guides) > 0 && !t.formulation.Terms[0].Relieved
}

// followNextGuide begins the window of the first pass that starts the rest of time, if a guide has it.
// Otherwise it ends the rest where the next guide starts.
func (t *trainer) followNextGuide(rest *plan.Window) bool {
	i := slices.IndexFunc(t.Warm.Guides, func(g Guide) bool { return rest.Overlap(g.Setting.Window) > 0 })
	if i < 0 || len(t.March.Former) > 0 {
		return false
	}
	g := &t.Warm.Guides[i]
	if g.Setting.Window.Start != rest.Start {
		rest.End = g.Setting.Window.End
		return false
	}
	t.follow(g)
	return true
}

// hasSkippedWalk reports whether the run rests on a warm start that left out some annealing, which a new start would not.
func (t *trainer) hasSkippedWalk() bool {
	return len(t.Warm.Guides) > 0 && t.Restarts == 0 && t.Warm.Guides[0].Position > newWalk(t.formulation.Annealed).Position
}

// thickenFronts takes a warm start some strides back if its fronts are far from their place, since thin ones hardly move.
func (t *trainer) thickenFronts() bool {
	const far, strides = 3, 4
	if t.Step > 0 || !t.hasSkippedWalk() || t.hasPlacedFronts(far) {
		return false
	}
	t.moveTo(max(0, t.Walk.Position-strides*t.Walk.Stride))
	return true
}

// positionOf returns the furthest position of a walk at which no constant has passed its given value.
func positionOf(annealed []problem.Annealed, values []float64) float64 {
	const halvings = 50
	isPast := func(position float64) bool {
		for i, a := range annealed {
			if (valueAt(a, position)-values[i])*(a.Value-a.From) > 0 {
				return true
			}
		}
		return false
	}
	if !isPast(1) {
		return 1
	}
	position := 0.0
	for i, step := 0, 0.5; i < halvings; i, step = i+1, step/2 {
		if !isPast(position + step) {
			position += step
		}
	}
	return position
}

// withoutFrozen returns the system that training sees.
func (t *trainer) withoutFrozen(system engine.System) engine.System {
	if t.Warm.Frozen == 0 {
		return system
	}
	return optimize.Partial{System: system, Free: t.formulation.Ansatz.WeightsAfter(t.Warm.Frozen)}
}

func (t *trainer) frozenNewton() *optimize.GaussNewton {
	n, free := len(t.Weights), t.formulation.Ansatz.WeightsAfter(t.Warm.Frozen)
	return optimize.NewGaussNewton(t.system, optimize.NewPartial(t.fast, t.system, n, free, t.formulation.Directions, t.sketchKey), n)
}

// keepFrozen puts the frozen layers into fresh weights.
func (t *trainer) keepFrozen(fresh []float64) []float64 {
	if t.Warm.Frozen == 0 {
		return fresh
	}
	g, kept := &t.Warm.Guides[0], slices.Clone(fresh)
	t.formulation.Inherit(kept, t.plan.Formulate(g.Setting), g.Weights)
	for _, i := range t.formulation.Ansatz.WeightsAfter(t.Warm.Frozen) {
		kept[i] = fresh[i]
	}
	return kept
}

// recipe returns what a later run needs to start from a piece.
func (t *trainer) recipe(f *plan.Formulation, piece Piece) *model.Recipe {
	s := piece.Setting
	r := &model.Recipe{
		Window: [2]float64{s.Window.Start, s.Window.End}, Layers: s.Layers, Width: s.Width, Harmonics: s.Harmonics, Sketch: s.Sketch, Viscous: s.Viscous,
		Oscillations: s.Scales.Oscillations, Annealed: map[string]float64{},
	}
	for k, size := range s.Scales.Sizes {
		r.Resized = append(r.Resized, size/t.plan.Start.Scales.Sizes[k])
	}
	for i, a := range f.Annealed {
		r.Annealed[a.Name] = piece.Annealed[i]
	}
	return r
}
