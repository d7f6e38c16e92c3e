package paths

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/internal/diffusion"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/num"
)

// softener rounds off the kinks and jumps of formulas, each over the distance that the diffusion covers in the time left.
// The result is unchanged at the time of the data, and near the solution shortly before.
type softener struct {
	*Plan
	// root is that of the time left, and speeds holds how fast the argument of each switch diffuses.
	root   *expr.Node
	speeds map[*expr.Node]float64
	done   map[*expr.Node]*expr.Node
	// fronts holds the distance from each switch that has been met, in its own widths.
	fronts []*expr.Node
}

// instantShare is the share of the horizon over which a switch is still rounded at the time of the data.
const instantShare = 1e-20

func (pl *Plan) newSoftener(formulas ...*expr.Node) *softener {
	g := pl.Graph
	s := &softener{Plan: pl, speeds: map[*expr.Node]float64{}, done: map[*expr.Node]*expr.Node{}}
	if pl.Time < 0 {
		return s
	}
	s.root = g.Call("sqrt", g.Add(pl.timeLeft(), g.Const(instantShare*pl.horizon)))
	var switches, arguments []*expr.Node
	for _, n := range expr.Sorted(formulas, nil) {
		if argument := s.argumentOf(n); argument != nil && argument.Uses(expr.Axis) {
			switches, arguments = append(switches, n), append(arguments, argument)
		}
	}
	const leastShare = 0.1 // of an argument's spread, for one that mostly drifts
	before, after := pl.evaluate(pl.survey.points, arguments...), pl.evaluate(pl.survey.nudged, arguments...)
	for i, n := range switches {
		floats.Sub(after[i], before[i])
		s.speeds[n] = max(rootMeanSquare(after[i])/math.Sqrt(pl.survey.instant), leastShare*stat.StdDev(before[i], nil)/math.Sqrt(pl.horizon))
	}
	return s
}

// timeLeft returns the time to the data.
func (pl *Plan) timeLeft() *expr.Node {
	_, end := pl.Ends()
	return pl.Graph.Scale(pl.Direction, pl.Graph.Sub(pl.Graph.Const(end), pl.Graph.Axis(pl.Time)))
}

// argumentOf returns the formula whose sign a switch turns on, or nil. That of a nested min or max compares its outermost two members.
func (s *softener) argumentOf(n *expr.Node) *expr.Node {
	switch {
	case n.Calls("min", "max"):
		ends := slices.Clone(n.Args)
		for side := range ends {
			for ends[side].Func == n.Func {
				ends[side] = ends[side].Args[side]
			}
		}
		return s.Graph.Sub(ends[1], ends[0])
	case n.Calls("<", "<="):
		return s.Graph.Sub(n.Args[1], n.Args[0])
	case n.Calls("abs", "sign"):
		return n.Args[0]
	}
	return nil
}

func (s *softener) soften(formula *expr.Node) *expr.Node {
	return s.Graph.RewriteOne(formula, func(n *expr.Node) *expr.Node {
		if s.root == nil || !n.Calls(diffusion.Switches...) {
			return nil
		}
		if _, met := s.done[n]; !met {
			s.done[n] = s.round(n)
		}
		return s.done[n]
	})
}

// round returns a switch's smooth form, or the switch itself if it has none.
func (s *softener) round(n *expr.Node) *expr.Node {
	const kinkWidth, jumpWidth = 0.576, 0.59 // the logistic laws that are nearest to a normal one
	g, speed := s.Graph, s.speeds[n]
	if n.Func.Name == "if" {
		if !n.Args[0].Calls("<", "<=", "if") || !s.IsSmooth(n, diffusion.Switches...) {
			return n
		}
		share, otherwise := s.soften(n.Args[0]), s.soften(n.Args[2])
		return g.Add(otherwise, g.Mul(share, g.Sub(s.soften(n.Args[1]), otherwise)))
	}
	if !(speed > 0) || !num.Finite(speed) {
		return n
	}
	members, sense := []*expr.Node{n.Args[0], g.Neg(n.Args[0])}, 1.0
	switch n.Func.Name {
	case "<", "<=":
		return network.Logistic(g, g.Scale(1/jumpWidth, s.front(n)))
	case "sign":
		return g.Call("tanh", g.Scale(0.5/jumpWidth, s.front(n)))
	case "abs":
		speed *= 2
	case "min":
		members, sense = membersOf(n, n.Func), -1
	default:
		members = membersOf(n, n.Func)
	}
	if len(members) == 2 {
		s.front(n)
	}
	// The extreme of many normal numbers spreads less than that of two.
	return s.softExtreme(members, sense, g.Scale(kinkWidth*speed/math.Sqrt(math.Log2(float64(len(members)))), s.root))
}

func (s *softener) front(n *expr.Node) *expr.Node {
	front := s.Graph.Div(s.soften(s.argumentOf(n)), s.Graph.Scale(s.speeds[n], s.root))
	s.fronts = append(s.fronts, front)
	return front
}

func membersOf(n *expr.Node, extreme *expr.Function) []*expr.Node {
	if n.Func != extreme {
		return []*expr.Node{n}
	}
	return append(membersOf(n.Args[0], extreme), membersOf(n.Args[1], extreme)...)
}

// softExtreme returns the logarithm of a sum of exponentials, taken about the hard extreme so that none overflows.
func (s *softener) softExtreme(members []*expr.Node, sense float64, width *expr.Node) *expr.Node {
	g := s.Graph
	var hard *expr.Node
	for i := range members {
		if members[i] = g.Scale(sense, s.soften(members[i])); i == 0 {
			hard = members[0]
		} else {
			hard = g.Call("max", hard, members[i])
		}
	}
	sharpness := g.Div(g.Const(1), width)
	for i, member := range members {
		members[i] = g.Call("exp", g.Mul(sharpness, g.Sub(member, hard)))
	}
	return g.Scale(sense, g.Add(hard, g.Mul(width, g.Call("log", g.Sum(members...)))))
}
