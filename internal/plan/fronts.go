package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/tune"
)

// front is what spreads into the domain from a jump in the data on one face.
//
// No smooth network matches a jump, so the data are smoothed over a width that
// shrinks during training. Near the jump the solution looks alike at every
// distance, so the network also gets polar coordinates around it.
type front struct {
	term int
	// switches are the comparisons in the term's equations that flip at the jump.
	switches []toggle
	// across is a signed distance from the jump along the face, in half lengths.
	across *expr.Node
	// spread is how far the front has widened at a distance from the face.
	spread []spreading
	face   problem.Bound
}

// toggle is a comparison, with the signed distance from its jump that is positive where it holds.
type toggle struct{ test, distance *expr.Node }

// spreading is the law width^spaceOrder = rate * distance^normalOrder, in half lengths.
type spreading struct {
	spaceOrder, normalOrder int
	rate                    float64
}

const (
	mostFronts = 6
	// widestJump is the width that smoothing starts from, in half lengths.
	widestJump = 0.03
)

func (pl *Plan) findFronts(s *survey) {
	width := widestJump
	for _, e := range s.equations {
		pins := slices.DeleteFunc(slices.Clone(s.Terms[e.term].Place.Bounds), func(b problem.Bound) bool { return b.Lo < b.Hi })
		if len(pins) != 1 || pins[0].Lo != s.Axes[pins[0].Axis].Lo && pins[0].Lo != s.Axes[pins[0].Axis].Hi {
			continue
		}
		for _, n := range expr.Sorted([]*expr.Node{e.residual}, nil) {
			level := switchLevel(s.g, n)
			if level == nil {
				continue
			}
			steepness := s.jumpAt(e, n, level, pl.Start.Scales)
			if steepness == 0 {
				continue
			}
			f := front{term: e.term, across: s.g.Scale(1/steepness, level), face: pins[0]}
			known := slices.IndexFunc(pl.fronts, func(old front) bool { return old.term == f.term && s.sameJump(old, f) })
			if known < 0 {
				if len(pl.fronts) == mostFronts {
					continue
				}
				f.spread = s.spreading(f.face.Axis, pl.Start.Scales)
				width = min(width, s.harmlessWidth(f, pl.Start.Scales, pl.Tolerance))
				known, pl.fronts = len(pl.fronts), append(pl.fronts, f)
			}
			if switches := &pl.fronts[known].switches; !slices.ContainsFunc(*switches, func(t toggle) bool { return t.test == n }) {
				*switches = append(*switches, toggle{n, f.across})
			}
		}
	}
	if len(pl.fronts) > 0 {
		pl.Annealed = append(pl.Annealed, problem.Annealed{Name: "jump width", From: widestJump, Value: width})
	}
}

// sameJump reports whether two fronts of one face have the same distances, but for the sign.
func (s *survey) sameJump(a, b front) bool {
	const rounding = 1e-9
	gap := s.g.Sub(s.g.Square(a.across), s.g.Square(b.across))
	return rms(s.values([]*expr.Node{gap}, s.points[a.term], nil)[0], 0) < rounding
}

// switchLevel returns a formula of the axes that is positive where the comparison or sign n is 1, or nil if n is neither.
func switchLevel(g *expr.Graph, n *expr.Node) *expr.Node {
	if n.Kind != expr.Call || n.Uses(expr.Field, expr.Slot) {
		return nil
	}
	switch n.Func.Name {
	case "<", "<=":
		return g.Sub(n.Args[1], n.Args[0])
	case "sign":
		return n.Args[0]
	}
	return nil
}

// sides returns the formula with a switch held on, and held off.
func sides(g *expr.Graph, formula, test *expr.Node) (on, off *expr.Node) {
	held := func(value float64) *expr.Node {
		return g.Rewrite([]*expr.Node{formula}, func(n *expr.Node) *expr.Node {
			if n == test {
				return g.Const(value)
			}
			return nil
		})[0]
	}
	if test.Func.Name == "sign" {
		return held(1), held(-1)
	}
	return held(1), held(0)
}

