package report

import (
	"fmt"
	"image/color"
	"io"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/runfolder"
)

// networkColours stand out from lineColours, which the classical methods take.
var networkColours = []color.Color{color.RGBA{190, 60, 160, 255}, color.RGBA{90, 90, 90, 255}, color.RGBA{86, 180, 233, 255}}

// comparison is a view of several solutions.
type comparison struct {
	view
	*gridless.Comparison
	styles []draw.LineStyle // by contender
}

// SaveComparisonPNG is WriteComparisonPNG for a file. If it fails, an earlier file stays whole.
func SaveComparisonPNG(path string, compared *gridless.Comparison) error {
	return runfolder.Replace(path, func(w io.Writer) error { return WriteComparisonPNG(w, compared) })
}

// WriteComparisonPNG draws a row for each of the first six unknowns: the profiles of all
// solutions and the reference, and beside them the errors where the reference is known.
func WriteComparisonPNG(w io.Writer, compared *gridless.Comparison) error {
	c := comparison{Comparison: compared, view: view{axes: compared.Axes, across: compared.Across, point: compared.Through}}
	networks := 0
	for i, e := range c.Contenders {
		style := draw.LineStyle{Color: lineColours[(i-networks)%len(lineColours)], Width: 1}
		if e.Scheme == nil {
			style = draw.LineStyle{Color: networkColours[networks%len(networkColours)], Width: 1.8}
			networks++
		}
		c.styles = append(c.styles, style)
	}
	var panels []panel
	for j := range min(len(c.Unknowns), mostUnknowns) {
		profiles, err := c.profilePanel(j)
		if err != nil {
			return err
		}
		errors, err := c.errorPanel(j)
		if err != nil {
			return err
		}
		panels = append(panels, profiles, errors)
	}
	caption := "errors against " + c.Reference
	if len(c.Unknowns) > mostUnknowns {
		caption += fmt.Sprintf("; the first %d of %d unknowns", mostUnknowns, len(c.Unknowns))
	}
	return page{title: c.Title, caption: caption, panels: panels, columns: 2}.writePNG(w, screenDots)
}

// values returns one unknown of a contender at some points.
func (c *comparison) values(e gridless.Contender, unknown int, points []float64) ([]float64, error) {
	width := len(c.Unknowns)
	all := make([]float64, len(points)/len(c.axes)*width)
	err := e.Columns.Eval(all, points)
	return columnOf(all, unknown, width), err
}

func (c *comparison) profilePanel(unknown int) (panel, error) {
	p := newPlot(c.title(c.Unknowns[unknown], c.across))
	var shown []float64
	// Networks come first, and are drawn on top.
	for i, e := range slices.Backward(c.Contenders) {
		values, err := c.values(e, unknown, c.line(nil, c.point, linePoints))
		if err != nil {
			return nil, err
		}
		addCurve(p, grid(c.axes[c.across], linePoints), values, c.styles[i])
		shown = append(shown, values...)
	}
	if known := c.Known[unknown]; len(known) > 0 {
		addReference(p, known)
		shown = append(shown, knownValues(known)...)
	}
	lo, hi := extent(shown)
	frame(p, c.axes[c.across], lo, hi)
	return plainPanel(p), nil
}

// errorPanel also holds the legend of its row.
func (c *comparison) errorPanel(unknown int) (panel, error) {
	const legendWidth, longestName = 112, 20
	p, known := newPlot("error of "+c.Unknowns[unknown]), c.Known[unknown]
	legend := sideLegend(p)
	var points, shown []float64
	for _, k := range known {
		points = append(points, c.point...)
		points[len(points)-len(c.point)+c.across] = k.At
	}
	for i, e := range c.Contenders {
		values, err := c.values(e, unknown, points)
		if err != nil {
			return nil, err
		}
		var errors plotter.XYs
		for row, k := range known {
			if difference := values[row] - k.Value; drawable(difference) {
				errors, shown = append(errors, plotter.XY{X: k.At, Y: difference}), append(shown, difference)
			}
		}
		if len(errors) > mostRings {
			p.Add(&plotter.Line{XYs: errors, LineStyle: c.styles[i]})
		} else if len(errors) > 0 {
			p.Add(&plotter.Scatter{XYs: errors, GlyphStyle: draw.GlyphStyle{Color: c.styles[i].Color, Radius: 2.5, Shape: draw.CircleGlyph{}}})
		}
		name := []rune(e.Name)
		if len(name) > longestName {
			name = append([]rune{'…'}, name[len(name)-longestName+1:]...)
		}
		legend.Add(string(name), &plotter.Line{LineStyle: c.styles[i]})
	}
	if len(known) > 0 {
		legend.Add("reference", addReference(newPlot(""), known))
	}
	lo, hi := extent(shown)
	frame(p, c.axes[c.across], lo, hi)
	return func(area draw.Canvas, _ painter) {
		if len(known) > 0 {
			p.Draw(draw.Crop(area, 0, -legendWidth, 0, 0))
		} else {
			heading(area, area.Size().Y/3, 10, c.Unknowns[unknown]+" has no reference along this line")
		}
		drawLegend(legend, area, legendWidth)
	}, nil
}
