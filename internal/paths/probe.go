package paths

import (
	"math"

	"github.com/gridless-pde/gridless/internal/sample"
)

// moments sums some numbers and their squares.
type moments struct{ count, sum, squares float64 }

func (m *moments) add(x float64) { m.count, m.sum, m.squares = m.count+1, m.sum+x, m.squares+x*x }

func (m *moments) join(other moments) {
	m.count, m.sum, m.squares = m.count+other.count, m.sum+other.sum, m.squares+other.squares
}

func (m moments) mean() float64 { return m.sum / m.count }

// doubt returns the variance of the mean.
func (m moments) doubt() float64 { return max(0, m.squares/m.count-m.mean()*m.mean()) / (m.count - 1) }

// meanSquared is an unbiased estimate of the square of the true mean.
func (m moments) meanSquared() float64 { return m.mean()*m.mean() - m.doubt() }

// reading is what paths from one point say of the error there.
type reading struct {
	// Value is the trial solution at the point, and gap its distance to the obstacle.
	value, gap float64
	// Defect is extrapolated to a time step of 0, and change is what halving the step did to it.
	defect, change moments
	// These are of the finer paths: their defects, those with hindsight, and their outcomes.
	fine, bound, remainder, hedged, stopped moments
}

func (r *reading) join(other *reading) {
	r.value, r.gap = other.value, other.gap
	r.defect.join(other.defect)
	r.change.join(other.change)
	r.fine.join(other.fine)
	r.bound.join(other.bound)
	r.remainder.join(other.remainder)
	r.hedged.join(other.hedged)
	r.stopped.join(other.stopped)
}

// probe adds to a reading a tile of paths from a point, each walked with the given strides and again with twice as many.
func (w *walker) probe(r *reading, point []float64, key sample.Key, strides int, errors *errorSizes) {
	w.gather(point)
	w.walk(course{key: key, strides: strides, merged: true})
	coarse := w.nodes[0].defect
	w.gather(point)
	out := w.walk(course{key: key, strides: 2 * strides, errors: errors})
	start := &w.nodes[0]
	r.value, r.gap = start.value[0], start.gap[0]
	for lane, fine := range &start.defect {
		r.defect.add(fine + w.richardson*(fine-coarse[lane]))
		r.change.add(fine - coarse[lane])
		r.fine.add(fine)
		r.bound.add(start.bound[lane])
		r.remainder.add(out.remainder[lane])
		r.hedged.add(out.hedged[lane])
		if r.stopped.count++; out.stopped[lane] {
			r.stopped.sum++
		}
	}
}

// probeStop finds a place where a path from the origin stops, and reads the error of going on from there.
func (w *walker) probeStop(r *reading, key sample.Key, strides int) {
	w.gather(w.origin)
	out := w.walk(course{key: key.Child(0), strides: strides, notesStops: true})
	for lane, stopped := range out.stopped {
		if !stopped {
			continue
		}
		for k := range w.at {
			fill(&w.at[k], w.left[k][lane])
		}
		c := course{key: key.Child(1), strides: strides}
		if w.Time >= 0 {
			c.from = &w.origin[w.Time]
		}
		w.walk(c)
		for _, defect := range &w.nodes[0].defect {
			r.fine.add(defect)
		}
		return
	}
}

// rootBound returns a likely upper bound on the root of a mean, which is known not to be negative.
func rootBound(squares moments) float64 {
	const deviations = 1.5
	return math.Sqrt(max(0, squares.mean()) + deviations*math.Sqrt(squares.doubt()))
}
