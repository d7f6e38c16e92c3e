package report

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gridless-pde/gridless"
)

const (
	lineWidth   = 1.6
	linePoints  = 601
	profiles    = 4
	legendWidth = 80
	mostRings   = 60
)

// lineColours stay apart for readers with the common kinds of colour blindness.
var lineColours = [...]color.RGBA{
	{0, 114, 178, 255}, {0, 158, 115, 255}, {230, 159, 0, 255}, {213, 70, 0, 255},
	{204, 121, 167, 255}, {86, 180, 233, 255}, {110, 70, 30, 255}, {110, 110, 110, 255},
}

// lineGrid returns the places across at which a line is evaluated.
func (v *view) lineGrid() []float64 {
	const mostPoints = 10_001
	return v.steps(v.across, linePoints, mostPoints)
}

// linePanel shows a column across the view: once, or at each of a few levels.
func (v *view) linePanel(column int) (panel, error) {
	unknown, xs := v.labels[column], v.lineGrid()
	p := newPlot(v.title(unknown, v.across, v.levels))
	legend := sideLegend(p)

	var shown []float64
	var references [][]gridless.Known
	through := slices.Clone(v.point)
	for i, level := range v.chooseLevels(unknown) {
		label := "network"
		if v.levels != none {
			through[v.levels], label = level, v.axes[v.levels].Name+" = "+valueText(v.axes[v.levels], level)
		}
		all, err := lattice{through, []int{v.across}, [][]float64{xs}}.evaluate(v.columns, column+1)
		if err != nil {
			return nil, err
		}
		values, style := all[column], draw.LineStyle{Color: lineColours[i], Width: lineWidth}
		addCurve(p, xs, values, style)
		legend.Add(label, &plotter.Line{LineStyle: style})
		shown = append(shown, values...)
		if v.problem != nil {
			references = append(references, v.problem.ReferenceAlong(unknown, v.across, through))
		}
	}
	var sample plot.Thumbnailer
	for _, known := range references {
		if len(known) > 0 {
			sample, shown = addReference(p, known), append(shown, knownValues(known)...)
		}
	}
	if sample != nil {
		legend.Add("reference", sample)
	}

	lo, hi := v.extentOf(column, shown)
	if frame(p, v.axes[v.across], lo, hi); v.levels == none && sample == nil {
		return plainPanel(p), nil
	}
	return func(area draw.Canvas, _ painter) {
		p.Draw(draw.Crop(area, 0, -legendWidth, 0, 0))
		drawLegend(legend, area, legendWidth)
	}, nil
}

// frame fits a plot of lines to the values shown.
func frame(p *plot.Plot, across gridless.Axis, lo, hi float64) {
	spanAxis(&p.X, across)
	p.Y.Min, p.Y.Max = lo-(hi-lo)/25, hi+(hi-lo)/25
}

// plainPanel is a plot with nothing beside it.
func plainPanel(p *plot.Plot) panel {
	return func(area draw.Canvas, _ painter) { p.Draw(area) }
}

// sideLegend returns an empty legend in a plot's style, to be drawn beside it.
func sideLegend(p *plot.Plot) plot.Legend {
	legend := p.Legend
	legend.Top, legend.Left, legend.YOffs, legend.ThumbnailWidth = true, true, -18, 16
	return legend
}

func drawLegend(legend plot.Legend, area draw.Canvas, width vg.Length) {
	legend.Draw(draw.Crop(area, area.Size().X-width+6, 0, 0, 0))
}

// addCurve leaves gaps where the values cannot be drawn.
func addCurve(p *plot.Plot, xs, values []float64, style draw.LineStyle) {
	var run plotter.XYs
	for i, value := range values {
		if drawable(value) {
			run = append(run, plotter.XY{X: xs[i], Y: value})
		}
		if len(run) > 0 && (!drawable(value) || i == len(values)-1) {
			p.Add(&plotter.Line{XYs: run, LineStyle: style})
			run = nil
		}
	}
}

// columnOf returns one column of a table that has so many, and is stored row after row.
func columnOf(table []float64, column, width int) []float64 {
	values := make([]float64, len(table)/width)
	for row := range values {
		values[row] = table[row*width+column]
	}
	return values
}

// addReference draws many values as a dashed line, and few as rings.
func addReference(p *plot.Plot, known []gridless.Known) plot.Thumbnailer {
	var points plotter.XYs
	for i := 0; i < len(known); i += 1 + len(known)/(2*linePoints) {
		if drawable(known[i].Value) {
			points = append(points, plotter.XY{X: known[i].At, Y: known[i].Value})
		}
	}
	if len(points) > mostRings {
		// A step far longer than its neighbours is a hole in the domain.
		const gap = 10
		style, first := draw.LineStyle{Color: ink, Width: 0.8, Dashes: []vg.Length{3, 3}}, 0
		for i := 1; i <= len(points); i++ {
			if i == len(points) || i > 1 && i+1 < len(points) && points[i].X-points[i-1].X > gap*max(points[i-1].X-points[i-2].X, points[i+1].X-points[i].X) {
				p.Add(&plotter.Line{XYs: points[first:i], LineStyle: style})
				first = i
			}
		}
		return &plotter.Line{LineStyle: style}
	}
	rings := &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: ink, Radius: 2.5, Shape: draw.RingGlyph{}}}
	p.Add(rings)
	return rings
}

func knownValues(known []gridless.Known) (values []float64) {
	for _, k := range known {
		values = append(values, k.Value)
	}
	return values
}

// chooseLevels prefers those at which there is a reference, and fills wide gaps with even ones.
func (v *view) chooseLevels(unknown string) []float64 {
	if v.levels == none {
		return []float64{0}
	}
	a := v.axes[v.levels]
	if a.Values != nil || v.counts[v.levels] > 0 {
		return v.steps(v.levels, profiles, len(lineColours))
	}
	var known, levels []float64
	if v.problem != nil {
		known = v.problem.ReferenceLevels(unknown, v.levels)
	}
	for i, count := 0, min(len(known), profiles); i < count; i++ {
		levels = append(levels, known[i*(len(known)-1)/max(count-1, 1)])
	}
	for i := range profiles {
		level, gap := coordinate(a, i, profiles), coordinate(a, 1, 2*profiles)-a.Lo
		if a.Role == gridless.Space {
			// The edges are known from the conditions, and profiles at mirrored levels often coincide.
			twentieths := [profiles]int{2, 5, 10, 17}
			level, gap = coordinate(a, twentieths[i], 21), gap/2
		}
		if len(levels) < profiles && !slices.ContainsFunc(levels, func(other float64) bool { return math.Abs(other-level) < gap }) {
			levels = append(levels, level)
		}
	}
	slices.Sort(levels)
	return levels
}
