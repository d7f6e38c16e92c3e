package gridless

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/stats"
)

// The limits of Model.Stats.
const (
	// MaxStatsPoints is the most points that are described at once.
	MaxStatsPoints = 100_000
	// MaxStatsAxes is the most axes that vary.
	MaxStatsAxes = 1000
	// MaxStatsNumbers bounds the samples times the varied axes, and so the memory.
	MaxStatsNumbers = 1 << 24
	// MinStatsSamples is the fewest samples.
	MinStatsSamples = 64
)

// StatsOptions steers Model.Stats.
type StatsOptions struct {
	// Vary gives axes a distribution, as in "gamma=normal(1.4,0.05)"; see Distributions. A vector axis
	// gives it to each component. A parameter that is named neither here nor in Points varies evenly over its range.
	Vary []string
	// Points gives the axes that do not vary.
	Points Selection
	// Quantiles are levels between 0 and 1; by default 0.05, 0.25, 0.5, 0.75 and 0.95.
	Quantiles []float64
	// Exceed lists values, and asks for the chance that the expression is above each.
	Exceed []float64
	// Samples is rounded up to a power of two. By default it is 131,072, or fewer where that would take long.
	Samples int
	Seed    uint64
	// Truncate accepts a distribution that has over 1% of its mass outside the solved range.
	Truncate bool
}

// Distributions lists those that StatsOptions.Vary takes, each with its arguments.
func Distributions() []string { return stats.Laws() }

// Stats describes how a scalar expression varies at each of some points when parameters are
// random and independent. It only evaluates the model, whose own error is in none of the figures.
func (m *Model) Stats(ctx context.Context, expression string, o StatsOptions) (*Statistics, error) {
	f, err := m.Func(expression)
	if err != nil {
		return nil, err
	}
	s, err := newStatistics(expression, o)
	if err != nil {
		return nil, err
	}
	s.Warnings = append([]string{}, f.columns.Warnings()...)
	f.columns.inner = f.columns.inner.Unconfined()
	v, err := m.variation(f, o, s)
	if err != nil {
		return nil, err
	}
	if s.Samples, err = v.samples(o.Samples, f.columns.Work()); err != nil {
		return nil, err
	}
	design, incomplete, remote := stats.NewDesign(v.inputs, s.Samples, o.Seed), 0, 0
	_, central := m.Slice(0)
	for i := range v.points.Len() {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		point := v.points.Append(nil, i, i+1)
		p := s.describe(design, v.function(f, point))
		for k, axis := range v.fixed {
			p.At[s.fixed[k]], central[axis] = point[axis], point[axis]
		}
		if m.IsRemote(central...) {
			remote++
		}
		s.Points = append(s.Points, p)
		if p.Undefined > 0 {
			incomplete++
		}
	}
	s.Warnings = append(s.Warnings, remoteWarnings(remote, len(s.Points))...)
	if incomplete > 0 {
		s.Warnings = append(s.Warnings,
			fmt.Sprintf("%d of %d points have no figures: for some samples they lie outside the domain, or %s is not finite",
				incomplete, len(s.Points), expression))
	}
	return s, nil
}

// newStatistics checks the figures that are asked for.
func newStatistics(expression string, o StatsOptions) (*Statistics, error) {
	s := &Statistics{Expression: expression, levels: o.Quantiles, thresholds: o.Exceed}
	if len(s.levels) == 0 {
		s.levels = []float64{0.05, 0.25, 0.5, 0.75, 0.95}
	}
	if slices.ContainsFunc(s.levels, func(level float64) bool { return !(0 < level && level < 1) }) {
		return nil, mistake("the level of a quantile must lie between 0 and 1, as 0.95 does")
	}
	if slices.ContainsFunc(s.thresholds, num.NotFinite) {
		return nil, mistake("a value to exceed must be finite")
	}
	return s, nil
}

// describe returns the figures of one point, but for where it is.
func (s *Statistics) describe(design *stats.Design, function stats.Function) PointStatistics {
	figures, errors, undefined := design.Describe(function, s.levels, s.thresholds)
	least, greatest := design.Extremes(function)
	return PointStatistics{
		At: map[string]float64{}, Figures: s.named(figures), SamplingError: s.named(errors),
		Min: s.extreme(least), Max: s.extreme(greatest), Undefined: undefined,
	}
}

// samples returns the count to use for the one that was asked for, given the multiplications of an evaluation.
func (v *variation) samples(asked, work int) (int, error) {
	const usual, fewestUsual, affordable = 1 << 17, 1 << 10, 1 << 37
	most := MaxStatsNumbers / len(v.inputs)
	most = 1 << (bits.Len(uint(most)) - 1)
	if asked == 0 {
		share := affordable / max(work, 1) / (v.points.Len() * stats.Evaluations(len(v.inputs)))
		asked = min(max(share/2, fewestUsual), usual, most)
	}
	if asked < MinStatsSamples || asked > most {
		return 0, mistake("cannot use %d samples; use %d to %d", asked, MinStatsSamples, most)
	}
	return 1 << bits.Len(uint(asked-1)), nil
}

// function returns the expression at a point, as a function of the axes that vary.
func (v *variation) function(f *Func, point []float64) stats.Function {
	const blockNumbers = 1 << 17
	return func(values, inputs []float64) {
		for block := range slices.Chunk(values, max(1, blockNumbers/len(point))) {
			v.scratch = v.scratch[:0]
			for range block {
				v.scratch = append(v.scratch, point...)
				for k, axis := range v.varied {
					v.scratch[len(v.scratch)-len(point)+axis] = inputs[k]
				}
				inputs = inputs[len(v.varied):]
			}
			_ = f.Eval(block, v.scratch) // it only checks the sizes
		}
	}
}
