package paths

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/diffusion"
	"github.com/gridless-pde/gridless/internal/expr"
)

// The results of the motion program at a node of a path. The next point follows, then what is carried, and then the exposures.
const (
	valueRow    = iota
	rateRow     // at which an error in the unknown grows
	durationRow // of the step from here
	hedgeRow    // the change of the unknown that its slopes expect from the noise of unit time
	// The driver, less the part that the drift accounts for: that of the step from here, and that of the step to here.
	departureRow
	arrivalRow
	curvatureRow // tr(a hess(u))/2, as the equation gives it
	powerRow     // the variance of hedge, unless exposures give it
	gapRow       // from the unknown to the obstacle
	mayStopRow   // 0 where stopping cannot pay
	endedRow     // 1 on a wall and at the time of the data
	shortfallRow // from the unknown to its value there
	remainderRow // what linearizing the equation leaves out, in unit time
	firstNext
)

// step derives the formulas of one step of a path. The path follows the drift of the linearized equation, held fixed over the step.
type step struct {
	*Plan
	g *expr.Graph
	// Slopes and drifts are those of the motion's coordinates, by axis.
	slopes, drifts []*expr.Node
	length, ended  *expr.Node
	// share is what taming leaves of the drifts.
	share *expr.Node
	// rest is the driver less the drifts times the slopes.
	rest *expr.Node
}

func (pl *Plan) newStep() *step {
	g := pl.Graph
	s := &step{Plan: pl, g: g, drifts: slices.Clone(pl.Drifts), slopes: make([]*expr.Node, len(pl.Axes)), rest: g.Const(0)}
	for k := range pl.Axes {
		s.slopes[k] = g.Mul(pl.Stretch(k), pl.Unknown(k))
	}
	s.chooseLength()
	if s.tame(); pl.galerkin {
		return s
	}
	if s.rest = pl.Without(1, pl.Driver)[0]; diffusion.Order(pl.Velocities...) > 0 {
		steered := s.sum(func(k int) *expr.Node { return g.Mul(pl.Velocities[k], pl.Unknown(k)) })
		s.rest = g.Add(g.Sub(pl.Driver, steered), g.Mul(g.Sub(g.Const(1), s.share), s.along(pl.Drifts)))
	}
	return s
}

// sum adds a term for each axis of space.
func (s *step) sum(term func(axis int) *expr.Node) *expr.Node {
	terms := make([]*expr.Node, len(s.Space))
	for i, k := range s.Space {
		terms[i] = term(k)
	}
	return s.total(terms)
}

// total takes the first term's literal factor out of a sum, so that sums which differ only in such a factor are computed once.
func (s *step) total(terms []*expr.Node) *expr.Node {
	common, _ := expr.Split(terms[0])
	common = cmp.Or(common, 1)
	for i, term := range terms {
		factor, rest := expr.Split(term)
		terms[i] = s.g.Scale(factor/common, rest)
	}
	return s.g.Scale(common, s.g.Sum(terms...))
}

// along returns the derivative of the unknown along a vector.
func (s *step) along(vector []*expr.Node) *expr.Node {
	return s.sum(func(k int) *expr.Node { return s.g.Mul(vector[k], s.slopes[k]) })
}

// chooseLength shortens the stride near a wall, and ends the path there and at the time of the data.
func (s *step) chooseLength() {
	const shortestShare, rounding = 1.0 / 64, 1e-9
	g := s.g
	s.length, s.ended = g.Axis(s.strideInput()), g.Const(0)
	shortest := g.Scale(shortestShare, s.length)
	for _, wall := range s.Walls {
		s.ended = g.Call("max", s.ended, s.onWall(wall))
		for _, side := range wall.Sides {
			if k := side.Axis; !s.Variances[k].Is(0) {
				distance := g.Div(g.Sub(g.Axis(k), g.Const(side.Lo)), g.Mul(s.Stretch(k), g.Add(s.Deviation(s.Variances[k]), g.Const(math.SmallestNonzeroFloat32))))
				s.length = g.Call("min", s.length, g.Square(distance))
			}
		}
	}
	if len(s.Walls) > 0 {
		s.length = g.Call("max", s.length, shortest)
	}
	if s.Time >= 0 {
		s.length = g.Call("min", s.length, s.timeLeft())
		s.ended = g.Call("max", s.ended, g.Less(s.timeLeft(), g.Const(rounding*s.horizon)))
	}
	s.length = g.If(s.ended, g.Const(0), s.length)
}

// tame keeps a drift that follows the network's slopes from throwing a path out of the region in one step.
func (s *step) tame() {
	const longestShare = 0.25 // of the range of an axis' coordinate
	g := s.g
	if s.share = g.Const(1); diffusion.Order(s.Velocities...) < 1 {
		return
	}
	half := 0.0 // axes of like ranges share one, which lets this sum serve others
	squares := s.sum(func(k int) *expr.Node {
		if own := s.halfRange(k); own > 2*half || own < half/2 {
			half = own
		}
		return g.Square(g.Scale(1/half, s.Drifts[k]))
	})
	excess := g.Mul(g.Scale(1/longestShare/math.Sqrt(float64(len(s.Space))), s.length), g.Call("sqrt", squares))
	s.share = g.Div(g.Const(1), g.Call("max", excess, g.Const(1)))
	for _, k := range s.Space {
		s.drifts[k] = g.Mul(s.share, s.drifts[k])
	}
}

