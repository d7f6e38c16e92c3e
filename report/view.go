package report

import (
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
	model    *gridless.Model
	problem  *gridless.Problem // may be nil
	axes     []gridless.Axis
	unknowns []string
	// Lines and maps run across one axis, and maps up another. Each profile is at one level of a third, which may be the second.
	across, up, levels int
	// point holds the axes that a panel does not vary.
	point []float64
}

func newView(r *gridless.Result) *view {
	v := &view{model: r.Model, problem: r.Problem, axes: r.Model.Axes(), unknowns: r.Model.Unknowns(), up: none, levels: none}
	v.unknowns = v.unknowns[:min(len(v.unknowns), mostUnknowns)]
	_, v.point = r.Model.Slice(0)
	var order []int
	for _, role := range []problem.Role{gridless.Space, gridless.Time, gridless.Parameter} {
		for i, a := range v.axes {
			if a.Role == role {
				order = append(order, i)
			}
		}
	}
	if v.across = order[0]; len(order) == 1 {
		return v
	}
	v.up = order[1]
	if time := slices.IndexFunc(v.axes, func(a gridless.Axis) bool { return a.Role == gridless.Time }); time >= 0 && time != v.across {
		v.levels, v.point[time] = time, v.axes[time].Hi
	} else if time >= 0 || v.problem != nil && slices.ContainsFunc(v.unknowns, v.problem.HasReference) {
		v.levels = v.up
	}
	return v
}

// panels returns the panels row by row, and how many make a row.
func (v *view) panels() (panels []panel, columns int, err error) {
	var maps []field
	if v.up != none {
		if maps, err = v.fields(); err != nil {
			return nil, 0, err
		}
	}
	for i, name := range v.unknowns {
		if v.up != none {
			panels = append(panels, v.mapPanel(name, maps[i]))
		}
		if v.up == none || v.levels != none {
			lines, err := v.linePanel(name)
			if err != nil {
				return nil, 0, err
			}
			panels = append(panels, lines)
		}
	}
	if v.levels != none || len(panels) == 4 {
		return panels, 2, nil
	}
	return panels, min(len(panels), 3), nil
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

// title names an unknown, and the axes that its panel holds fixed.
func (v *view) title(unknown string, varied ...int) string {
	const mostNamed = 3
	var fixed []string
	for i, a := range v.axes {
		if !slices.Contains(varied, i) {
			fixed = append(fixed, fmt.Sprintf("%s = %.4g", a.Name, v.point[i]))
		}
	}
	if len(fixed) > mostNamed {
		fixed = []string{fixed[0], "…", fixed[len(fixed)-1]}
	}
	if len(fixed) == 0 {
		return unknown
	}
	return unknown + " at " + strings.Join(fixed, ", ")
}
