package problem

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/num"
)

var infinity = regexp.MustCompile(`^[-+−]?(\.?(?i:inf|infinity)|∞)$`)

func isInfinity(it *document.Item) bool {
	return it.Is(document.Scalar) && infinity.MatchString(it.Text)
}

// readUnbounded reads an axis that has an infinite end, and reports whether it is one.
func (r *reader) readUnbounded(a axisEntry) bool {
	it := a.Get("range")
	ends := it.Members()
	open := slices.IndexFunc(ends, isInfinity)
	if open < 0 {
		if a.Get("around") != nil {
			r.Fail(a.Given["around"].Key.At, "around belongs to an unbounded axis", "remove it, or write an end of the range as inf")
		}
		return false
	}
	for _, part := range a.symbol.Value.Parts {
		r.Axes[part.Index].Lo, r.Axes[part.Index].Hi = 1, 2 // harmless after a mistake
	}
	switch {
	case a.role != Space:
		r.Fail(ends[open].At, "only an axis of space can be unbounded", "end the range at the last value of interest")
	case len(ends) != 2:
		r.Fail(it.At, "a range is two numbers", "write [low, high], with a point in decimals")
	case r.Flag(a.Get("periodic")):
		r.Fail(a.Given["periodic"].Key.At, "an unbounded axis cannot be periodic", "remove periodic, or give the range of one period")
	case a.Get("around") == nil:
		r.Fail(ends[open].At, "an unbounded axis needs the point around which to solve",
			fmt.Sprintf("write %s: {range: [%s, %s], around: 1}", a.Key.Text, ends[0].Text, ends[1].Text))
	default:
		r.readAround(a, r.readEnd(ends[0]), r.readEnd(ends[1]))
	}
	return true
}

// readEnd returns an end of a range, or NaN after a mistake.
func (r *reader) readEnd(it *document.Item) float64 {
	switch {
	case !isInfinity(it):
		if end, ok := r.number(it, "an end of a range"); ok {
			return end
		}
		return math.NaN()
	case strings.HasPrefix(it.Text, "-") || strings.HasPrefix(it.Text, "−"):
		return math.Inf(-1)
	}
	return math.Inf(1)
}

// readAround gives the open ends a first place near around, which serves the checks until a plan finds the true reach.
func (r *reader) readAround(a axisEntry, lo, hi float64) {
	it, parts := a.Get("around"), a.symbol.Value.Parts
	points := r.literal(r.Parse(it), "around")
	switch {
	case points.Failed() || math.IsNaN(lo) || math.IsNaN(hi):
		return
	case lo >= hi:
		r.Fail(a.Get("range").At, "the ends of the range are equal or reversed", "write it like [-inf, inf] or [0, inf]")
		return
	case !points.IsScalar() && !slices.Equal(points.Shape, a.symbol.Value.Shape):
		r.Fail(it.At, fmt.Sprintf("around is %s, but the axis %s is %s", points.Describe(), a.Key.Text, a.symbol.Value.Describe()),
			"give one number, or one for each component")
		return
	}
	for i, part := range parts {
		around := points.Parts[i%len(points.Parts)].Value
		if around < lo || around > hi || !num.Finite(2*around) {
			r.Fail(it.At, "around is "+format(around)+", which is outside the range", "name the point at which the solution is wanted")
			return
		}
		axis, half := &r.Axes[part.Index], cmp.Or(math.Abs(around)/2, 1)
		axis.Lo, axis.Hi, axis.Around = lo, hi, around
		axis.OpenBelow = !num.Finite(lo)
		if axis.OpenBelow {
			axis.Lo = around - half
		}
		axis.OpenAbove = !num.Finite(hi)
		if axis.OpenAbove {
			axis.Hi = around + half
		}
	}
}
