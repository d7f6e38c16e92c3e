package report

import (
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/syntax"
)

var ink = color.Black

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func newPlot(title string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.Title.TextStyle.Font, p.Title.Padding = syntax.Brief(oneLine(title)), sans(12), 4
	p.Legend.TextStyle.Font, p.Legend.Padding = sans(9), 3
	// The page is white already, and a background would cover a map.
	p.BackgroundColor = nil
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		a.Label.TextStyle.Font, a.Tick.Label.Font = sans(11), sans(9)
		a.Tick.Marker, a.Tick.Length, a.Padding = ticksFor(mostTicks, 1), 4, 0
	}
	return p
}

func spanAxis(a *plot.Axis, of gridless.Axis) {
	a.Label.Text, a.Min, a.Max = of.Name, of.Lo, of.Hi
	if of.Log {
		a.Scale = plot.LogScale{}
		if of.Hi >= 100*of.Lo {
			a.Tick.Marker = plot.TickerFunc(decadeTicks)
		}
	}
}

// mostTicks is the most steps between the marks of an axis.
const mostTicks = 6

// ticksFor returns the marks of an axis on which each needs some room.
func ticksFor(length, room vg.Length) plot.Ticker {
	return plot.TickerFunc(func(lo, hi float64) []plot.Tick { return roundTicks(lo, hi, min(max(int(length/room), 1), mostTicks)) })
}

// roundTicks marks the multiples of a round step, with the digits that tell them apart.
func roundTicks(lo, hi float64, most int) (ticks []plot.Tick) {
	unit := math.Pow10(int(math.Floor(math.Log10((hi - lo) / float64(most)))))
	step := unit
	for _, factor := range []float64{2, 5, 10} {
		if (hi-lo)/step > float64(most) {
			step = factor * unit
		}
	}
	digits := max(5, int(math.Log10(max(-lo, hi)/unit))+1)
	first := math.Ceil(lo/step - 1e-9)
	for i := range most + 1 {
		if value := (first + float64(i)) * step; value <= hi+1e-9*step {
			ticks = append(ticks, plot.Tick{Value: min(max(value, lo), hi), Label: strconv.FormatFloat(value, 'g', digits, 64)})
		}
	}
	return ticks
}

func decadeTicks(lo, hi float64) (ticks []plot.Tick) {
	first, last := int(math.Ceil(math.Log10(lo)-1e-9)), int(math.Floor(math.Log10(hi)+1e-9))
	for power := first; power <= last; power += 1 + (last-first)/7 {
		ticks = append(ticks, plot.Tick{Value: min(max(math.Pow10(power), lo), hi), Label: strconv.FormatFloat(math.Pow10(power), 'g', 3, 64)})
	}
	return ticks
}

// drawable rules out NaN, and numbers whose differences would overflow.
func drawable(value float64) bool { return math.Abs(value) < 1e300 }

// tiniest is the least size whose fractions can still be marked.
const tiniest = 1e-290

// bounds returns the least and the greatest drawable value, or else infinities.
func bounds(values []float64) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, value := range values {
		if drawable(value) {
			lo, hi = min(lo, value), max(hi, value)
		}
	}
	return lo, hi
}

// extent returns a range that holds the drawable values, and is never too narrow to mark.
func extent(values []float64) (lo, hi float64) {
	lo, hi = bounds(values)
	switch size := max(-lo, hi); {
	case lo > hi || size < tiniest:
		return -1, 1
	case hi-lo < 1e-10*size:
		return lo - size/100, hi + size/100
	}
	return lo, hi
}
