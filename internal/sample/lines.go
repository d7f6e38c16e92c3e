package sample

import (
	"cmp"
	"slices"

	"github.com/gridless-pde/gridless/internal/num"
)

// Lines draws points on lines across the unit cube, which it halves wherever some fields bend. No boxes can
// follow a thin slanted front, but a line finds each one that it crosses by the difference between its sides.
type Lines struct {
	// bases holds a point of each line.
	bases            []float64
	lines            []line
	open, next, done []span
	probes           []float64
}

// line runs along one coordinate, and stands for some of the cube's cross section.
type line struct {
	along  int
	weight float64
}

// span is a stretch of a line.
type span struct {
	line   int
	lo, hi float64
}

// longestSpan keeps a line from stepping over a broad feature.
const longestSpan = 1.0 / 16

// mostHalvings bounds the memory, for each line, where a field bends everywhere. A front takes some tens.
const mostHalvings = 1024

// Draw fills the cloud with a point in each span of count lines, which run along the given coordinates and lie where the cells'
// shares do. Bends gets the start, middle and end of some spans, and returns whether each must be halved.
func (l *Lines) Draw(cloud *Cloud, cells *Cells, dimension, count int, along []int, key Key, bends func(probes []float64) []bool) {
	l.lay(cells, dimension, count, along, key)
	mostSpans := len(l.open) + mostHalvings*count
	for l.done = l.done[:0]; len(l.open) > 0; l.open, l.next = l.next, l.open {
		l.probes, l.next = l.probes[:0], l.next[:0]
		for _, s := range l.open {
			for _, share := range [...]float64{0, 0.5, 1} {
				l.probes = l.appendPoint(l.probes, s, share, dimension)
			}
		}
		hasRoom := len(l.done)+len(l.open) < mostSpans
		for i, bent := range bends(l.probes) {
			if s := l.open[i]; s.hi-s.lo > longestSpan || bent && hasRoom && s.hi-s.lo > focusSide {
				middle := (s.lo + s.hi) / 2
				l.next = append(l.next, span{s.line, s.lo, middle}, span{s.line, middle, s.hi})
			} else {
				l.done = append(l.done, s)
			}
		}
	}
	slices.SortFunc(l.done, func(a, b span) int { return cmp.Or(a.line-b.line, cmp.Compare(a.lo, b.lo)) })
	cloud.Dimension, cloud.Units, cloud.Volumes = dimension, cloud.Units[:0], cloud.Volumes[:0]
	shares := key.Child(-1)
	for i, s := range l.done {
		cloud.Units = l.appendPoint(cloud.Units, s, shares.Uniform(i), dimension)
		cloud.Volumes = append(cloud.Volumes, l.lines[s.line].weight*(s.hi-s.lo))
	}
}

func (l *Lines) appendPoint(points []float64, s span, share float64, dimension int) []float64 {
	points = append(points, l.bases[s.line*dimension:][:dimension]...)
	points[len(points)-dimension+l.lines[s.line].along] = s.lo + share*(s.hi-s.lo)
	return points
}

// lay places the lines, and opens a span for each box that one crosses.
func (l *Lines) lay(cells *Cells, dimension, count int, along []int, key Key) {
	l.bases = num.Resized(l.bases, count*dimension)
	key.Sobol(l.bases, dimension)
	l.lines, l.open = l.lines[:0], l.open[:0]
	box, passed, offset := -1, 0.0, key.Child(-2).Uniform(0)
	for i := range count {
		base, direction := l.bases[i*dimension:][:dimension], along[i%len(along)]
		if len(cells.Shares) == 0 {
			l.lines, l.open = append(l.lines, line{direction, 1 / float64(count)}), append(l.open, span{i, 0, 1})
			continue
		}
		for ; passed <= (float64(i)+offset)/float64(count) && box+1 < len(cells.Shares); box++ {
			passed += cells.Shares[box+1]
		}
		for d, own := 0, cells.Boxes[2*dimension*box:]; d < dimension; d++ {
			base[d] = own[d] + own[dimension+d]*base[d]
		}
		density, first := 0.0, len(l.open)
		for b, share := range cells.Shares {
			other := cells.Boxes[2*dimension*b:]
			if section := crossSection(other, base, direction); section > 0 {
				density += share / section
				l.open = append(l.open, span{i, other[direction], other[direction] + other[dimension+direction]})
			}
		}
		l.open = l.open[:first+join(l.open[first:])]
		l.lines = append(l.lines, line{direction, 1 / (float64(count) * density)})
	}
}

// mostCrossed bounds the spans that a line starts with. Each gives a point, and points refine the boxes, so the two would multiply each other.
const mostCrossed = 128

// join makes one span of every few neighbours on a line that has too many, and returns how many are left.
func join(spans []span) (count int) {
	if len(spans) <= mostCrossed {
		return len(spans)
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	for run := range slices.Chunk(spans, num.CeilDiv(len(spans), mostCrossed)) {
		spans[count] = span{run[0].line, run[0].lo, run[len(run)-1].hi}
		count++
	}
	return count
}

// crossSection returns that of a box if the line through a point crosses it, and else 0.
func crossSection(box, point []float64, direction int) float64 {
	section := 1.0
	for d, x := range point {
		if d == direction {
			continue
		}
		corner, side := box[d], box[len(point)+d]
		if x < corner || x >= corner+side {
			return 0
		}
		section *= side
	}
	return section
}
