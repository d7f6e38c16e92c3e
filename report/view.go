package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/problem"
)

// none stands for an axis that a view does not have.
const none = -1

// view is what a picture shows of a model.
type view struct {
	problem *gridless.Problem // may be nil
	axes    []gridless.Axis
	columns *gridless.Columns
	// unknownsOf is the model if the columns are its unknowns, and else nil.
	unknownsOf *gridless.Model
	// labels names the first columns, which are those shown.
	labels []string
	// Lines and maps run across one axis, and maps up another. Each profile is at one level of a third, which may be the second.
	across, up, levels int
	// slices is an axis along which maps follow one another.
	slices int
	// point holds the axes that a panel does not vary.
	point []float64
	// counts holds the number of values that was asked for along each axis, or 0.
	counts []int
	// mapPoints is about how many values a map has, unless counts says.
	mapPoints int
	// extents, unless nil, fixes the range of each column, so that panels compare.
	extents [][2]float64
	// spaceless is set if the axes of space are left out.
	spaceless bool
}

// newView shows the unknowns, or the expressions if there are any. Its axes are yet to be arranged.
func newView(m *gridless.Model, expressions []string, mapPoints int) (*view, error) {
	columns, err := m.Columns(expressions...)
	if err != nil {
		return nil, err
	}
	v := &view{axes: m.Axes(), columns: columns, labels: columns.Labels(), up: none, levels: none, slices: none, mapPoints: mapPoints}
	if len(expressions) == 0 {
		v.labels, v.unknownsOf = v.labels[:min(len(v.labels), mostUnknowns)], m
	}
	_, v.point = m.Slice(0)
	if time := v.timeAxis(); time != none {
		v.point[time] = v.axes[time].Hi
	}
	v.counts = make([]int, len(v.axes))
	return v, nil
}

func (v *view) timeAxis() int {
	return slices.IndexFunc(v.axes, func(a gridless.Axis) bool { return a.Role == gridless.Time })
}

func (v *view) isSpace(axis int) bool { return v.axes[axis].Role == gridless.Space }

// leaveOutSpace does so if there is some and the columns do not depend on it, as an integral does not.
func (v *view) leaveOutSpace() bool {
	var space []string
	for _, axis := range v.ordered(v.isSpace) {
		space = append(space, v.axes[axis].Name)
	}
	if free, err := v.columns.Without(space...); err == nil && len(space) > 0 {
		v.columns, v.spaceless = free, true
	}
	return v.spaceless
}

// ordered returns the axes that pass a test: those of space, then time, then the parameters.
func (v *view) ordered(passes func(axis int) bool) (axes []int) {
	for _, role := range []problem.Role{gridless.Space, gridless.Time, gridless.Parameter} {
		for i, a := range v.axes {
			if a.Role == role && passes(i) {
				axes = append(axes, i)
			}
		}
	}
	return axes
}

// arrange gives the first of some ordered axes their parts in the picture. One that has few values gets a line or a map for each.
func (v *view) arrange(free []int) {
	var smooth, stepped []int
	for _, axis := range free {
		if v.axes[axis].Values != nil || 0 < v.counts[axis] && v.counts[axis] <= len(lineColours) && len(smooth) > 0 {
			stepped = append(stepped, axis)
		} else {
			smooth = append(smooth, axis)
		}
	}
	if len(smooth) == 0 {
		smooth, stepped = stepped[:1], stepped[1:]
	}
	time, isGrid := v.timeAxis(), v.counts[free[0]] > 0
	if v.across = smooth[0]; len(smooth) == 1 {
		v.levels = append(stepped, none)[0]
		return
	}
	v.up = smooth[1]
	switch {
	case len(stepped) > 0:
		v.slices = stepped[0]
	case isGrid:
		v.slices = append(smooth, none)[2]
	case slices.Contains(smooth[1:], time):
		v.levels = time
	case time == v.across || v.problem != nil && slices.ContainsFunc(v.labels, v.problem.HasReference):
		v.levels = v.up
	}
}

// steps returns the values of an axis that get a line, a map or a frame each: those asked for, or else so many.
func (v *view) steps(axis, usual, most int) []float64 {
	a, count := v.axes[axis], cmp.Or(v.counts[axis], usual)
	if a.Values != nil {
		count = len(a.Values.Numbers)
	}
	return grid(a, min(count, most))
}

// line appends the points of an even grid across, through a point.
func (v *view) line(points, through []float64, count int) []float64 {
	for i := range count {
		points = append(points, through...)
		points[len(points)-len(through)+v.across] = coordinate(v.axes[v.across], i, count)
	}
	return points
}

func coordinate(a gridless.Axis, i, count int) float64 {
	return model.Coordinate(a, float64(i), float64(count-1))
}

func grid(a gridless.Axis, count int) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = coordinate(a, i, count)
	}
	return values
}

// title names a column, and the axes that its panel holds fixed.
func (v *view) title(label string, varied ...int) string {
	const mostNamed = 3
	var fixed []string
	for i, a := range v.axes {
		if !slices.Contains(varied, i) && !(v.spaceless && v.isSpace(i)) {
			fixed = append(fixed, a.Name+" = "+valueText(a, v.point[i]))
		}
	}
	if len(fixed) > mostNamed {
		fixed = []string{fixed[0], "…", fixed[len(fixed)-1]}
	}
	if len(fixed) == 0 {
		return label
	}
	return label + " at " + strings.Join(fixed, ", ")
}

func valueText(a gridless.Axis, value float64) string {
	if a.Values != nil {
		return a.Values.Label(a.Values.Nearest(value))
	}
	return fmt.Sprintf("%.4g", value)
}