// halfRange returns about half the range of an axis' coordinate.
func (pl *Plan) halfRange(k int) float64 {
	a := pl.Axes[k]
	if pl.IsLogarithmic(k) {
		return math.Log1p((a.Hi - a.Lo) / 2 / math.Abs(a.Around-pl.Origins[k]))
	}
	return (a.Hi - a.Lo) / 2
}

// midway returns coefficients as they are in the middle of the step.
func (s *step) midway(formulas ...*expr.Node) []*expr.Node {
	if s.Time < 0 {
		return formulas
	}
	return s.Pinned(s.Time, s.g.Add(s.g.Axis(s.Time), s.g.Scale(s.Direction/2, s.length)), formulas...)
}

func (s *step) results() []*expr.Node {
	g, u := s.g, s.Unknown()
	shocks := s.Shocks(s.noiseIn(firstNoise), s.midway)
	results := slices.Repeat([]*expr.Node{g.Const(0)}, firstNext)
	results[valueRow], results[rateRow], results[durationRow], results[hedgeRow], results[endedRow] = u, s.Rate, s.length, s.along(shocks), s.ended
	for _, wall := range s.Walls {
		results[shortfallRow] = g.If(s.onWall(wall), g.Sub(wall.Value, u), results[shortfallRow])
	}
	if s.Obstacle != nil {
		results[gapRow], results[mayStopRow] = g.Sub(s.Obstacle, u), s.mayStop()
	}
	for k := range s.Axes {
		results = append(results, s.confine(k, s.move(k, s.drifts[k], shocks[k], s.length)))
	}
	if s.galerkin {
		if s.sampled && s.isSteered() {
			for _, k := range s.Space {
				s.carried, results = append(s.carried, k), append(results, s.Unknown(k))
			}
		}
		return results
	}
	earlier := slices.Clone(s.drifts)
	for _, k := range s.Space {
		if s.drifts[k].Kind != expr.Const {
			s.carried, results = append(s.carried, k), append(results, s.drifts[k])
			earlier[k] = g.Axis(s.input(carriedBlock, k))
		}
	}
	drifted := g.Mul(s.share, s.along(s.Drifts))
	results[departureRow], results[arrivalRow] = s.rest, g.Add(s.rest, g.Sub(drifted, s.along(earlier)))
	results[curvatureRow] = g.Neg(g.Sum(g.Scale(s.Direction, s.Unknown(s.Time)), s.rest, drifted))
	exposures := s.exposures()
	if s.Mixing != nil {
		return append(results, exposures...)
	}
	for i, exposure := range exposures {
		exposures[i] = g.Square(exposure)
	}
	results[powerRow] = s.total(exposures)
	return results
}

// exposures returns the derivative of the hedge by each number of the noise.
func (s *step) exposures() []*expr.Node {
	noise := make([]*expr.Node, len(s.Noisy))
	for i := range noise {
		noise[i] = s.noiseIn(firstNoise)(i)
	}
	return s.g.Partials(s.along(s.Shocks(s.noiseIn(firstNoise), s.midway)), noise)
}

// mayStop rules out a flat obstacle that the driver does not push against, such as a payoff of 0. The network's error could make a path stop there.
func (s *step) mayStop() *expr.Node {
	g, slopes := s.g, s.Gradient(s.Obstacle)
	push := s.Replace(expr.Field, func(leaf *expr.Node) *expr.Node {
		if leaf.Order == "" || s.Time >= 0 && leaf == s.Unknown(s.Time) {
			return g.Derivatives(s.Obstacle, leaf.Order)
		}
		return g.Const(0)
	}, s.Residual)[0]
	return g.Call("max", g.Less(g.Const(0), s.sum(func(k int) *expr.Node { return g.Square(slopes[k]) })), g.Less(g.Scale(s.Sense, push), g.Const(0)))
}

// remainder is the second-order term of the equation, for an error of the sizes that the program is given.
func (pl *Plan) remainder() *expr.Node {
	g, left := pl.Graph, pl.Residual
	if pl.Driver != nil {
		left = pl.Driver
	}
	number := func(which int) *expr.Node { return g.Axis(pl.number(which)) }
	shifted := func(sign float64) *expr.Node {
		return pl.Replace(expr.Field, func(leaf *expr.Node) *expr.Node {
			axes := leaf.Order.Axes()
			if len(axes) == 0 {
				return g.Add(leaf, g.Scale(sign, number(valueError)))
			}
			shift := g.Mul(number(slopeShare), leaf)
			if i, noisy := slices.BinarySearch(pl.Noisy, axes[0]); noisy && len(axes) == 1 {
				speed := g.Mul(pl.Stretch(axes[0]), pl.Deviation(pl.Variances[axes[0]]))
				shift = g.Add(shift, g.If(speed, g.Div(g.Mul(number(slopeError), pl.noiseIn(firstNoise)(i)), speed), g.Const(0)))
			}
			return g.Add(leaf, g.Scale(sign, shift))
		}, left)[0]
	}
	return g.Call("abs", g.Sub(g.Scale(0.5, g.Add(shifted(1), shifted(-1))), left))
}
