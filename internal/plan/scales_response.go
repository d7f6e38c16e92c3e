package plan

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// mostCoupledUnknowns bounds the systems whose response is worked out, at a cost of its cube.
const mostCoupledUnknowns = 64

// scaleFromResponse raises each unknown of a system that evolves in time to the
// size at which the others drive it, whatever its own data are: a jump in
// pressure alone moves the density too.
//
// The equations, linearized at the offsets, become a matrix for one wave in
// space and one Laplace variable s in time. The largest response to the data and
// the forcing, over all s, is about the largest over time.
func (s *survey) scaleFromResponse(sc *Scales) {
	t, n := timeAxis(s.Axes), s.fields()
	if t < 0 || n < 2 || n > mostCoupledUnknowns || len(s.interior()) != n || slices.ContainsFunc(s.interior(), func(e *surveyed) bool { return s.isFitted(e.leaves[0]) }) {
		return
	}
	// An unknown without a derivative in time, such as a pressure, answers a sudden start without bound.
	coefficients, orders := make([][]float64, n), s.ordersAlong(t)
	steady, varying := make([]float64, n), make([]float64, n)
	for i, e := range s.interior() {
		forcing := s.valuesOf(e.residual, s.points[0], sc.atOffsets)
		steady[i] = stat.Mean(forcing, nil)
		varying[i] = rms(forcing, steady[i])
		for _, values := range s.values(e.partials, s.points[0], sc.atOffsets) {
			coefficients[i] = append(coefficients[i], stat.Mean(values, nil))
		}
	}
	const rates, ratio, jumpWaves = 24, 2, 30
	waves := 1.0
	for _, e := range s.conditions() {
		if !s.isSmooth(e.residual, e.term) {
			waves = jumpWaves
		}
	}
	given := slices.Clone(sc.Sizes)
	for power := range rates {
		// Half-way between the axes, s is far from the poles of both growth and oscillation.
		variable := cmplx.Rect(math.Pow(ratio, float64(power))/halfLength(s.Axes[t]), math.Pi/4)
		// The causes are each unknown's data, each equation's varying forcing, and the steady forcing of all, whose parts may cancel.
		symbol, causes := newComplexMatrix(n, n), newComplexMatrix(n, 2*n+1)
		for i, e := range s.interior() {
			for l, leaf := range e.leaves {
				z := complex(coefficients[i][l], 0)
				for _, axis := range leaf.Order.Axes() {
					if axis == t {
						z *= variable
					} else {
						z *= complex(0, waves*sc.Waves[axis])
					}
				}
				symbol.add(i, leaf.Index, z)
				if leaf.Order.Count(t) > 0 {
					causes.add(i, leaf.Index, z*complex(given[leaf.Index], 0))
				}
			}
			causes.add(i, n+i, complex(varying[i], 0))
			causes.add(i, 2*n, complex(steady[i], 0))
		}
		response, ok := symbol.solve(causes)
		if !ok {
			continue
		}
		for k := range n {
			for cause := range 2*n + 1 {
				if size := cmplx.Abs(response.at(k, cause)); orders[k] > 0 && size > 2*given[k] && !isRounding(size, sc.Offsets[k]) {
					sc.Sizes[k] = max(sc.Sizes[k], size)
				}
			}
		}
	}
}
