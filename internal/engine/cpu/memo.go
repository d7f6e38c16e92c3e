package cpu

import (
	"github.com/gridless-pde/gridless/internal/compile"
)

// On a grid, an integral that varies along few axes, as one over space does with time, meets the same coordinates again and again.

const memoAxes, memoSize = 2, 4096

// memoKey names one of an integral's sums at the coordinates that it reads.
type memoKey struct {
	sum compile.Tensor
	at  [memoAxes]float64
}

// eachMemoKey visits each sum at each lane until visit returns false, and reports whether it got through.
func (r *routine[T]) eachMemoKey(t *tile[T], s *compile.Integral, visit func(key memoKey, value *float64) bool) bool {
	if t.memo == nil || len(s.Coordinates) > memoAxes {
		return false
	}
	for lane := range r.lanes {
		var key memoKey
		for i, feed := range s.Coordinates {
			key.at[i] = t.wide[r.offsets[feed.Tensor]+lane]
		}
		for _, key.sum = range s.To {
			if !visit(key, &t.wide[r.offsets[key.sum]+lane]) {
				return false
			}
		}
	}
	return true
}

// recollect fills in an integral's sums if all of them are known.
func (r *routine[T]) recollect(t *tile[T], s *compile.Integral) bool {
	return r.eachMemoKey(t, s, func(key memoKey, value *float64) (known bool) {
		*value, known = t.memo[key]
		return known
	})
}

func (r *routine[T]) memorize(t *tile[T], s *compile.Integral) {
	r.eachMemoKey(t, s, func(key memoKey, value *float64) bool {
		if len(t.memo) == memoSize {
			clear(t.memo)
		}
		t.memo[key] = *value
		return true
	})
}
