package gridless

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Known is a value of the reference, and its coordinate along a line.
type Known struct{ At, Value float64 }

func (p *Problem) referencesOf(unknown string) []problem.Reference {
	return slices.DeleteFunc(slices.Clone(p.inner.References), func(r problem.Reference) bool { return p.inner.Unknowns[r.Unknown].Name != unknown })
}

// HasReference reports whether the problem gives a known answer for the unknown.
func (p *Problem) HasReference(unknown string) bool { return len(p.referencesOf(unknown)) > 0 }

// ReferenceAlong returns, in rising order, what the reference knows of an unknown
// on the line that runs through a point along an axis. A formula gives 401 values.
func (p *Problem) ReferenceAlong(unknown string, axis int, point []float64) []Known {
	const formulaPoints = 401
	axes := p.inner.Axes
	if axis < 0 || axis >= len(axes) || len(point) != len(axes) {
		return nil
	}
	var known []Known
	for _, r := range p.referencesOf(unknown) {
		if r.Formula != nil {
			// The reference's own pins come last, and so prevail.
			var line []problem.Bound
			for i, x := range point {
				if i != axis {
					line = append(line, problem.Bound{Axis: i, Lo: x, Hi: x})
				}
			}
			r.At = append(line, r.At...)
		}
		points, values := model.Tabulate(axes, r, formulaPoints)
	rows:
		for row, value := range values {
			at := points[row*len(axes):]
			for i, a := range axes {
				if i != axis && math.Abs(at[i]-point[i]) > 1e-6*(a.Hi-a.Lo) {
					continue rows
				}
			}
			known = append(known, Known{at[axis], value})
		}
	}
	slices.SortStableFunc(known, func(a, b Known) int { return cmp.Compare(a.At, b.At) })
	return known
}

// ReferenceLevels returns, in rising order, the values of an axis at which an unknown's reference has rows or is pinned.
func (p *Problem) ReferenceLevels(unknown string, axis int) []float64 {
	var levels []float64
	for _, r := range p.referencesOf(unknown) {
		for i := axis; i >= 0 && i < len(r.Points); i += len(p.inner.Axes) {
			levels = append(levels, r.Points[i])
		}
		for _, pin := range r.At {
			if pin.Axis == axis {
				levels = append(levels, pin.Lo)
			}
		}
	}
	slices.Sort(levels)
	return slices.Compact(levels)
}
