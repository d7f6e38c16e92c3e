package paths

import (
	"math"

	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/sample"
)

// Verdict is a set of weights, and what paths that training has not seen say of them. Errors are in the unknown's units.
type Verdict struct {
	Weights []float64
	Strides int
	// Error is the one that the tolerance applies to, and Scale what it is relative to.
	Error, Scale float64
	// Stepping is the part of Error that is sure to come from the time step.
	Stepping float64
	// Jittery is set if the noise within the steps, which shorter ones lower, is most of the variance of the defects.
	Jittery bool
	// Breach is the part of Error by which the equation's solution passes the unknown's bounds, at which the model is cut off.
	Breach float64
	// Unseen is the part of Error from events that too few of the paths meet.
	Unseen float64
	Origin Anchor
}

// Anchor is the Monte Carlo value of the unknown at the origin.
type Anchor struct {
	// Value is the trial solution plus Correction, within any obstacle.
	Value, Correction float64
	Paths             int
	// The parts of its error: that of the sample, the time step, and what is of second order in the network's error.
	Sampling, Stepping, Network float64
	// Dual bounds the value of optimal stopping from the other side, at the finer time step.
	Dual float64
}

func (a Anchor) error() float64 { return a.Sampling + a.Stepping + a.Network }

func (v *Verdict) relative() float64 { return v.Error / v.Scale }

func (v *Verdict) exists() bool { return v.Weights != nil }

// target returns the estimate at which a run stops. That of a goal is nearly a bound, and needs less of a margin.
func (pl *Plan) target() float64 {
	if pl.goal != nil {
		return 0.9 * pl.tolerance
	}
	return 0.7 * pl.tolerance
}

// judge estimates the error with about so many tiles of paths. It returns no verdict if the run must stop, or a path was not finite.
func (t *trainer) judge(key sample.Key, tiles int) (v Verdict) {
	const region, origin, stops = 0, 1, 2
	t.share()
	v.Strides, v.Scale = t.Strides, math.Inf(1)
	if t.goal == nil {
		t.judgeRegion(&v, key.Child(region), tiles)
	}
	if t.isAnchored() {
		t.judgeOrigin(&v, key.Child(origin), key.Child(stops), tiles)
	}
	if !t.halted() && num.Finite(v.relative()+v.Origin.error()) {
		v.Weights = append(v.Weights, t.Weights...)
	}
	return v
}

// read fills so many readings, on all workers.
func (t *trainer) read(count int, fill func(w *walker, r *reading, index int)) []reading {
	readings := make([]reading, count)
	t.team.Run(count, func(worker, i int) {
		if !t.halted() {
			fill(t.walkers[worker], &readings[i], i)
		}
	})
	return readings
}

// judgeRegion estimates the L2 error from the mean defect at random points. The noise of each mean is taken out of its square.
func (t *trainer) judgeRegion(v *Verdict, key sample.Key, tiles int) {
	const fewest, most, breachDeviations = 128, 1024, 3
	points := min(max(tiles, fewest), most)
	readings := t.read(points, func(w *walker, r *reading, i int) {
		w.scatter(key.Child(i), evenly, evenly)
		point := w.appendPoint(nil, 0)
		for tile := 0; tile < max(1, tiles/points) && !t.halted(); tile++ {
			w.probe(r, point, key.Child(i).Child(-1-tile), t.Strides, nil)
		}
	})
	var errors, changes, values, breaches moments
	var all reading
	for _, r := range readings {
		found, square, change := r.defect.mean(), r.defect.meanSquared(), r.change.meanSquared()
		if held := t.Sense * r.gap; t.Obstacle != nil && (held > 0 || held > t.Sense*found) {
			found = max(t.Sense*found, held)
			square, change = math.Pow(found-max(0, held), 2), 0
			found *= t.Sense
		}
		all.join(&r)
		breach := t.breach(r.value+found, breachDeviations*math.Sqrt(r.defect.doubt()))
		breaches.add(breach * breach)
		errors.add(square + breach*breach)
		changes.add(change)
		values.add(r.value - readings[0].value + found)
	}
	v.Breach = math.Sqrt(breaches.mean())
	// What varies by no more than its own error, and by little, is constant.
	const roundingShare, smallShare = 1e-6, 1e-3
	if v.Error, v.Scale = rootBound(errors), math.Sqrt(values.doubt()*values.count); v.Scale < max(roundingShare*t.size, min(2*v.Error, smallShare*t.size)) {
		v.Scale = t.size
	}
	v.Unseen = t.unseen(int(all.fine.count))
	v.Error += v.Unseen
	share, _ := t.slopeShare(&all)
	v.Jittery = share < jitteryShare
	// Training takes the coarser step, whose error is the change and what is left after it.
	v.Stepping = (1 + t.richardson) * math.Sqrt(max(0, changes.mean()-2*math.Sqrt(changes.doubt())))
}

