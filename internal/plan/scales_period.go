package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Measurements of a limit cycle, or of a system that is driven in a rhythm, repeat in time. A network
// that is given the phase learns one period instead of each of them, and time itself is left for the drift.

// driftSpread is the size of the first weights on time, where its phase is an input too.
const driftSpread = 0.02

// phaseFeatures returns the cosine and sine of the phase of time, if the data repeat.
func (f *formulator) phaseFeatures() []*expr.Node {
	if f.Scales.Period == 0 {
		return nil
	}
	phase := f.g.Scale(2*math.Pi/f.Scales.Period, f.g.Sub(f.g.Axis(problem.TimeAxis(f.Axes)), f.g.Const(f.Axes[problem.TimeAxis(f.Axes)].Lo)))
	return []*expr.Node{f.g.Call("cos", phase), f.g.Call("sin", phase)}
}

// periodOfData returns the time after which the data repeat, at least twice in the domain, or 0.
func (s *survey) periodOfData() float64 {
	t := problem.TimeAxis(s.Axes)
	if t < 0 || s.Axes[t].Periodic || len(s.Axes) > mostBalancedAxes {
		return 0
	}
	v := &variogram{shortest: math.Inf(1)}
	for i := range s.Data {
		v.addPairs(&s.Data[i], s.Axes, t)
	}
	if cycles := v.cycles(); cycles > 0 {
		return 2 * halfLength(s.Axes[t]) / cycles
	}
	return 0
}

const lagBins = 4096

// variogram sums the squared differences between values at about one place, by their lag as a share of all time.
type variogram struct {
	squares, pairs [lagBins + 1]float64
	// shortest is the least lag above 0.
	shortest float64
}

func (v *variogram) addPairs(set *problem.Dataset, axes []problem.Axis, t int) {
	const mostRows = 8192
	var sizes []float64
	for i := range set.Series {
		sizes = append(sizes, SpreadOf(set, &set.Series[i]).Size)
	}
	time := func(row int) float64 { return set.Points[row*len(axes)+t] / (2 * halfLength(axes[t])) }
	rows := make([]int, min(set.Fitted, mostRows))
	for round := 0; len(rows) > 0 && round < mostRows/len(rows); round++ {
		for i := range rows {
			rows[i] = int(surveyKey.Child(round).Uniform(i) * float64(set.Fitted))
		}
		byPlace(set, axes, t, rows, func(a, b int) {
			lag := math.Abs(time(a) - time(b))
			for i, series := range set.Series {
				if lag > 0 && series.Weight(a) > 0 && series.Weight(b) > 0 {
					bin, gap := min(int(lag*lagBins), lagBins-1)+1, (series.Values[a]-series.Values[b])/sizes[i]
					v.squares[bin], v.pairs[bin], v.shortest = v.squares[bin]+gap*gap, v.pairs[bin]+1, min(v.shortest, lag)
				}
			}
		})
	}
}

// byPlace halves some rows along the axes other than time, and visits the pairs within each small group.
func byPlace(set *problem.Dataset, axes []problem.Axis, t int, rows []int, visit func(a, b int)) {
	const group = 8
	if len(rows) <= group {
		for i, a := range rows {
			for _, b := range rows[:i] {
				visit(a, b)
			}
		}
		return
	}
	var widest func(a, b int) int
	reach := 0.0
	for axis := range axes {
		at := func(row int) float64 { return set.Points[row*len(axes)+axis] }
		order := func(a, b int) int { return cmp.Compare(at(a), at(b)) }
		if own := (at(slices.MaxFunc(rows, order)) - at(slices.MinFunc(rows, order))) / halfLength(axes[axis]); axis != t && own > reach {
			widest, reach = order, own
		}
	}
	if widest != nil {
		slices.SortFunc(rows, widest)
	}
	byPlace(set, axes, t, rows[:len(rows)/2], visit)
	byPlace(set, axes, t, rows[len(rows)/2:], visit)
}

// cycles returns how often the values repeat in all of time, or 0. It turns the sums into running ones.
func (v *variogram) cycles() float64 {
	const fewest, most, step, samplesPerCycle = 2, 64, 0.005, 4
	const repeating, nearBest = 0.15, 2
	for bin := range lagBins {
		v.squares[bin+1], v.pairs[bin+1] = v.squares[bin+1]+v.squares[bin], v.pairs[bin+1]+v.pairs[bin]
	}
	var misfits []float64
	for cycles := float64(fewest); cycles <= min(most, 1/(samplesPerCycle*v.shortest)); cycles += step {
		misfits = append(misfits, v.misfit(cycles))
	}
	if len(misfits) == 0 || slices.Min(misfits) > repeating {
		return 0
	}
	// Multiples of the period fit as well, so it is the middle of the last valley.
	level, last := min(nearBest*slices.Min(misfits)+repeating/10, nearBest*repeating), len(misfits)-1
	for misfits[last] >= level {
		last--
	}
	var sum, depths float64
	for i := last; i >= 0 && misfits[i] < nearBest*level; i-- {
		depth := max(0, level-misfits[i])
		sum, depths = sum+depth*(fewest+step*float64(i)), depths+depth
	}
	return sum / depths
}

// misfit returns the mean square difference after whole cycles, as a share of that after about half a cycle.
func (v *variogram) misfit(cycles float64) float64 {
	const narrowest, fewestPairs = 0.04, 16
	window := max(narrowest, cycles*v.shortest/2) // or a cycle could end between evenly spaced times
	between := func(from, to float64) (squares, pairs float64) {
		lo, hi := min(int(from/cycles*lagBins), lagBins), min(int(to/cycles*lagBins)+1, lagBins)
		return v.squares[hi] - v.squares[lo], v.pairs[hi] - v.pairs[lo]
	}
	var squares, pairs float64
	for k := 1.0; k < cycles; k++ {
		s, p := between(k-window, k+window)
		squares, pairs = squares+s, pairs+p
	}
	apart, pairsApart := between(0.25, 0.75)
	if min(pairs, pairsApart) < fewestPairs || apart == 0 {
		return math.Inf(1)
	}
	return squares / pairs / (apart / pairsApart)
}
