package gridless

import (
	"context"
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/problem"
)

// readReferences keeps what the references know at the parameters' values.
func (c *comparer) readReferences() {
	references, axes := slices.Clone(c.problem.inner.References), c.domain.Names.Axes
	for i := range references {
		for axis, a := range axes {
			if a.Role == Parameter { // the reference's own pins come last, and so prevail
				references[i].At = append([]problem.Bound{{Axis: axis, Lo: a.Lo, Hi: a.Lo}}, references[i].At...)
			}
		}
	}
	c.points, c.known = make([][]float64, len(c.Unknowns)), make([][]float64, len(c.Unknowns))
	for j := range c.Unknowns {
		points, values := model.Known(axes, references, j)
		for row, value := range values {
			if point := points[row*len(axes):][:len(axes)]; c.domain.Contains(point) {
				c.points[j], c.known[j] = append(c.points[j], point...), append(c.known[j], value)
			}
		}
	}
}

// placeProfiles runs them along the first axis of space, by default at the last time that has a reference.
func (c *comparer) placeProfiles(selected *Points, at string) error {
	if c.Across = c.problem.axisOf(Space); c.Across < 0 {
		c.Across = max(0, c.problem.axisOf(Time))
	}
	c.Through = selected.Append(nil, 0, 1)
	if !c.domain.Contains(c.Through) {
		return mistake("--at %s lies outside the domain; give values within the axes' ranges", at)
	}
	if time := c.problem.axisOf(Time); time >= 0 && c.Through[time] == c.Axes[time].Hi {
		if levels := c.problem.ReferenceLevels(c.Unknowns[0], time); len(levels) > 0 {
			c.Through[time] = levels[len(levels)-1]
		}
	}
	for _, name := range c.Unknowns {
		c.Known = append(c.Known, c.problem.ReferenceAlong(name, c.Across, c.Through))
	}
	return nil
}

// solveReference stands in for a reference, along the profiles.
func (c *comparer) solveReference(ctx context.Context, system *balanceLaws, schemes []Scheme) error {
	const finer, count = 4, 2001
	fine := Scheme{Method: "fv2", Cells: 400}
	for _, s := range schemes {
		fine.Cells = min(MaxCells, max(fine.Cells, finer*s.Cells*(s.Degree+1)))
	}
	r, err := system.solve(ctx, ClassicOptions{Scheme: fine}, c.times())
	if err != nil {
		return err
	}
	time := c.problem.axisOf(Time)
	c.Reference = fmt.Sprintf("%s, at %s = %g", schemeName(fine), c.Axes[time].Name, c.Through[time])
	values := make([]float64, len(c.Unknowns))
	for i := range count {
		point := slices.Clone(c.Through)
		point[c.Across] = model.Coordinate(c.Axes[c.Across], float64(i), count-1)
		r.Columns.evalSerial(values, point)
		for j, value := range values {
			c.points[j], c.known[j] = append(c.points[j], point...), append(c.known[j], value)
			c.Known[j] = append(c.Known[j], Known{point[c.Across], value})
		}
	}
	return nil
}

// times lists those of the profiles and of all that is known.
func (c *comparer) times() []float64 {
	time := c.problem.axisOf(Time)
	times := []float64{c.Through[time]}
	for _, points := range c.points {
		for i := time; i < len(points); i += len(c.Axes) {
			times = append(times, points[i])
		}
	}
	return times
}
