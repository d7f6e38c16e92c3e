package report

import (
	"fmt"
	"image"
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
	linePoints  = 601
	profiles    = 4
	legendWidth = 72
	mostRings   = 60
)

// lineColours stay apart for readers with the common kinds of colour blindness.
var lineColours = [profiles]color.Color{
	color.RGBA{0, 114, 178, 255}, color.RGBA{0, 158, 115, 255}, color.RGBA{230, 159, 0, 255}, color.RGBA{213, 70, 0, 255},
}

// linePanel shows an unknown across the view: once, or at each of a few levels.
func (v *view) linePanel(unknown string) (panel, error) {
	f, err := v.model.Func(unknown)
	if err != nil {
		return nil, err
	}
	p := newPlot(v.title(unknown, v.across, v.levels))
	legend := sideLegend(p)

	var shown []float64
	var references [][]gridless.Known
	through := slices.Clone(v.point)
	for i, level := range v.chooseLevels(unknown) {
		label := "network"
		if v.levels != none {
			through[v.levels], label = level, fmt.Sprintf("%s = %.3g", v.axes[v.levels].Name, level)
		}
		values := make([]float64, linePoints)
		if err := f.Eval(values, v.line(nil, through, linePoints)); err != nil {
			return nil, err
		}
		style := draw.LineStyle{Color: lineColours[i], Width: 1.6}
		v.addCurve(p, values, style)
		legend.Add(label, &plotter.Line{LineStyle: style})
		shown = append(shown, values...)
		if v.problem != nil {
			references = append(references, v.problem.ReferenceAlong(unknown, v.across, through))
		}
	}
	var sample plot.Thumbnailer
	for _, known := range references {
		if len(known) > 0 {
			sample = addReference(p, known)
		}
		for _, k := range known {
			shown = append(shown, k.Value)
		}
	}
	if sample != nil {
		legend.Add("reference", sample)
	}

	v.frame(p, shown)
	return func(area draw.Canvas, _ *image.RGBA) {
		p.Draw(draw.Crop(area, 0, -legendWidth, 0, 0))
		drawLegend(legend, area, legendWidth)
	}, nil
}

// frame fits a plot of lines to the values shown.
func (v *view) frame(p *plot.Plot, shown []float64) {
	spanAxis(&p.X, v.axes[v.across])
	lo, hi := extent(shown)
	p.Y.Min, p.Y.Max = lo-(hi-lo)/25, hi+(hi-lo)/25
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
func (v *view) addCurve(p *plot.Plot, values []float64, style draw.LineStyle) {
	var run plotter.XYs
	for i, value := range values {
		if drawable(value) {
			run = append(run, plotter.XY{X: coordinate(v.axes[v.across], i, len(values)), Y: value})
		}
		if len(run) > 0 && (!drawable(value) || i == len(values)-1) {
			p.Add(&plotter.Line{XYs: run, LineStyle: style})
			run = nil
		}
	}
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
		line := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: ink, Width: 0.8, Dashes: []vg.Length{3, 3}}}
		p.Add(line)
		return line
	}
	rings := &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: ink, Radius: 2.5, Shape: draw.RingGlyph{}}}
	p.Add(rings)
	return rings
}

// chooseLevels prefers those at which there is a reference, and fills wide gaps with even ones.
func (v *view) chooseLevels(unknown string) []float64 {
	if v.levels == none {
		return []float64{0}
	}
	a := v.axes[v.levels]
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
			level, gap = coordinate(a, []int{2, 5, 10, 17}[i], 21), gap/2
		}
		if len(levels) < profiles && !slices.ContainsFunc(levels, func(other float64) bool { return math.Abs(other-level) < gap }) {
			levels = append(levels, level)
		}
	}
	slices.Sort(levels)
	return levels
}
