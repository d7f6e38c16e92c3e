package report

import (
	"image"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The colour bar, and the room for it and its numbers.
const barWidth, barRoom = 10, 70

// field holds values on an even grid, row after row from the bottom.
type field struct {
	columns, rows int
	values        []float64
}

// fields evaluates all the maps in one pass through the network.
func (v *view) fields() ([]field, error) {
	columns, rows := 301, 121
	if len(v.axes) > 100 {
		columns, rows = 61, 41
	}
	unknowns, err := v.model.Columns(v.unknowns...)
	if err != nil {
		return nil, err
	}
	const mostNumbers = 1 << 18
	values := make([]float64, columns*rows*len(v.unknowns))
	var points []float64
	through, rest := slices.Clone(v.point), values
	for row := range rows {
		through[v.up] = coordinate(v.axes[v.up], row, rows)
		if points = v.line(points, through, columns); len(points) >= mostNumbers || row == rows-1 {
			count := len(points) / len(v.axes) * len(v.unknowns)
			if err := unknowns.Eval(rest[:count], points); err != nil {
				return nil, err
			}
			points, rest = points[:0], rest[count:]
		}
	}
	fields := make([]field, len(v.unknowns))
	for k := range fields {
		fields[k] = field{columns, rows, make([]float64, columns*rows)}
		for i := range fields[k].values {
			fields[k].values[i] = values[i*len(fields)+k]
		}
	}
	return fields, nil
}

// at interpolates at shares of the width and height, which are below 1.
func (f field) at(x, y float64) float64 {
	x, y = x*float64(f.columns-1), y*float64(f.rows-1)
	i, j := int(x), int(y)
	x, y = x-float64(i), y-float64(j)
	below, above := f.values[j*f.columns+i:], f.values[(j+1)*f.columns+i:]
	return (1-y)*((1-x)*below[0]+x*below[1]) + y*((1-x)*above[0]+x*above[1])
}

func (v *view) mapPanel(unknown string, f field) panel {
	return func(area draw.Canvas, picture *image.RGBA) {
		p := newPlot(v.title(unknown, v.across, v.up))
		spanAxis(&p.X, v.axes[v.across])
		spanAxis(&p.Y, v.axes[v.up])
		area = draw.Crop(area, 0, -barRoom, 0, 0)
		data := p.DataCanvas(area)
		lo, hi := extent(f.values)
		paint(picture, data.Rectangle, func(x, y float64) float64 { return (f.at(x, y) - lo) / (hi - lo) })
		p.Draw(area)
		drawBar(data, picture, &p.Y, area.Max.X+6, lo, hi)
	}
}

// drawBar puts the colour bar beside the data, with its numbers on the right in the style of an axis.
func drawBar(data draw.Canvas, picture *image.RGBA, like *plot.Axis, left vg.Length, lo, hi float64) {
	bar := data.Rectangle
	bar.Min.X, bar.Max.X = left, left+barWidth
	paint(picture, bar, func(_, y float64) float64 { return y })
	label := like.Tick.Label
	label.XAlign = draw.XLeft
	for _, tick := range roundTicks(lo, hi) {
		y := data.Y((tick.Value - lo) / (hi - lo))
		data.StrokeLine2(like.Tick.LineStyle, bar.Max.X, y, bar.Max.X+3, y)
		data.FillText(label, vg.Point{X: bar.Max.X + 5, Y: y + 1}, tick.Label)
	}
}

// paint colours the pixels of a rectangle by a level from 0 to 1, and skips those that have none.
// Setting pixels is many times faster than having the canvas scale an image.
func paint(picture *image.RGBA, r vg.Rectangle, level func(x, y float64) float64) {
	left, bottom := pixels(r.Min.X), pixels(r.Min.Y)
	width, height := pixels(r.Max.X)-left, pixels(r.Max.Y)-bottom
	for j := range height {
		for i := range width {
			if share := level((float64(i)+0.5)/float64(width), (float64(j)+0.5)/float64(height)); drawable(share) {
				picture.SetRGBA(left+i, picture.Rect.Max.Y-1-bottom-j, shade(share))
			}
		}
	}
}

// shades grow steadily lighter, so that a map also reads in grey.
var shades = [...][3]float64{{60, 10, 90}, {58, 82, 140}, {34, 144, 140}, {96, 200, 98}, {250, 230, 40}}

func shade(share float64) color.RGBA {
	position := min(max(share, 0), 1) * float64(len(shades)-1)
	i := min(int(position), len(shades)-2)
	mix := func(k int) uint8 {
		return uint8(shades[i][k] + (position-float64(i))*(shades[i+1][k]-shades[i][k]) + 0.5)
	}
	return color.RGBA{mix(0), mix(1), mix(2), 255}
}
