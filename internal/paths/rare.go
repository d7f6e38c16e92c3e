package paths

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// Paths that never meet a far switch or a narrow pulse agree on a value without it. Its argument is broad, and leads a search to it.

// rareEvent is such a part of the problem: about the share of paths that meet it, and what it adds to the unknown.
type rareEvent struct{ chance, effect float64 }

// unseen returns the error from the rare events that so many paths meet too seldom for their variance to show.
func (pl *Plan) unseen(paths int) (sum float64) {
	const margin, enoughHits = 2, 10
	for _, e := range pl.rare {
		sum += margin * e.effect * math.Exp(-float64(paths)*e.chance/enoughHits)
	}
	return sum
}

// findRareEvents adds those of a formula, whose values count by a factor, among points of its region.
func (pl *Plan) findRareEvents(formula *expr.Node, factor float64, points []float64) {
	const mostEvents, fewHits = 8, 4
	g := pl.Graph
	var parts, levels []*expr.Node
	for _, n := range slices.Backward(expr.Sorted([]*expr.Node{formula}, nil)) {
		if level := pl.levelOf(n); level != nil && level.Uses(expr.Axis) {
			parts, levels = append(parts, n), append(levels, level)
		}
	}
	found := 0
	for i, values := range pl.evaluate(points, levels...) {
		n, level, hits := parts[i], levels[i], floats.Count(func(value float64) bool { return value > 0 }, values)
		if isUsual := hits > len(values)-fewHits; found == mostEvents || hits >= fewHits && !isUsual || isUsual && n.Calls("exp", "sech") {
			continue
		} else if isUsual {
			level = g.Neg(level)
		}
		usual := pl.oneSide(n, hits >= fewHits)
		without := g.Replace(formula, n, usual)
		if e := pl.newClimb(level, g.Scale(factor, g.Sub(formula, without)), points).run(); e.effect > 0 {
			pl.rare = append(pl.rare, e)
		}
		found++
	}
}

// levelOf returns a formula that is positive on one side of a switch, or within a pulse. It is nil for any other node.
func (pl *Plan) levelOf(n *expr.Node) *expr.Node {
	const flank = 10
	switch g := pl.Graph; {
	case n.Calls("exp"):
		return g.Add(n.Args[0], g.Const(flank))
	case n.Calls("sech"):
		return g.Sub(g.Const(flank), g.Call("abs", n.Args[0]))
	case n.Calls("if") && n.Args[2].Is(0) && n.Args[0].Calls("<", "<=", "if") && n.Args[1].Calls("<", "<=", "if"):
		if first, second := pl.levelOf(n.Args[0]), pl.levelOf(n.Args[1]); first != nil && second != nil {
			return g.Call("min", first, second)
		}
	case n.Calls("<", "<=", "min", "max"):
		return g.Sub(n.Args[1], n.Args[0])
	case n.Calls("abs", "sign"):
		return n.Args[0]
	}
	return nil
}

// oneSide returns what such a node is where its level is positive, or else negative.
func (pl *Plan) oneSide(n *expr.Node, positive bool) *expr.Node {
	g, side := pl.Graph, 0
	if positive {
		side = 1
	}
	switch n.Func.Name {
	case "max":
		return n.Args[side]
	case "min":
		return n.Args[1-side]
	case "abs":
		return g.Scale(float64(2*side-1), n.Args[0])
	case "sign":
		return g.Const(float64(2*side - 1))
	}
	return g.Const(float64(side))
}

// climb is subset simulation (Au and Beck, 2001): it keeps the points with the highest level, and scatters them above the
// level of the others. It takes the region's points for normal in the motion's coordinates, which is near enough for a size.
type climb struct {
	*Plan
	evaluator *cpu.Evaluator
	// spreads holds those points less their mean.
	spreads [][]float64
	mean    []float64
}

// climber is a point in those coordinates, with its level and the change that the event makes there.
type climber struct {
	at            []float64
	level, change float64
}