// breach returns by how much a value passes the unknown's bounds, beyond some doubt.
func (pl *Plan) breach(value, doubt float64) float64 {
	u := pl.Problem.Unknowns[0]
	return max(0, u.Min-value-doubt, value-u.Max-doubt)
}

// judgeOrigin corrects the value at the origin by the mean defect. It adds paths until their noise is a small part of the tolerance,
// or of an error that more paths cannot lower.
func (t *trainer) judgeOrigin(v *Verdict, key, stopsKey sample.Key, mostTiles int) {
	const pilotTiles, deviations, samplingShare = 32, 3, 0.4
	// Extrapolating leaves much less than the change that halving the step made, but paths that meet an end converge slowly.
	steppingShare := 0.5
	if t.galerkin || len(t.Fading) > 0 {
		steppingShare = 1
	}
	sample := func(first, count int, errors *errorSizes) (all reading) {
		for _, r := range t.read(count, func(w *walker, r *reading, i int) { w.probe(r, t.origin, key.Child(first+i), t.Strides, errors) }) {
			all.join(&r)
		}
		return all
	}
	errors := t.errorSizesOf(sample(0, pilotTiles/4, nil))
	all, a := sample(pilotTiles, pilotTiles, &errors), &v.Origin
	policy := t.policyError(&all, stopsKey, mostTiles)
	for tiles := pilotTiles; ; tiles *= 2 {
		*a = Anchor{
			Value: all.value + all.defect.mean(), Correction: all.defect.mean(), Paths: tiles * lanes, Dual: all.value + all.bound.mean(),
			Sampling: deviations*math.Sqrt(all.defect.doubt()) + t.unseen(tiles*lanes), Stepping: steppingShare * math.Abs(all.change.mean()),
		}
		if t.Sense*all.gap > t.Sense*a.Correction {
			a.Value = all.value + all.gap
		}
		share, doubt := t.slopeShare(&all)
		a.Network = policy + min(1, share+doubt)*all.remainder.mean()
		sure := max(0, a.Stepping-steppingShare*math.Sqrt(all.change.doubt()))
		if t.goal != nil {
			v.Breach, v.Unseen = t.breach(a.Value, a.error()), t.unseen(a.Paths)
			v.Error, v.Scale, v.Stepping, v.Jittery = a.error()+v.Breach, t.yardstick(a.Value), sure, share < jitteryShare
		}
		aim := t.target() * min(v.Scale, t.yardstick(a.Value))
		lasting := policy + max(0, share-doubt)*all.remainder.mean() + sure
		hopeless := lasting > aim && a.Sampling < lasting/2 || t.goal == nil && a.Sampling < samplingShare*v.Error/2
		enough := a.Sampling < samplingShare*aim && a.error() < aim || a.error()-lasting < aim/10
		if enough || hopeless || tiles >= mostTiles || t.halted() || !num.Finite(a.error()) {
			return
		}
		more := sample(2*tiles, tiles, &errors)
		all.join(&more)
	}
}

// errorSizesOf guesses how wrong the network's value and slopes are, from the defects of a few paths.
func (t *trainer) errorSizesOf(pilot reading) errorSizes {
	size, share := math.Sqrt(pilot.fine.squares/pilot.fine.count), 0.0
	if hedged := math.Sqrt(pilot.hedged.mean()); hedged > 0 {
		share = min(1, size/hedged)
	}
	return errorSizes{size, share, size / math.Sqrt(t.memory*float64(len(t.Noisy)))}
}

// jitteryShare is the network's share of the defects below which shorter steps are the way to calm them.
const jitteryShare = 0.5

// slopeShare returns the share of the defects' mean square that comes from the network's error, and the doubt in that. The rest is
// noise of second order in each step of the backward SDE method, which has the same variance as the change that halving the step makes.
func (t *trainer) slopeShare(all *reading) (share, doubt float64) {
	const deviations = 4
	if t.galerkin || all.fine.squares == 0 {
		return 1, 0
	}
	return max(0, 1-all.change.doubt()*all.change.count*all.fine.count/all.fine.squares), deviations / math.Sqrt(all.fine.count)
}

// policyError bounds what wrong decisions to stop cost. One costs at most the network's error where it is taken, and all of them at most the gap to the dual bound.
func (t *trainer) policyError(all *reading, key sample.Key, tiles int) float64 {
	const fewest, most = 64, 512
	if t.Obstacle == nil {
		return 0
	}
	var squares moments
	for _, r := range t.read(min(max(tiles/4, fewest), most), func(w *walker, r *reading, i int) { w.probeStop(r, key.Child(i), t.Strides) }) {
		if r.fine.count > 0 {
			squares.add(r.fine.meanSquared())
		}
	}
	dual := math.Abs(all.bound.mean() - all.fine.mean())
	if squares.count < 2 {
		return dual
	}
	return min(dual, all.stopped.mean()*rootBound(squares))
}
