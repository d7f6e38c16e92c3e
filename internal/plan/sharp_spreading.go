package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// No smooth network matches a jump, so the data are smoothed over a width that
// shrinks during training. Near a flaw the solution looks alike at every
// distance, so the network also gets polar coordinates around it.

// widestJump is the width that smoothing starts from, in half lengths.
const widestJump = 0.03

// spreading is the law width^spaceOrder = rate * distance^normalOrder by which a front widens, in half lengths.
type spreading struct {
	spaceOrder, normalOrder int
	rate                    float64
}

// rates returns, for an equation, the coefficient of each order of derivative
// along a side relative to that of its highest one across it, which it also returns.
func (s *survey) rates(e *surveyed, normal int, sc Scales) (along map[int]float64, normalOrder int) {
	along, across := map[int]float64{}, map[int]float64{}
	for i, slope := range s.sensitivities(e, sc) {
		leaf := e.leaves[i]
		size := slope * sc.Sizes[leaf.Index]
		for _, axis := range leaf.Order.Axes() {
			size /= halfLength(s.Axes[axis])
		}
		switch order, count := leaf.Order.Len(), leaf.Order.Count(normal); {
		case order == 0 || size == 0:
		case count == 0:
			along[order] = max(along[order], size)
		case count == order:
			across[order], normalOrder = max(across[order], size), max(normalOrder, order)
		}
	}
	for order := range along {
		along[order] /= across[normalOrder]
	}
	return along, normalOrder
}

// spreading returns the fastest law of each order by which the equations widen a front that leaves a side, lowest order first.
func (s *survey) spreading(normal int, sc Scales) []spreading {
	if s.Axes[normal].Role != problem.Time && problem.TimeAxis(s.Axes) < 0 {
		order := max(1, s.orderAlong(normal))
		return []spreading{{order, order, 1}}
	}
	var laws []spreading
	for _, e := range s.interior() {
		along, normalOrder := s.rates(e, normal, sc)
		for order, rate := range along {
			if normalOrder == 0 {
				continue
			}
			if i := slices.IndexFunc(laws, func(l spreading) bool { return l.spaceOrder == order && l.normalOrder == normalOrder }); i >= 0 {
				laws[i].rate = max(laws[i].rate, rate)
			} else {
				laws = append(laws, spreading{order, normalOrder, rate})
			}
		}
	}
	slices.SortFunc(laws, func(a, b spreading) int { return cmp.Or(a.spaceOrder-b.spaceOrder, a.normalOrder-b.normalOrder) })
	return laws
}

// harmlessWidth returns a width at which smoothing a front changes the solution by less than the tolerance.
//
// Smoothing a jump over a width w gives a squared relative error of about 0.4 w
// for as long as the jump lasts, which is throughout unless every equation diffuses it.
func (s *survey) harmlessWidth(f front, sc Scales, tolerance float64) float64 {
	if !f.jumps {
		return 0.3 * math.Pow(tolerance, 2.0/3)
	}
	if problem.TimeAxis(s.Axes) < 0 && s.orderAlong(f.side.Axis) > 1 {
		return tolerance / 2
	}
	lasting, diffusion := 2.5*tolerance*tolerance, math.Inf(1)
	for _, e := range s.interior() {
		switch along, order := s.rates(e, problem.TimeAxis(s.Axes), sc); {
		case problem.TimeAxis(s.Axes) < 0 || order > 1:
			diffusion = 0
		case order == 1:
			diffusion = min(diffusion, along[2])
		}
	}
	// The margin is for solutions that vary far less than their data.
	const margin = 4
	if f.side.Axis != problem.TimeAxis(s.Axes) { // a jump in time, which reaches the root of diffusion times its width into the domain
		return max(lasting, min(tolerance, math.Pow(lasting/math.Sqrt(diffusion), 2.0/3))/margin)
	}
	return max(lasting, min(math.Cbrt(lasting*diffusion), math.Sqrt(tolerance*diffusion))/margin)
}

// smooth blends the two sides of each jump in a condition.
func (f *formulator) smooth(e *surveyed) *expr.Node {
	g, residual := f.g, e.residual
	for _, front := range f.fronts {
		if side, ok := f.survey.sideOf(e); !ok || side != front.side {
			continue
		}
		for _, t := range front.switches {
			test := f.own(t.test)
			_, on, off := branches(g, test)
			on, off = g.Replace(residual, test, on), g.Replace(residual, test, off)
			share := g.Add(g.Const(0.5), g.Scale(0.5, g.Call("tanh", g.Div(f.own(t.distance), f.frontWidth))))
			residual = g.Add(off, g.Mul(share, g.Sub(on, off)))
		}
		for _, p := range front.patches {
			if p.equation == e.source {
				nearness := g.Call("exp", g.Neg(g.Div(f.own(front.square), g.Square(f.frontWidth))))
				residual = g.Add(residual, g.Mul(nearness, f.own(p.amount)))
			}
		}
	}
	return residual
}

