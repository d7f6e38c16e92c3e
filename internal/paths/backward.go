package paths

import (
	"math"

	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/sample"
)

// The backward SDE method. Along a path the solution changes by its slopes times the noise, less the driver.
// A step's residual is what the trial solution's change lacks of that, with the driver summed by the trapezoidal rule.

// openStep begins the residual of the step from a node, and gives the terms that the controls weigh. Both stand for the noise's
// square times the second derivatives: as if those were alike in all directions, and as if they lay along the slope.
func (w *walker) openStep(m *cpu.Runner, p *progress) {
	const leastPower = 1e12 * math.SmallestNonzeroFloat32 // a smaller one has lost its digits in float32
	noise, count, terms := w.noise.Values, len(w.Noisy), &p.terms
	squares, power := w.noise.SumOfSquares(noise), *m.Output(powerRow)
	if w.mixing != nil {
		for i := range count {
			w.kernels.Narrow(noise[i*lanes:], m.Output(firstNext + len(w.Axes) + len(w.carried) + i)[:])
		}
		w.kernels.Product(w.mixed, w.mixing, 1, count, noise, count, count, nil, false)
		power = w.noise.SumOfSquares(w.mixed)
	}
	values, hedges, departures, curvatures := m.Output(valueRow), m.Output(hedgeRow), m.Output(departureRow), m.Output(curvatureRow)
	for lane, length := range m.Output(durationRow) {
		p.pending[lane] = departures[lane]*length/2 - values[lane] - hedges[lane]*math.Sqrt(length)
		terms[0][lane], terms[1][lane] = 0, 0
		if bend := curvatures[lane] * length; length > 0 && power[lane] > leastPower {
			terms[0][lane], terms[1][lane] = bend*(squares[lane]/float64(count)-1), bend*(hedges[lane]*hedges[lane]/power[lane]-1)
		}
	}
	for i, k := range w.carried {
		*m.Input(w.input(carriedBlock, k)) = *m.Output(firstNext + len(w.Axes) + i)
	}
}

// closeStep finishes a step's residual at the node that it leads to.
func (w *walker) closeStep(before *node, m *cpu.Runner, p *progress) {
	values, arrivals, sums := m.Output(valueRow), m.Output(arrivalRow), &w.regression
	for lane, length := range &p.lengths {
		plain, a, b := p.pending[lane]+values[lane]+arrivals[lane]*length/2, p.terms[0][lane], p.terms[1][lane]
		before.residual[lane] = plain - w.controls[0]*a - w.controls[1]*b
		sums[0], sums[1], sums[2], sums[3], sums[4] = sums[0]+a*a, sums[1]+a*b, sums[2]+b*b, sums[3]+a*plain, sums[4]+b*plain
	}
}

// Regression holds the normal equations of the controls: three entries of the matrix, and the right side.
type Regression [5]float64

func (r *Regression) solve() [2]float64 {
	const ridge = 1 + 1e-4 // in one dimension the two terms are the same
	a, b, c := ridge*r[0], r[1], ridge*r[2]
	controls := [2]float64{(c*r[3] - b*r[4]) / (a*c - b*b), (a*r[4] - b*r[3]) / (a*c - b*b)}
	if !num.Finite(controls[0] + controls[1]) {
		return [2]float64{}
	}
	return controls
}

// keptNodes is the number of a path's nodes that one update fits.
const keptNodes = 8

// batch holds some nodes of a tile of paths, and the values that the paths found for them.
type batch struct {
	points     []row
	targets    []row
	nodes      []int
	regression Regression
}

// The starts of training paths favour the origin, which other paths do not pass.
func earlyOften(uniform float64) float64 { return max(0, 1.5*uniform-0.5) }
func youngOften(uniform float64) float64 { return 1.2 * uniform * math.Sqrt(uniform) }
func nearGoal(uniform float64) float64   { return 0.2 * uniform * uniform * uniform }
func atOnce(float64) float64             { return 0 }

// simulate fills a batch with enough nodes for so many updates, each of which gets some from all along the paths.
func (w *walker) simulate(b *batch, key sample.Key, strides, updates int) {
	const starts, picks, moves = 0, 1, 2
	if w.goal != nil {
		w.scatter(key.Child(starts), nearGoal, atOnce)
	} else {
		w.scatter(key.Child(starts), youngOften, earlyOften)
	}
	count, axes := keptNodes*updates, len(w.Axes)
	if len(b.nodes) != count {
		b.nodes, b.targets, b.points = make([]int, count), make([]row, count), make([]row, count*axes)
	}
	for i := range b.nodes {
		share := (float64(i) + key.Child(picks).Uniform(i)) / float64(count)
		if w.goal == nil {
			share *= share // paths that start at all times crowd toward the end
		}
		b.nodes[i] = int(share * float64(strides))
	}
	w.regression, w.filling, w.filled = Regression{}, b, 0
	w.walk(course{key: key.Child(moves), strides: strides, keeps: true})
	for i, n := range b.nodes {
		at := &w.nodes[min(n, len(w.nodes)-1)]
		for lane := range lanes {
			b.targets[i][lane] = at.value[lane] + at.defect[lane]
		}
	}
	b.regression = w.regression
}

// keep copies the tile to the batch in hand, if that wants the node.
func (w *walker) keep(node int) {
	for b := w.filling; w.filled < len(b.nodes) && b.nodes[w.filled] == node; w.filled++ {
		copy(b.points[w.filled*len(w.at):], w.at)
	}
}

// regress adds the gradient of one update's share of a batch, and returns its mean square error in units of the solution's size.
func (w *walker) regress(b *batch, update int, gradient []float32) (loss float64) {
	updates, axes := len(b.nodes)/keptNodes, len(w.Axes)
	for i := update; i < len(b.nodes); i += updates {
		w.fit.Load(b.points[i*axes:][:axes])
		w.fit.Run(w.weights)
		for lane, target := range &b.targets[i] {
			miss := (w.fit.Output(0)[lane] - target) / w.size
			loss, w.fit.Seed(0)[lane] = loss+miss*miss, miss/w.size/(keptNodes*lanes)
		}
		w.fit.Reverse(gradient)
	}
	return loss / (keptNodes * lanes)
}
