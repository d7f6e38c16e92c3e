package report

import "github.com/gridless-pde/gridless"

// addOutputs adds the first of those that are not numbers: as curves if they do not depend on space, and else as fields.
func (d *drawing) addOutputs(r *gridless.Result, v *view, stops lattice, points int) error {
	_, names := r.Problem.Outputs()
	for _, name := range names {
		if len(d.Outputs)+len(d.Curves) >= mostUnknowns {
			break
		}
		output, err := newView(r.Model, []string{name}, 0)
		if err != nil {
			return err
		}
		if rest := output.ordered(func(axis int) bool { return !output.isSpace(axis) }); len(rest) > 0 && output.leaveOutSpace() {
			curves, err := output.curves(rest[0])
			if d.Curves = append(d.Curves, curves...); err != nil {
				return err
			}
			continue
		}
		layers, err := v.affordableLayers(stops, points, output.columns, fieldLayer)
		if d.Outputs = append(d.Outputs, layers...); err != nil {
			return err
		}
	}
	return nil
}

// curves draws the first columns along an axis, unless they are too dear.
func (v *view) curves(axis int) (charts []chart, err error) {
	const fewest, most = 5, 201
	shown := min(len(v.labels), mostUnknowns)
	count := min(affordable(v.columns, shown), most)
	if count < fewest {
		return nil, nil
	}
	xs := v.steps(axis, count, most)
	columns, err := lattice{v.point, []int{axis}, [][]float64{xs}}.evaluate(v.columns, shown)
	for k, values := range columns {
		curve := series{Name: v.labels[k], X: xs, Y: values}
		if v.axes[axis].Values != nil {
			curve.Mark = "dots"
		}
		charts = append(charts, chart{v.title(v.labels[k], axis), scaleOf(v.axes[axis]), false, []series{curve}})
	}
	return charts, err
}
