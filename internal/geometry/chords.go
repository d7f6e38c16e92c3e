package geometry

import "slices"

// probeMargin keeps the outermost probes of a line off the boundary.
const probeMargin = 1e-8

// line runs through a position along an axis, and is probed for changes in a count. A place on it is a share of its length.
type line struct {
	at         Vec
	axis       int
	lo, length float64
	probes     int
	count      func(Vec) int
	// isEven, unless nil, reports whether the count is surely the same throughout a box.
	isEven func(center, half Vec) bool
}

func (s *slicer) lineThrough(at Vec, axis, probes int, count func(Vec) int) line {
	return line{at: at, axis: axis, lo: s.within.Lo[axis], length: s.within.Hi[axis] - s.within.Lo[axis], probes: probes, count: count}
}

func (l *line) position(place float64) Vec {
	l.at[l.axis] = l.lo + place*l.length
	return l.at
}

func (l *line) countAt(place float64) int { return l.count(l.position(place)) }

// probe returns the place of one, from 0 to probes + 1.
func (l *line) probe(i int) float64 {
	return min(max((float64(i-1)+0.47)/float64(l.probes), probeMargin), 1-probeMargin)
}

// eachChange visits the neighbouring probes between which the count changes. It takes the count at the first probe, and returns that at the last.
func (l *line) eachChange(first, last, was int, visit func(from, to float64, was int)) int {
	const shortestSkip = 4
	from, to := l.probe(first), l.probe(last)
	if last == first+1 {
		is := l.countAt(to)
		if is != was {
			visit(from, to, was)
		}
		return is
	}
	var half Vec
	half[l.axis] = (to - from) / 2 * l.length
	if l.isEven != nil && last-first >= shortestSkip && l.isEven(l.position((from+to)/2), half) {
		return was
	}
	middle := (first + last) / 2
	return l.eachChange(middle, last, l.eachChange(first, middle, was, visit), visit)
}

// changes returns the coordinates at which the count changes.
func (l *line) changes() (found []float64) {
	l.eachChange(0, l.probes+1, l.countAt(probeMargin), func(from, to float64, was int) {
		found = append(found, l.lo+l.length*bisect(from, to, func(place float64) bool { return l.countAt(place) == was }))
	})
	return found
}

// chordLine returns the line along the last axis, with a count of 1 in the body.
func (s *slicer) chordLine(at Vec) line {
	root := s.body.root
	l := s.lineThrough(at, s.axes[len(s.axes)-1], s.probes, func(p Vec) int {
		if root.holds(p) {
			return 1
		}
		return 0
	})
	l.isEven = func(center, half Vec) bool {
		return root.locate(new(around(center, half)), func(leaf *node) side { return leaf.solid.locate(center, half) }) != astride
	}
	return l
}

// chords returns the stretches of the chordLine through a position that lie in the body.
func (s *slicer) chords(at Vec) (chords [][2]float64) {
	l := s.chordLine(at)
	ends := append(l.changes(), s.within.Hi[l.axis])
	if l.countAt(probeMargin) == 1 {
		ends = slices.Insert(ends, 0, l.lo)
	}
	for ; len(ends) > 1; ends = ends[2:] {
		chords = append(chords, [2]float64(ends))
	}
	return chords
}

// countChords needs no search for their ends.
func (s *slicer) countChords(at Vec) int {
	l := s.chordLine(at)
	count := l.countAt(probeMargin)
	l.eachChange(0, l.probes+1, count, func(_, _ float64, was int) { count += 1 - was })
	return count
}
