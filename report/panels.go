package report

import (
	"math"
	"slices"
)

// panels returns the panels row by row, and how many make a row.
func (v *view) panels() (panels []panel, columns int, err error) {
	if v.slices != none {
		return v.slicePanels()
	}
	var maps []field
	if v.up != none {
		if maps, err = v.fields(); err != nil {
			return nil, 0, err
		}
	}
	var lone []panel
	for k := range v.labels {
		if line := v.asLine(k); line != nil {
			drawn, err := line.linePanel(k)
			if err != nil {
				return nil, 0, err
			}
			lone = append(lone, drawn)
			continue
		}
		if v.up != none {
			panels = append(panels, v.mapPanel(k, maps[k]))
		}
		if v.up == none || v.levels != none {
			lines, err := v.linePanel(k)
			if err != nil {
				return nil, 0, err
			}
			panels = append(panels, lines)
		}
	}
	if panels = append(panels, lone...); v.up != none && v.levels != none {
		return panels, 2, nil
	}
	return panels, rowLength(len(panels)), nil
}

// asLine returns the view of an unknown that lacks one of a map's axes, along the other. It is nil for any other column.
func (v *view) asLine(column int) *view {
	if v.up == none || v.unknownsOf == nil {
		return nil
	}
	line := *v
	line.up, line.levels = none, none
	switch lacksAcross := v.lacks(column, v.across); {
	case lacksAcross == v.lacks(column, v.up):
		return nil
	case lacksAcross:
		line.across, line.spaceless = v.up, slices.Equal(v.ordered(v.isSpace), []int{v.across})
	}
	return &line
}

// lacks reports whether an unknown's slope along an axis is exactly 0 all over its map, as only that of a missing axis is.
func (v *view) lacks(column, axis int) bool {
	const points = 400
	slope, err := v.unknownsOf.Columns("diff(" + v.labels[column] + ", " + v.axes[axis].Name + ")")
	if err != nil {
		return false
	}
	coarse := *v
	coarse.columns, coarse.labels, coarse.mapPoints, coarse.counts = slope, slope.Labels(), points, make([]int, len(v.axes))
	maps, err := coarse.fields()
	return err == nil && !slices.ContainsFunc(maps[0].values, func(value float64) bool { return math.Abs(value) > 0 })
}

func rowLength(panels int) int {
	if panels == 4 {
		return 2
	}
	return min(panels, 3)
}

// slicePanels returns maps of each column at some values of a further axis, in the same colours.
func (v *view) slicePanels() (panels []panel, columns int, err error) {
	const mostInRow = 4
	steps := v.steps(v.slices, 0, max(mostInRow, 2*mostInRow/len(v.labels)))
	views, err := v.along(v.slices, steps)
	if err != nil {
		return nil, 0, err
	}
	panels = make([]panel, len(v.labels)*len(steps))
	for i, slice := range views {
		maps, err := slice.fields()
		if err != nil {
			return nil, 0, err
		}
		for k, f := range maps {
			panels[k*len(steps)+i] = slice.mapPanel(k, f)
		}
	}
	if len(v.labels) > 1 {
		return panels, len(steps), nil
	}
	return panels, rowLength(len(steps)), nil
}

// along returns the view at each of some values of an axis, with extents that hold them all.
func (v *view) along(axis int, values []float64) ([]*view, error) {
	const coarsePoints = 10_000
	views, seen, extents := make([]*view, len(values)), make([][]float64, len(v.labels)), make([][2]float64, len(v.labels))
	for i, value := range values {
		one := *v
		one.point, one.extents = slices.Clone(v.point), extents
		one.point[axis], views[i] = value, &one
		one.unknownsOf = nil // a field may be level at one value alone, and all must be drawn alike
		coarse := one
		coarse.mapPoints = coarsePoints
		fields, err := coarse.fields()
		if err != nil {
			return nil, err
		}
		for k, f := range fields {
			lo, hi := bounds(f.values)
			seen[k] = append(seen[k], lo, hi)
		}
	}
	for k := range extents {
		extents[k][0], extents[k][1] = extent(seen[k])
	}
	return views, nil
}

// extentOf returns the range to show of a column that has some values.
func (v *view) extentOf(column int, values []float64) (lo, hi float64) {
	if v.extents != nil {
		return v.extents[column][0], v.extents[column][1]
	}
	return extent(values)
}
