package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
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
// A complex field gets one of its own beside those of its parts. Floating unknowns, which
// are fixed only up to a constant, are compared with their means taken off both sides.
func (m *Model) Score(references []problem.Reference, floating map[int][]int) (map[string]Score, error) {
	scores, compared := map[string]Score{}, map[string][2][]float64{}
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
		if drift, ok := floating[unknown]; ok {
			Drift(drift).Remove(expr.NewGraph(), m.Names.Axes, points, found)
			Drift(drift).Remove(expr.NewGraph(), m.Names.Axes, points, known)
		}
		m.alignModes(unknown, points, found, known)
		scores[name], compared[name] = Compare(found, known), [2][]float64{found, known}
	}
	for name, re := range compared {
		field, other := problem.ComplexField(name)
		if _, partner := problem.PartNames(field); other > 0 && len(compared[partner][0]) == len(re[0]) {
			scores[field] = compareParts(re, compared[partner])
		}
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
func Compare(found, known []float64) Score { return compareParts([2][]float64{found, known}) }

// compareParts scores a field by the found and the known values of each of its parts.
func compareParts(parts ...[2][]float64) Score {
	defined := func(value float64) *float64 {
		if !num.Finite(value) {
			return nil
		}
		return &value
	}
	var size, variation float64
	gaps := make([]float64, len(parts[0][0]))
	for _, part := range parts {
		found, known := part[0], part[1]
		if floats.HasNaN(found) {
			return Score{}
		}
		for i := range gaps {
			gaps[i] = math.Hypot(gaps[i], found[i]-known[i])
		}
		// Shifting by one of the values first leaves exactly nothing of a constant.
		varying := slices.Clone(known)
		floats.AddConst(-known[0], varying)
		floats.AddConst(-floats.Sum(varying)/float64(len(known)), varying)
		size, variation = math.Hypot(size, floats.Norm(known, 2)), math.Hypot(variation, floats.Norm(varying, 2))
	}
	distance := floats.Norm(gaps, 2)
	return Score{
		RelativeL2:          defined(distance / size),
		RelativeToVariation: defined(distance / variation),
		MSE:                 defined(distance * distance / float64(len(gaps))),
		Max:                 defined(floats.Max(gaps)),
	}
}

// Tabulate returns the points and values of a reference. A formula gets
// at most so many fixed, well-spread points, without those outside the domain or where it is not finite.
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
		if value := tape.At(point, nil)[0]; num.Finite(value) && problem.InShape(axes, point) {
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

// alignModes turns each mode of an eigenproblem's field to the sign of its reference, since either sign is right.
func (m *Model) alignModes(unknown int, points, found, known []float64) {
	if unknown >= len(m.Names.Unknowns) || !slices.ContainsFunc(m.Names.Fit, func(f problem.Fitted) bool { return f.Eigenvalue }) {
		return
	}
	modeOf := func(i int) float64 { return points[(i+1)*len(m.Names.Axes)-1] }
	agreement := map[float64]float64{}
	for i := range found {
		agreement[modeOf(i)] += found[i] * known[i]
	}
	for i := range found {
		if agreement[modeOf(i)] < 0 {
			found[i] = -found[i]
		}
	}
}
