package report

import (
	"cmp"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gridless-pde/gridless"
)

// The colour bar, and the room for it and its numbers.
const barWidth, barRoom = 10, 70

// field holds values on an even grid, row after row from the bottom.
type field struct {
	columns, rows int
	values        []float64
}

// aspect returns the height of a map over its width if both axes measure space, and else 0.
// A very thin domain is stretched, since it would show nothing.
func (v *view) aspect() float64 {
	const thinnest = 25.0
	across, up := v.axes[v.across], v.axes[v.up]
	ratio := (up.Hi - up.Lo) / (across.Hi - across.Lo)
	if across.Role != gridless.Space || up.Role != gridless.Space || ratio > thinnest || ratio < 1/thinnest {
		return 0
	}
	return ratio
}

// mapCounts shares about so many points between the two axes of a map.
func (v *view) mapCounts(points int) (columns, rows int) {
	const usualAspect = 0.4
	columns = int(math.Sqrt(float64(points) / cmp.Or(v.aspect(), usualAspect)))
	// Odd counts put a point on the middle, where a front often is.
	return columns | 1, max(2, points/columns) | 1
}

// fields evaluates all the maps in one pass through the network. A view of lines gives a row for each level.
func (v *view) fields() ([]field, error) {
	const mostSide, manyAxes, fewPoints = 1201, 100, 2500
	l := lattice{v.point, []int{v.across}, [][]float64{v.lineGrid()}}
	if v.up != none {
		columns, rows := v.mapCounts(v.mapPoints)
		if len(v.axes) > manyAxes {
			columns, rows = v.mapCounts(fewPoints)
		}
		side := func(axis, usual int) []float64 {
			return grid(v.axes[axis], min(cmp.Or(v.counts[axis], usual), mostSide))
		}
		l.axes, l.values = []int{v.across, v.up}, [][]float64{side(v.across, columns), side(v.up, rows)}
	} else if v.levels != none {
		l.axes, l.values = append(l.axes, v.levels), append(l.values, v.chooseLevels(""))
	}
	values, err := l.evaluate(v.columns, len(v.labels))
	fields := make([]field, len(values))
	for k := range fields {
		fields[k] = field{len(l.values[0]), l.size() / len(l.values[0]), values[k]}
	}
	return fields, err
}

// at interpolates at shares of the width and height, which are below 1. It is NaN nearer to
// points that have no value than to those that have, which gives a hole a smooth edge.
func (f field) at(x, y float64) float64 {
	x, y = x*float64(f.columns-1), y*float64(f.rows-1)
	i, j := int(x), int(y)
	x, y = x-float64(i), y-float64(j)
	below, above := f.values[j*f.columns+i:], f.values[(j+1)*f.columns+i:]
	weights, sum, total := [...]float64{(1 - y) * (1 - x), (1 - y) * x, y * (1 - x), y * x}, 0.0, 0.0
	for corner, value := range [...]float64{below[0], below[1], above[0], above[1]} {
		if drawable(value) {
			sum, total = sum+weights[corner]*value, total+weights[corner]
		}
	}
	if total < 0.5 {
		return math.NaN()
	}
	return sum / total
}

func (v *view) mapPanel(column int, f field) panel {
	return func(area draw.Canvas, fill painter) {
		p := newPlot(v.title(v.labels[column], v.across, v.up))
		spanAxis(&p.X, v.axes[v.across])
		spanAxis(&p.Y, v.axes[v.up])
		area = draw.Crop(area, 0, -barRoom, 0, 0)
		if aspect := v.aspect(); aspect > 0 {
			area = trueToScale(p, area, aspect)
		}
		data := p.DataCanvas(area)
		lo, hi := v.extentOf(column, f.values)
		fill(data.Rectangle, func(x, y float64) float64 { return (f.at(x, y) - lo) / (hi - lo) })
		p.Draw(area)
		drawBar(data, fill, &p.Y, area.Max.X+6, lo, hi)
	}
}

// trueToScale returns the middle of an area, in which a plot's data have the given height over width.
func trueToScale(p *plot.Plot, area draw.Canvas, aspect float64) draw.Canvas {
	const rounds = 3 // the room for the outer numbers depends a little on the size
	for range rounds {
		size := p.DataCanvas(area).Size()
		if spare := size.Y - size.X*vg.Length(aspect); spare > 0 {
			area, p.Y.Tick.Marker = draw.Crop(area, 0, 0, spare/2, -spare/2), ticksFor(size.Y-spare, lineHeight)
		} else {
			spare /= -vg.Length(aspect)
			area, p.X.Tick.Marker = draw.Crop(area, spare/2, -spare/2, 0, 0), ticksFor(size.X-spare, 2*lineHeight)
		}
	}
	return area
}

// drawBar puts the colour bar beside the data, with its numbers on the right in the style of an axis.
func drawBar(data draw.Canvas, fill painter, like *plot.Axis, left vg.Length, lo, hi float64) {
	const shortest = 100
	data = draw.Crop(data, 0, 0, -max(0, shortest-data.Size().Y)/2, max(0, shortest-data.Size().Y)/2)
	bar := data.Rectangle
	bar.Min.X, bar.Max.X = left, left+barWidth
	fill(bar, func(_, y float64) float64 { return y })
	label := like.Tick.Label
	label.XAlign = draw.XLeft
	for _, tick := range roundTicks(lo, hi, mostTicks) {
		y := data.Y((tick.Value - lo) / (hi - lo))
		data.StrokeLine2(like.Tick.LineStyle, bar.Max.X, y, bar.Max.X+3, y)
		data.FillText(label, vg.Point{X: bar.Max.X + 5, Y: y + 1}, tick.Label)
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
