package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
)

func halfLength(axis problem.Axis) float64 { return (axis.Hi - axis.Lo) / 2 }

func isPinned(place problem.Place, axis int) bool {
	return slices.ContainsFunc(place.Bounds, func(b problem.Bound) bool { return b.Axis == axis && b.Lo == b.Hi })
}

func isBounded(u problem.Unknown) bool { return num.Finite(u.Min) || num.Finite(u.Max) }

// typicalSize is the mean magnitude without the largest few values, which a singular coefficient such as 1/r would rule.
func typicalSize(values []float64) float64 {
	for i, value := range values {
		values[i] = math.Abs(value)
	}
	slices.Sort(values)
	kept := values[:len(values)-len(values)/20]
	if len(kept) > 0 && kept[len(kept)-1] == 0 {
		kept = values
	}
	sum := 0.0
	for _, value := range kept {
		sum += value
	}
	return sum / float64(max(1, len(kept)))
}

// rms returns the root mean square of the values' distances from a number.
func rms(values []float64, about float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += (value - about) * (value - about)
	}
	return math.Sqrt(sum / float64(max(1, len(values))))
}

// isRounding reports whether a variation is too small to tell from the rounding of a value.
func isRounding(variation, value float64) bool { return variation <= 1e-14*math.Abs(value) }

// all reports whether a test holds for every member.
func all[T any](members []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(members, func(m T) bool { return !holds(m) })
}