// jumpAt finds where a switch flips on an equation's face. If the equation jumps
// there, and can be blended, it returns the slope of the level per half length, else 0.
func (s *survey) jumpAt(e *surveyed, test, level *expr.Node, sc Scales) float64 {
	const mostCrossings, halvings, negligible = 16, 60, 1e-6
	levelAt := expr.NewTape(level)
	var above, below, crossings [][]float64
	for _, point := range s.points[e.term] {
		if levelAt.At(point, s.slots)[0] > 0 {
			above = append(above, point)
		} else {
			below = append(below, point)
		}
	}
	for i := range min(mostCrossings, len(above)*len(below)) {
		in, out := slices.Clone(above[i%len(above)]), slices.Clone(below[i%len(below)])
		middle := slices.Clone(in)
		for range halvings {
			for a := range middle {
				middle[a] = (in[a] + out[a]) / 2
			}
			if levelAt.At(middle, s.slots)[0] > 0 {
				copy(in, middle)
			} else {
				copy(out, middle)
			}
		}
		crossings = append(crossings, middle)
	}

	var slopes []*expr.Node
	for _, leaf := range expr.Leaves(expr.Axis, level) {
		if axis := s.Axes[leaf.Index]; axis.Role != problem.Parameter && !isPinned(s.Terms[e.term].Place, leaf.Index) {
			slopes = append(slopes, s.g.Square(s.g.Scale(halfLength(axis), s.g.Derivative(level, leaf.Index))))
		}
	}
	on, off := sides(s.g, e.residual, test)
	atOffsets := func(leaf *expr.Node, _ int) float64 {
		if leaf.Order != "" {
			return 0
		}
		return sc.Offsets[leaf.Index]
	}
	gap := s.g.Sub(on, off)
	values := s.values([]*expr.Node{gap, s.g.Call("sqrt", s.g.Sum(slopes...))}, crossings, atOffsets)
	blendable := len(s.values([]*expr.Node{gap}, s.points[e.term], atOffsets)[0]) == len(s.points[e.term])
	if !blendable || rms(values[0], 0) <= negligible*s.residualSize(e, sc) {
		return 0
	}
	return rms(values[1], 0)
}

// rates returns, for an equation, the coefficient of each order of derivative
// along a face relative to that of its highest one across it, which it also returns.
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

// spreading returns the fastest law of each order by which the equations widen a front that leaves a face.
func (s *survey) spreading(normal int, sc Scales) []spreading {
	var laws []spreading
	for _, e := range s.interior() {
		along, normalOrder := s.rates(e, normal, sc)
		for order, rate := range along {
			if normalOrder == 0 || order < normalOrder {
				continue
			}
			if i := slices.IndexFunc(laws, func(l spreading) bool { return l.spaceOrder == order && l.normalOrder == normalOrder }); i >= 0 {
				laws[i].rate = max(laws[i].rate, rate)
			} else {
				laws = append(laws, spreading{order, normalOrder, rate})
			}
		}
	}
	slices.SortFunc(laws, func(a, b spreading) int { return 100*(a.spaceOrder-b.spaceOrder) + a.normalOrder - b.normalOrder })
	return laws
}

// harmlessWidth returns a width at which smoothing a jump changes the solution by about the tolerance or less.
//
// Smoothing over a width w gives a squared relative error of about 0.4 w for as
// long as the jump lasts. It lasts throughout, unless every equation diffuses it.
func (s *survey) harmlessWidth(f front, sc Scales, tolerance float64) float64 {
	lasting := tune.Get("JUMPK", 2.5) * tolerance * tolerance
	if s.Axes[f.face.Axis].Role != problem.Time {
		return tolerance / 2
	}
	diffusion := math.Inf(1)
	for _, e := range s.interior() {
		if along, order := s.rates(e, f.face.Axis, sc); order == 1 {
			diffusion = min(diffusion, along[2])
		} else if order > 1 {
			diffusion = 0
		}
	}
	return max(lasting, min(math.Cbrt(lasting*diffusion), math.Sqrt(tolerance*diffusion)))
}

// smooth blends the two sides of each jump in an equation of a term.
func (f *formulator) smooth(term int, residual *expr.Node) *expr.Node {
	g := f.g
	for _, front := range f.fronts {
		if front.term != term {
			continue
		}
		for _, t := range front.switches {
			on, off := sides(g, residual, f.own(t.test))
			share := g.Add(g.Const(0.5), g.Scale(0.5, g.Call("tanh", g.Div(f.own(t.distance), f.jumpWidth()))))
			residual = g.Add(off, g.Mul(share, g.Sub(on, off)))
		}
	}
	return residual
}

func (f *formulator) jumpWidth() *expr.Node { return f.g.Slot(len(f.Annealed) - 1) }

// frontFeatures returns the sine of the angle and the logarithm of the radius around each jump.
func (f *formulator) frontFeatures() []*expr.Node {
	g := f.g
	var features []*expr.Node
	for _, front := range f.fronts {
		width := f.jumpWidth()
		distance := f.distanceFrom(front.face.Axis, front.face.Lo)
		spread := width
		for _, law := range front.spread {
			// Adding the width under the root keeps derivatives finite on the face.
			root := float64(law.normalOrder) / float64(law.spaceOrder)
			pace := math.Pow(law.rate, 1/float64(law.normalOrder))
			grown := g.Pow(g.Add(g.Pow(width, g.Const(1/root)), g.Scale(pace, distance)), g.Const(root))
			spread = g.Add(spread, g.Sub(grown, width))
		}
		across := f.own(front.across)
		square := g.Add(g.Square(across), g.Square(spread))
		logRange := -math.Log(f.Annealed[len(f.Annealed)-1].Value)
		features = append(features,
			g.Scale(tune.Get("ANGLE", 2), g.Div(across, g.Call("sqrt", square))),
			g.Add(g.Const(1), g.Scale(1/logRange, g.Call("log", square))))
	}
	return features
}