func (pl *Plan) newClimb(level, change *expr.Node, points []float64) *climb {
	program := compile.Forward(&network.Ansatz{}, []*expr.Node{level, change})
	c := &climb{Plan: pl, evaluator: cpu.NewEvaluator(program, nil, pl.isa), mean: make([]float64, len(pl.Axes))}
	for point := range slices.Chunk(slices.Clone(points), len(pl.Axes)) {
		for k, x := range point {
			if pl.IsLogarithmic(k) {
				point[k] = math.Log((x - pl.Origins[k]) / (pl.origin[k] - pl.Origins[k]))
			}
		}
		c.spreads = append(c.spreads, point)
		floats.AddScaled(c.mean, float64(len(pl.Axes))/float64(len(points)), point)
	}
	for _, spread := range c.spreads {
		floats.Sub(spread, c.mean)
	}
	return c
}

// measure sets the level and the change of each climber. One outside the domain gets the lowest level.
func (c *climb) measure(climbers []climber) {
	var points []float64
	for _, one := range climbers {
		for k, x := range one.at {
			if c.IsLogarithmic(k) {
				x = c.Origins[k] + (c.origin[k]-c.Origins[k])*math.Exp(x+c.mean[k])
			} else {
				x += c.mean[k]
			}
			points = append(points, x)
		}
	}
	values := make([]float64, 2*len(climbers))
	c.evaluator.Eval(values, points, len(c.Axes))
	for i := range climbers {
		one := &climbers[i]
		if one.level, one.change = values[2*i], math.Abs(values[2*i+1]); num.NotFinite(one.level+one.change) || isBeyond(c.Axes, points[i*len(c.Axes):]) {
			one.level, one.change = math.Inf(-1), 0
		}
	}
}

func isBeyond(axes []problem.Axis, point []float64) bool {
	for k := range axes {
		if lo, hi := axes[k].Limits(); point[k] < lo || point[k] > hi {
			return true
		}
	}
	return false
}

// run sums the change over ever rarer shells. The event's chance is that of the shell which adds most.
func (c *climb) run() (e rareEvent) {
	const count, kept, mostStages, moves, negligible = 256, 64, 32, 4, 1e-2
	climbers := make([]climber, count)
	for i := range climbers {
		climbers[i].at = c.spreads[i%len(c.spreads)]
	}
	c.measure(climbers)
	chance, stride, most := 1.0, 0.6, 0.0
	for stage := range mostStages {
		slices.SortStableFunc(climbers, func(a, b climber) int { return cmp.Compare(b.level, a.level) })
		shell, above := 0.0, 0.0
		for i, one := range climbers {
			if i < kept {
				above += chance * one.change / count
			} else {
				shell += chance * one.change / count
			}
		}
		if e.effect += shell; shell > most {
			most, e.chance = shell, chance
		}
		floor := climbers[kept].level
		if above < negligible*e.effect || floor == climbers[0].level {
			e.effect += above
			break
		}
		for i := range climbers {
			climbers[i] = climbers[i%kept]
		}
		for move := range moves {
			stride = c.scatter(climbers, floor, stride, sample.Key(stage).Child(move))
		}
		chance *= float64(kept) / count
	}
	return e
}

// scatter moves each climber by a step that keeps their law, unless that takes it below a floor. It returns a better stride.
func (c *climb) scatter(climbers []climber, floor, stride float64, key sample.Key) float64 {
	const wanted = 0.4
	tries, taken := make([]climber, len(climbers)), 0.0
	for i, one := range climbers {
		tries[i].at = floats.ScaleTo(make([]float64, len(one.at)), math.Sqrt(1-stride*stride), one.at)
		floats.AddScaled(tries[i].at, math.Copysign(stride, key.Signed(2*i)), c.spreads[int(key.Uniform(2*i+1)*float64(len(c.spreads)))])
	}
	c.measure(tries)
	for i, try := range tries {
		if try.level > floor {
			climbers[i], taken = try, taken+1
		}
	}
	return min(1, stride*math.Exp(2*(taken/float64(len(tries))-wanted)))
}
