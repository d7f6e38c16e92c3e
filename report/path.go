package report

import (
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"github.com/gridless-pde/gridless"
)

const mostPathPoints = 100_000

func (p *Plot) followPath(choices []gridless.Choice) error {
	rows := 0
	for _, c := range choices {
		rows = max(rows, len(c.Column))
	}
	switch p.path = choices; {
	case p.extension == ".gif":
		return mistake("an animation cannot follow --points; use --grid, or write a still picture")
	case rows < 2 || rows > mostPathPoints:
		return mistake("a plot follows 2 to %d points, with a column for some axis; these are %d", mostPathPoints, rows)
	}
	return nil
}

// pathPanels draws each column along a table's points: against the one axis that varies, or else against the row.
func (v *view) pathPanels(choices []gridless.Choice) (panels []panel, err error) {
	var varied []int
	rows := 0
	for i, c := range choices {
		if rows = max(rows, len(c.Column)); len(c.Column) == 0 {
			continue
		}
		if v.point[i] = c.Column[0]; slices.Min(c.Column) != slices.Max(c.Column) {
			varied = append(varied, i)
		}
	}
	abscissa := gridless.Axis{Name: "row", Lo: 1, Hi: float64(rows)}
	xs, points := grid(abscissa, rows), slices.Repeat(v.point, rows)
	for _, axis := range varied {
		for row, value := range choices[axis].Column {
			points[row*len(v.axes)+axis] = value
		}
	}
	if len(varied) == 1 {
		abscissa, xs = gridless.Axis{Name: v.axes[varied[0]].Name}, choices[varied[0]].Column
		abscissa.Lo, abscissa.Hi = extent(xs)
	}
	width := len(v.columns.Labels())
	all := make([]float64, rows*width)
	if err := v.columns.Eval(all, points); err != nil {
		return nil, err
	}
	for k, label := range v.labels {
		p, values := newPlot(v.title(label, varied...)), columnOf(all, k, width)
		addCurve(p, xs, values, draw.LineStyle{Color: lineColours[0], Width: lineWidth})
		lo, hi := extent(values)
		frame(p, abscissa, lo, hi)
		panels = append(panels, plainPanel(p))
	}
	return panels, nil
}