// squareRadius returns the squared distance from a front's flaw, where that from its side counts as the width to which it has spread.
func (f *formulator) squareRadius(front front) *expr.Node {
	g, width := f.g, f.frontWidth
	distance, spread := f.distanceFrom(front.side.Axis, front.side.Lo), width
	for _, law := range front.spread {
		// Adding the width under the root keeps derivatives finite on the side.
		root, pace := float64(law.normalOrder)/float64(law.spaceOrder), math.Pow(law.rate, 1/float64(law.normalOrder))
		grown := g.Pow(g.Add(g.Pow(width, g.Const(1/root)), g.Scale(pace, distance)), g.Const(root))
		spread = g.Add(spread, g.Sub(grown, width))
	}
	return g.Add(f.own(front.square), g.Square(spread))
}

// frontFeatures returns polar coordinates around each flaw: for a jump, the sine
// of the angle and the logarithm of the radius, and for a kink, the radius itself or its diffused form.
func (f *formulator) frontFeatures() []*expr.Node {
	g := f.g
	var features []*expr.Node
	for _, front := range f.fronts {
		if front.square == nil || f.Problem.Network.FourierOff {
			continue
		}
		if diffusion := front.diffusion(); diffusion > 0 && !front.jumps {
			features = append(features, f.diffusedKink(front, diffusion)...)
			continue
		}
		square := f.squareRadius(front)
		radius := g.Call("sqrt", square)
		if !front.jumps {
			features = append(features, g.Sub(g.Scale(2, radius), g.Const(1)))
			continue
		}
		features = append(features,
			g.Scale(2, g.Div(f.own(front.across), radius)),
			g.Sub(g.Const(1), g.Scale(1/math.Log(f.narrowestFront), g.Call("log", square))))
	}
	return features
}

// diffusion returns the rate at which a front diffuses, or 0 if another law spreads it.
func (f front) diffusion() float64 {
	if len(f.spread) != 1 || f.spread[0].spaceOrder != 2 || f.spread[0].normalOrder != 1 {
		return 0
	}
	return f.spread[0].rate
}

// diffusedKink returns the heat equation's own solution from a kink, and the bump by which that rounds the kink off.
// Other terms of the equation change it by multiples of these two that are smooth in space and time.
func (f *formulator) diffusedKink(front front, diffusion float64) []*expr.Node {
	// The kink starts far sharper than it must, or the network would spend itself on the misfit of the data.
	const sharper, mostBumpGain = 0.1, 4
	g, root := f.g, f.own(front.root)
	width := g.Call("sqrt", g.Add(g.Square(g.Scale(sharper, f.frontWidth)), g.Scale(4*diffusion, f.distanceFrom(front.side.Axis, front.side.Lo))))
	ratio := g.Div(root, width)
	bump := g.Scale(1/math.SqrtPi, g.Mul(width, g.Call("exp", g.Neg(g.Square(ratio)))))
	kink := g.Add(g.Mul(root, g.Call("erf", ratio)), bump)
	lastWidth := math.Sqrt(4 * diffusion * 2)
	return []*expr.Node{g.Sub(g.Scale(2, kink), g.Const(1)), g.Scale(min(mostBumpGain, 1/lastWidth), bump)}
}

// frontWeight lowers the residual near a jump by a factor of the radius for each
// derivative beyond the first, so that every distance from it counts alike.
func (f *formulator) frontWeight() *expr.Node {
	const longestReach = 0.5
	g, weight := f.g, f.g.Const(1)
	for _, front := range f.fronts {
		if !front.jumps || front.square == nil || len(front.spread) == 0 {
			continue
		}
		// Within reach of the flaw, the highest order rules.
		lowest, highest, reach := front.spread[0], front.spread[len(front.spread)-1], longestReach
		if gap := highest.spaceOrder - lowest.spaceOrder; gap > 0 {
			reach = min(reach, math.Pow(highest.rate/lowest.rate, 1/float64(gap)))
		}
		radius := g.Call("sqrt", f.squareRadius(front))
		weight = g.Mul(weight, g.Pow(g.Call("tanh", g.Scale(1/reach, radius)), g.Const(float64(highest.spaceOrder-1))))
	}
	return weight
}

// cornerRadius is the neighbourhood, in half lengths, of a steady jump that the error estimate leaves out.
const cornerRadius = 0.05

// attention returns how much the error at a point counts. In a steady system, a
// jump in one unknown can make another unbounded, as a moving lid does the pressure.
func (f *formulator) attention() *expr.Node {
	g, attention := f.g, f.g.Const(1)
	for _, front := range f.fronts {
		if front.jumps && front.square != nil && problem.TimeAxis(f.Axes) < 0 && len(f.Fields) > 1 {
			attention = g.Mul(attention, g.Call("tanh", g.Square(g.Scale(1/(cornerRadius*cornerRadius), f.squareRadius(front)))))
		}
	}
	if !attention.Is(1) {
		f.caveats = append(f.caveats,
			caveat{fmt.Sprintf("the solution may be singular within %g of the domain's length from that jump", cornerRadius/2), -1})
	}
	return attention
}
