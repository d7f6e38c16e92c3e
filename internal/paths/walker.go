package paths

import (
	"math"

	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/sample"
)

// walker follows a tile of paths, and finds along each what the trial solution lacks. It serves one goroutine.
//
// The error of the trial solution solves the linearized equation with the residual as its source. So the defect of a path, which
// sums the residual along it and the shortfall at its end, has that error as its mean, and a variance that vanishes with it.
type walker struct {
	*cloud
	motion, careful, fit, interior *cpu.Runner
	weights                        []float32
	// controls weighs two terms of mean zero, which stand for the second order of the noise.
	controls [2]float64
	nodes    []node
	// Regression gathers what the next controls are fitted from.
	regression Regression
	// left holds the first place at which each lane stopped, if a course asks for that.
	left []row
	// filling is the batch in hand, and filled counts its nodes so far.
	filling *batch
	filled  int
}

// node is what a path's defect needs from one of its points.
type node struct {
	// Residual is that of the step from here, and growth the root of the factor by which that step carries an error.
	residual, growth row
	value, gap       row
	// A lane that has ended has its shortfall as the defect. One that stops there has the gap.
	ended, stops [lanes]bool
	// Defect is that of going on from here, and bound the same with hindsight of when to stop.
	defect, bound row
}

// course says how to walk.
type course struct {
	key     sample.Key
	strides int
	// from, if not nil, is the time that the strides are counted from, in place of each path's own start.
	from *float64
	// merged makes each step from the noise of two steps of a course with the same key.
	merged bool
	// errors, if not nil, holds the sizes for which to weigh the remainder.
	errors *errorSizes
	// keeps fills the walker's batch, and notesStops its left.
	keeps, notesStops bool
}

// errorSizes holds the numbers valueError, slopeShare and slopeError of a program.
type errorSizes [3]float64

// outcome holds sums along each path, up to where it stops.
type outcome struct {
	remainder, hedged row
	stopped           [lanes]bool
}

func (pl *Plan) newWalker(weights []float32) *walker {
	w := &walker{cloud: pl.newCloud(), weights: weights, motion: pl.motion.Fork(), fit: pl.fit.Fork(), left: make([]row, len(pl.Axes))}
	if pl.careful != nil {
		w.careful = pl.careful.Fork()
	}
	if pl.galerkin {
		w.interior = pl.interior.Fork()
	}
	return w
}

// progress is what a walk carries from node to node.
type progress struct {
	outcome
	// Strides are the course's, and rates and lengths those of the last node. Weight is the growth of an error so far.
	strides, rates, lengths, weight row
	// Pending and terms belong to the backward SDE method's open step. Worth is what going on adds to the trial solution, as far as is known.
	pending, worth row
	terms          [2]row
}

// walk follows the tile until every path has ended, and fills the nodes.
func (w *walker) walk(c course) outcome {
	m := w.begin(c)
	p := progress{strides: *m.Input(w.strideInput())}
	fill(&p.weight, 1)
	w.nodes = w.nodes[:0]
	for n, going := 0, true; going; n++ {
		if c.keeps {
			w.keep(n)
		}
		if c.merged {
			w.noise.Merged(c.key.Child(2*n), c.key.Child(2*n+1))
		} else {
			w.noise.Normal(c.key.Child(n))
		}
		if w.shake(m, firstNoise); w.galerkin {
			w.splitPair(m, &p.strides, c.key, n)
		}
		m.Load(w.at)
		m.Run(w.weights)
		if w.addNode(m); n > 0 {
			w.arrive(m, &p)
		}
		if w.galerkin {
			w.integrate(m, c.key.Child(n), &p)
		} else {
			w.openStep(m, &p)
		}
		p.rates, p.lengths = *m.Output(rateRow), *m.Output(durationRow)
		going = w.decide(m, c, &p)
		for k := range w.at {
			w.at[k] = *m.Output(firstNext + k)
		}
	}
	w.sumBackward()
	return p.outcome
}

