package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Score is the error of one unknown over all of its references. A figure that is not defined is nil.
type Score struct {
	// RelativeL2 is the norm of the error over the norm of the reference.
	RelativeL2 *float64 `json:"relative_l2"`
	// RelativeToVariation divides by the norm of the reference minus its mean, as the error estimate does.
	RelativeToVariation *float64 `json:"relative_to_variation"`
	MSE                 *float64 `json:"mse"`
	Max                 *float64 `json:"max"`
}

// Score compares the model with known answers, and returns a score for each unknown that has some.
func (m *Model) Score(references []problem.Reference) (map[string]Score, error) {
	scores := map[string]Score{}
	for unknown, name := range m.Names.Solved() {
		points, known := Known(m.Names.Axes, references, unknown)
		if len(known) == 0 {
			continue
		}
		f, err := m.Compile(expr.NewGraph().Field(unknown, ""))
		if err != nil {
			return nil, err
		}
		found := make([]float64, len(known))
		f.Eval(found, points)
		scores[name] = Compare(found, known)
	}
	return scores, nil
}

// Known returns the points at which an unknown is scored, and its values there.
func Known(axes []problem.Axis, references []problem.Reference, unknown int) (points, known []float64) {
	const formulaPoints = 20_001
	for _, r := range references {
		if r.Unknown == unknown {
			at, values := Tabulate(axes, r, formulaPoints)
			points, known = append(points, at...), append(known, values...)
		}
	}
	return points, known
}

// Compare scores values against known ones.
func Compare(found, known []float64) Score {
	defined := func(value float64) *float64 {
		if !finite(value) {
			return nil
		}
		return &value
	}
	if floats.HasNaN(found) {
		return Score{}
	}
	count, distance := float64(len(known)), floats.Distance(found, known, 2)
	// Shifting by one of the values first leaves exactly nothing of a constant.
	varying := slices.Clone(known)
	floats.AddConst(-known[0], varying)
	floats.AddConst(-floats.Sum(varying)/count, varying)
	return Score{
		RelativeL2:          defined(distance / floats.Norm(known, 2)),
		RelativeToVariation: defined(distance / floats.Norm(varying, 2)),
		MSE:                 defined(distance * distance / count),
		Max:                 defined(floats.Distance(found, known, math.Inf(1))),
	}
}

// Tabulate returns the points and values of a reference. A formula gets
// at most so many fixed, well-spread points, without those where it is not finite.
func Tabulate(axes []problem.Axis, r problem.Reference, most int) (points, values []float64) {
	if r.Formula == nil {
		return r.Points, r.Values
	}
	point, free := make([]float64, len(axes)), make([]int, 0, len(axes))
	pinned := map[int]bool{}
	for _, pin := range r.At {
		point[pin.Axis], pinned[pin.Axis] = pin.Lo, true
	}
	for axis := range axes {
		if !pinned[axis] {
			free = append(free, axis)
		}
	}
	const mostNumbers = 2_000_000
	count := min(most, mostNumbers/len(axes))
	if len(free) == 0 {
		count = 1
	}
	tape, strides := expr.NewTape(r.Formula), primeRoots(len(free))
	for i := range count {
		// An even grid along the first axis, and a Kronecker sequence along the others.
		for k, axis := range free {
			if k == 0 {
				point[axis] = Coordinate(axes[axis], float64(i), float64(count-1))
			} else {
				_, share := math.Modf(0.5 + float64(i)*strides[k-1])
				point[axis] = Coordinate(axes[axis], share, 1)
			}
		}
		if value := tape.At(point, nil)[0]; finite(value) {
			points, values = append(points, point...), append(values, value)
		}
	}
	return points, values
}

// primeRoots returns the square roots of the first primes, which no rational combination relates.
func primeRoots(count int) []float64 {
	var roots []float64
	for n := 2; len(roots) < count; n++ {
		divisor := 2
		for divisor*divisor <= n && n%divisor != 0 {
			divisor++
		}
		if divisor*divisor > n {
			roots = append(roots, math.Sqrt(float64(n)))
		}
	}
	return roots
}
