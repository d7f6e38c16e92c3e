package eigen

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
)

// spectrum is the lower end of a pencil's, roughly.
type spectrum struct {
	*collocation
	// pairs rise from the lowest, and shift lies below them by about their spacing.
	pairs []pair
	shift float64
	// ends divide the pairs that are needed into blocks: each is the index after a block's last.
	ends []int
	// gapless is set if no mode that the basis fails to resolve lies among them, and settled once a smaller basis has agreed.
	gapless, settled bool
}

// spare is how many modes beyond the wanted ones may be needed to end a block.
const spare = 7

// degrees lists those to try, by the number of axes.
var degrees = [][]int{1: {48, 96, 192, 384, 768}, 2: {16, 22, 30, 42}, 3: {8, 10, 12, 16}}

var (
	errNoLowest = errors.New("the eigenvalues have no lowest one")
	errTooFew   = errors.New("too few eigenvalues were found")
	errComplex  = errors.New("the lowest eigenvalues are complex")
)

// survey finds the lowest eigenvalues on ever larger bases, until two agree and no well is too narrow for them.
func (pc *pencil) survey(wanted int) (s *spectrum, err error) {
	const dearColumns, mostColumns = 400, 1400
	var shift float64
	levels := degrees[len(pc.axes)]
	finest := pc.collocate(levels[len(levels)-1])
	for level, degree := range levels {
		c, coarser, failure := pc.collocate(degree), s, err
		if level == 0 {
			pc.sign = c.orientation()
			shift = c.firstShift()
		} else if level > 1 && c.columns() > mostColumns {
			break
		}
		if s, err = c.lowest(shift, wanted); errors.Is(err, errNoLowest) && errors.Is(failure, errNoLowest) && c.columns() > dearColumns {
			break
		} else if err != nil {
			continue
		}
		resolved := c.resolves(s.value(s.needed()-1), finest)
		if shift, s.settled = s.shift, resolved && s.agreesWith(coarser); s.settled {
			break
		} else if !resolved { // the next basis may find modes far below these
			shift = finest.firstShift()
		}
	}
	if err == nil && slices.ContainsFunc(s.pairs[:s.needed()], s.leavesRealAxis) {
		err = errComplex
	}
	return s, err
}

func (s *spectrum) leavesRealAxis(p pair) bool {
	const noise = 0.01
	return math.Abs(imag(p.value)) > noise*(real(p.value)-s.shift)
}

// lowest moves the shift until it lies just below the lowest eigenvalue. Where the basis fits the modes only
// roughly, as across a jump in a coefficient, one near the shift does not show, so the shift keeps its distance.
func (c *collocation) lowest(shift float64, wanted int) (*spectrum, error) {
	const mostMoves, mostMisfit, buffer = 9, 0.5, 12
	const rough, clearance, nearEnough = 0.02, 4, 0.9
	for move := range mostMoves {
		all := c.nearest(shift, wanted+spare+buffer)
		s := &spectrum{collocation: c, pairs: slices.DeleteFunc(slices.Clone(all), func(p pair) bool { return !(p.misfit < mostMisfit) })}
		if s.dropFarBelow(shift, wanted+spare); len(s.pairs) < wanted {
			return nil, errTooFew
		}
		s.pairs = s.pairs[:min(len(s.pairs), wanted+spare+1)]
		blur := clearance * s.pairs[0].misfit * math.Abs(s.value(0)-shift)
		if move == 0 && s.pairs[0].misfit > rough {
			shift = min(shift, s.value(0)) - blur
			continue
		}
		spacing := max(s.spacing(shift), blur)
		if s.shift = s.value(0) - spacing; math.Abs(s.shift-shift) > nearEnough*spacing {
			shift = s.shift
			continue
		}
		s.divide(wanted)
		_, top := s.bounds(len(s.ends) - 1)
		s.gapless = !slices.ContainsFunc(all, func(p pair) bool { return p.misfit >= mostMisfit && shift < real(p.value) && real(p.value) < top })
		return s, nil
	}
	return nil, errNoLowest
}