// arrive completes the step that leads to the latest node.
func (w *walker) arrive(m *cpu.Runner, p *progress) {
	before := &w.nodes[len(w.nodes)-2]
	for lane, rate := range m.Output(rateRow) {
		before.growth[lane] = growthOver((p.rates[lane] + rate) * p.lengths[lane] / 4)
		p.weight[lane] *= before.growth[lane] * before.growth[lane]
	}
	if !w.galerkin {
		w.closeStep(before, m, p)
	}
}

// decide ends the paths that have nothing more to meet, stops those for which the obstacle is worth more than going on, and reports whether any has not ended.
func (w *walker) decide(m *cpu.Runner, c course, p *progress) (going bool) {
	const negligible, patience = 1e-4, 256
	n := len(w.nodes) - 1
	here, ends, mayStops, hedges, remainders := &w.nodes[n], m.Output(endedRow), m.Output(mayStopRow), m.Output(hedgeRow), m.Output(remainderRow)
	for lane, weight := range &p.weight {
		here.ended[lane] = ends[lane] != 0 || w.Time < 0 && weight < negligible
		here.stops[lane] = mayStops[lane] != 0 && w.Sense*here.gap[lane] > w.Sense*p.worth[lane]
		if n > patience*c.strides && !here.ended[lane] || math.IsNaN(weight) {
			here.ended[lane], here.defect[lane] = true, math.NaN()
		}
		going = going || !here.ended[lane]
		if n > 0 && here.stops[lane] && !here.ended[lane] && !p.stopped[lane] {
			p.stopped[lane] = true
			for k := 0; c.notesStops && k < len(w.at); k++ {
				w.left[k][lane] = w.at[k][lane]
			}
		}
		if !p.stopped[lane] {
			p.remainder[lane] += weight * p.lengths[lane] * remainders[lane]
			p.hedged[lane] += weight * weight * p.lengths[lane] * hedges[lane] * hedges[lane]
		}
	}
	return going
}

// growthOver is exp for the small exponents of most steps.
func growthOver(x float64) float64 {
	if math.Abs(x) < 0.02 {
		return 1 + x*(1+x*(0.5+x*(1.0/6+x/24)))
	}
	return math.Exp(x)
}

// begin returns the program for a course, with its numbers set.
func (w *walker) begin(c course) *cpu.Runner {
	m := w.motion
	if c.errors != nil && w.careful != nil {
		m = w.careful
		for i, size := range c.errors {
			fill(m.Input(w.number(valueError+i)), size)
		}
	}
	for lane := range lanes {
		from := 0.0
		if c.from != nil {
			from = *c.from
		} else if w.Time >= 0 {
			from = w.at[w.Time][lane]
		}
		m.Input(w.strideInput())[lane] = w.strideFrom(from, c.strides)
	}
	return m
}

func (w *walker) addNode(m *cpu.Runner) {
	if len(w.nodes) < cap(w.nodes) {
		w.nodes = w.nodes[:len(w.nodes)+1]
	} else {
		w.nodes = append(w.nodes, node{})
	}
	here := &w.nodes[len(w.nodes)-1]
	here.value, here.gap, here.defect = *m.Output(valueRow), *m.Output(gapRow), *m.Output(shortfallRow)
}

// sumBackward finds the defects from the end of the paths to their start.
func (w *walker) sumBackward() {
	var defect, bound row
	for n := len(w.nodes) - 1; n >= 0; n-- {
		here := &w.nodes[n]
		for lane := range lanes {
			if growth := here.growth[lane]; here.ended[lane] {
				here.bound[lane] = here.defect[lane]
			} else {
				here.defect[lane] = growth * (here.residual[lane] + growth*defect[lane])
				here.bound[lane] = growth * (here.residual[lane] + growth*bound[lane])
			}
			if defect[lane], bound[lane] = here.defect[lane], here.bound[lane]; here.stops[lane] {
				defect[lane] = here.gap[lane]
			}
			if w.Sense*here.gap[lane] > w.Sense*bound[lane] {
				bound[lane] = here.gap[lane]
			}
		}
	}
}
