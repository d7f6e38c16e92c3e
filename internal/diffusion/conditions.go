package diffusion

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Wall is some sides of the domain on which the unknown has a given value.
type Wall struct {
	Name  string
	Sides []problem.Bound
	Value *expr.Node
}

func (e *Equation) readConditions() error {
	for _, t := range e.problem.Terms[1:] {
		at := t.Equations[0].Position
		value, _ := e.solveFor(e.Own(t.Equations[0].Residual))
		if value == nil || len(t.Equations) > 1 {
			return e.unfit(at, "they take only conditions that give the unknown's value, and at "+t.Name+" there is another kind")
		}
		sides := slices.Concat(t.Place.Bounds, t.Place.Faces)
		whole := t.Place.Test == nil && len(t.Place.Bounds)+min(1, len(t.Place.Faces)) == 1
		if !whole || slices.ContainsFunc(sides, func(side problem.Bound) bool { return !e.isEnd(side) }) {
			return e.unfit(at, "they take conditions only on whole sides of the domain and at an end of time, and "+t.Name+" is neither")
		}
		switch side := sides[0]; {
		case side.Axis != e.Time:
			e.Walls = append(e.Walls, Wall{t.Name, sides, value})
		case e.Data != nil:
			return e.unfit(at, "they take data at one end of time only")
		default:
			if e.Data, e.Direction = e.Pinned(e.Time, e.Graph.Const(side.Lo), value)[0], -1; side.Lo == e.Axes[e.Time].Hi {
				e.Direction = 1
			}
		}
	}
	if e.Time >= 0 && e.Data == nil {
		return e.unfit(e.source.Position, "they need the unknown's value at one end of time")
	}
	return nil
}

func (e *Equation) isEnd(b problem.Bound) bool {
	a := e.Axes[b.Axis]
	lo, hi := a.Limits()
	return a.Role != problem.Parameter && b.Lo == b.Hi && (b.Lo == lo || b.Lo == hi)
}

// Pinned returns the formulas with another in place of an axis.
func (e *Equation) Pinned(axis int, at *expr.Node, formulas ...*expr.Node) []*expr.Node {
	return e.Replace(expr.Axis, func(leaf *expr.Node) *expr.Node {
		if leaf.Index == axis {
			return at
		}
		return leaf
	}, formulas...)
}

// Ends returns the time at which paths start, and that of the data.
func (e *Equation) Ends() (start, end float64) {
	a := e.Axes[e.Time]
	if e.Direction > 0 {
		return a.Lo, a.Hi
	}
	return a.Hi, a.Lo
}

// checkEnds drops the walls that no path reaches, and refuses an end that paths reach and that has no condition.
func (e *Equation) checkEnds() error {
	walled := map[problem.Bound]bool{}
	var reached []Wall
	for _, wall := range e.Walls {
		wall.Sides = slices.DeleteFunc(wall.Sides, func(side problem.Bound) bool { return side.Lo == e.Origins[side.Axis] })
		if len(wall.Sides) == 0 {
			e.Unreached = append(e.Unreached, wall.Name)
			continue
		}
		for _, side := range wall.Sides {
			walled[side] = true
		}
		reached = append(reached, wall)
	}
	e.Walls = reached
	tape := expr.NewTape(slices.Concat(e.AtGuess(e.Variances...), e.AtRest(e.Drifts...))...)
	for side, outward := range []float64{-1, 1} {
		point := e.typicalPoint(0)
		var bare []int
		for _, k := range e.Space {
			lo, hi := e.Axes[k].Limits()
			if end := []float64{lo, hi}[side]; !math.IsInf(end, 0) && end != e.Origins[k] && !walled[problem.Bound{Axis: k, Lo: end, Hi: end}] {
				point[k], bare = end, append(bare, k)
			}
		}
		values := tape.At(point, nil)
		for _, k := range bare {
			if values[k] > 0 || outward*values[len(e.Axes)+k] > 0 {
				place := fmt.Sprintf("%s = %g", e.Axes[k].Name, point[k])
				return e.Refuse("the diffusion reaches "+place+", which has no condition", "add one under conditions, such as "+place+": "+e.problem.Unknowns[0].Name+" = 0")
			}
			if !e.Variances[k].Is(0) && !slices.Contains(e.Fading, k) {
				e.Fading = append(e.Fading, k)
			}
		}
	}
	return nil
}

// Guess returns a formula of the axes that is roughly the unknown: its data, or else its value on a wall.
func (e *Equation) Guess() *expr.Node {
	switch {
	case e.Data != nil:
		return e.Data
	case len(e.Walls) > 0:
		return e.Walls[0].Value
	}
	return e.Graph.Const(0)
}