// dropFarBelow removes the pairs that lie much farther below the shift than some others above it, unless they are
// nearly exact. Rounding, and the gaps between points, give the highest polynomials such values.
func (s *spectrum) dropFarBelow(shift float64, others int) {
	const farther, exact = 100, 1e-4
	if above := slices.IndexFunc(s.pairs, func(p pair) bool { return real(p.value) > shift }); above > 0 {
		reach := farther * (s.value(min(above+others, len(s.pairs)-1)) - shift)
		s.pairs = slices.DeleteFunc(s.pairs, func(p pair) bool { return real(p.value) < shift-reach && p.misfit > exact })
	}
}

func (s *spectrum) value(k int) float64 { return real(s.pairs[k].value) }

// spacing returns the distance from the lowest eigenvalue to the next that clearly differs, or failing that, to the shift.
func (s *spectrum) spacing(shift float64) float64 {
	const clear = 0.01
	spread := s.value(len(s.pairs)-1) - s.value(0)
	for k := range s.pairs {
		if gap := s.value(k) - s.value(0); gap > clear*spread {
			return gap
		}
	}
	return math.Abs(s.value(0) - shift)
}

// gapBefore returns how far an eigenvalue lies above the one before it, relative to its height.
func (s *spectrum) gapBefore(k int) float64 {
	if k == len(s.pairs) {
		return 0
	}
	return (s.value(k) - s.value(k-1)) / (s.value(k) - s.shift)
}

// divide ends a block at each wide gap, until the blocks hold the wanted modes. If none follows them soon, the widest will do.
func (s *spectrum) divide(wanted int) {
	const wide = 0.015
	last := wanted
	for k := wanted; k < len(s.pairs) && s.gapBefore(last) < wide; k++ {
		if s.gapBefore(k) > s.gapBefore(last) {
			last = k
		}
	}
	for k := 1; k < wanted; k++ {
		if s.gapBefore(k) >= wide {
			s.ends = append(s.ends, k)
		}
	}
	s.ends = append(s.ends, last)
}

func (s *spectrum) needed() int { return s.ends[len(s.ends)-1] }

// span returns the modes of a block.
func (s *spectrum) span(block int) (first, end int) {
	if block > 0 {
		first = s.ends[block-1]
	}
	return first, s.ends[block]
}

// bounds returns the values that lie halfway from a block to its neighbours.
func (s *spectrum) bounds(block int) (lo, hi float64) {
	first, end := s.span(block)
	if lo, hi = s.shift, 2*s.value(end-1)-s.shift; first > 0 {
		lo = (s.value(first-1) + s.value(first)) / 2
	}
	if end < len(s.pairs) {
		hi = (s.value(end-1) + s.value(end)) / 2
	}
	return lo, hi
}

// agreesWith reports whether a smaller basis has put each eigenvalue, and the next, well within the same block.
func (s *spectrum) agreesWith(coarser *spectrum) bool {
	const share = 0.2
	if coarser == nil || !s.gapless || len(coarser.pairs) < min(s.needed()+1, len(s.pairs)) {
		return false
	}
	for block := range s.ends {
		first, end := s.span(block)
		lo, hi := s.bounds(block)
		for k := first; k <= end && k < len(s.pairs); k++ {
			if math.Abs(s.value(k)-coarser.value(k)) > share*max(min(s.value(first)-lo, hi-s.value(end-1)), s.value(k)-hi) {
				return false
			}
		}
	}
	return true
}

// sampled returns a derivative of each field of a mode in turn, at some points.
func (s *spectrum) sampled(mode int, order expr.Order, points [][]float64) []float64 {
	values, row := make([]float64, s.fields*len(points)), make([]float64, s.basis.size())
	for i, point := range points {
		clear(row)
		s.basis.moveTo(point)
		s.basis.addTo(row, 1, s.g.Field(0, order))
		for field := range s.fields {
			values[field*len(points)+i] = floats.Dot(row, s.pairs[mode].vector[field*len(row):][:len(row)])
		}
	}
	return values
}
