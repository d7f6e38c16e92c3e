package plan

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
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
	t, n := problem.TimeAxis(s.Axes), s.fields()
	if t < 0 || n < 2 || n > mostCoupledUnknowns || len(s.interior()) != n ||
		slices.ContainsFunc(s.interior(), func(e *surveyed) bool { return s.isFitted(e.leaves[0]) }) {
		return
	}
	equations, orders := s.linearized(*sc), s.ordersAlong(t)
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
		response, ok := responseAt(equations, given, t, func(axis int) complex128 {
			if axis == t {
				return variable
			}
			return complex(0, waves*sc.Waves[axis])
		})
		if !ok {
			continue
		}
		// An unknown without a derivative in time, such as a pressure, answers a sudden start without bound.
		for k := range n {
			for cause := range response.columns {
				if size := cmplx.Abs(response.at(k, cause)); orders[k] > 0 && size > 2*given[k] && !isRounding(size, sc.Offsets[k]) {
					sc.Sizes[k] = max(sc.Sizes[k], size)
				}
			}
		}
	}
}

// linearized is an equation at the unknowns' offsets: the mean coefficient of each leaf, and the mean and the deviation of its forcing.
type linearized struct {
	leaves          []*expr.Node
	coefficients    []float64
	steady, varying float64
}

func (s *survey) linearized(sc Scales) (equations []linearized) {
	for _, e := range s.interior() {
		forcing := s.valuesOf(e.residual, s.points[0], sc.atOffsets)
		l := linearized{leaves: e.leaves, steady: stat.Mean(forcing, nil)}
		l.varying = rms(forcing, l.steady)
		for _, values := range s.values(e.partials, s.points[0], sc.atOffsets) {
			l.coefficients = append(l.coefficients, stat.Mean(values, nil))
		}
		equations = append(equations, l)
	}
	return equations
}

// responseAt returns that of each unknown to each cause, where a derivative along an axis multiplies by its rate. The causes are
// each unknown's data, of the given size; each equation's varying forcing; and the steady forcing of all, whose parts may cancel.
func responseAt(equations []linearized, given []float64, time int, rate func(axis int) complex128) (response complexMatrix, ok bool) {
	n := len(equations)
	symbol, causes := newComplexMatrix(n, n), newComplexMatrix(n, 2*n+1)
	for i, e := range equations {
		for l, leaf := range e.leaves {
			z := complex(e.coefficients[l], 0)
			for _, axis := range leaf.Order.Axes() {
				z *= rate(axis)
			}
			symbol.add(i, leaf.Index, z)
			if leaf.Order.Count(time) > 0 {
				causes.add(i, leaf.Index, z*complex(given[leaf.Index], 0))
			}
		}
		causes.add(i, n+i, complex(e.varying, 0))
		causes.add(i, 2*n, complex(e.steady, 0))
	}
	return symbol.solve(causes)
}
