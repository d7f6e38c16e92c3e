package plan

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// A slender elastic body bends far more than any one term of its equations suggests, since those terms nearly cancel.
// A network that starts so much too small hardly grows, so a rough solution in polynomials gives the sizes.

// Polynomials would rather not bend than miss a clamp at its singular corners, so conditions on values count for little.
const supportWeight = 1e-4

// scaleFromBending raises the sizes to those of that solution where they are far below them, and returns the raised ones.
func (s *survey) scaleFromBending(sc *Scales) map[int]float64 {
	const farBelow, mostSlip = 10, 0.02
	if !s.mayBend() {
		return nil
	}
	powers := monomials(len(s.Axes), []int{2: 7, 3: 5}[len(s.Axes)])
	matrix, sides, supports := s.collocate(powers, *sc)
	var solution, met mat.VecDense
	if solution.SolveVec(matrix, sides) != nil {
		return nil
	}
	met.MulVec(matrix, &solution)
	var slips, factors []float64
	for _, row := range supports {
		slips = append(slips, (met.AtVec(row)-sides.AtVec(row))/supportWeight)
	}
	for coefficients := range slices.Chunk(solution.RawVector().Data, len(powers)) {
		var values []float64
		for _, point := range s.points[0] {
			values = append(values, floats.Dot(s.powersAt(powers, "", point), coefficients))
		}
		factors = append(factors, rms(values, 0))
	}
	if len(slips) == 0 || !(rms(slips, 0) < mostSlip*slices.Max(factors)) { // it bends only by leaving its supports
		return nil
	}
	raised := map[int]float64{}
	for k, factor := range factors {
		if factor > farBelow {
			sc.Sizes[k] *= factor
			raised[k] = sc.Sizes[k]
		}
	}
	return raised
}

// mayBend reports whether the problem is a steady linear system on a slender body, with a condition that couples slopes as a traction does.
func (s *survey) mayBend() bool {
	const mostAxes, slender = 3, 3
	var lengths []float64
	for _, axis := range s.Axes {
		if lengths = append(lengths, halfLength(axis)); axis.Role != problem.Space || axis.Periodic {
			return false
		}
	}
	isTraction := func(e *surveyed) bool {
		return e.onlyDerivatives() && slices.ContainsFunc(e.leaves, func(leaf *expr.Node) bool { return leaf.Index != e.leaves[0].Index })
	}
	isOpaque := func(e *surveyed) bool { return e.isNonlinear() || e.residual.IsNonlocal() }
	return len(lengths) <= mostAxes && slices.Max(lengths) > slender*slices.Min(lengths) && !s.HasMaterials() && !s.Incomplete &&
		len(s.Unknowns) == len(lengths) && s.fields() == len(lengths) &&
		slices.ContainsFunc(s.conditions(), isTraction) && !slices.ContainsFunc(s.equations, isOpaque)
}

// collocate returns the least-squares system for each unknown's coefficients, in units of its size, and the rows that hold values.
func (s *survey) collocate(powers [][]int, sc Scales) (*mat.Dense, *mat.VecDense, []int) {
	const mostPoints, ridge = 96, 1e-10
	var supports []int
	columns := len(s.Unknowns) * len(powers)
	var rows, sides []float64
	for _, e := range s.equations {
		points, weight := s.pointsOf(e), 1/s.residualSize(e, sc)
		isSupport := e.term > 0 && !e.onlyDerivatives()
		if isSupport {
			weight *= supportWeight
		}
		points = points[:min(len(points), mostPoints)]
		values := s.values(append([]*expr.Node{e.residual}, e.partials...), points, sc.atOffsets)
		if slices.ContainsFunc(values, func(finite []float64) bool { return len(finite) < len(points) }) {
			continue
		}
		for p, point := range points {
			if isSupport {
				supports = append(supports, len(sides))
			}
			row := make([]float64, columns)
			for i, leaf := range e.leaves {
				floats.AddScaled(row[leaf.Index*len(powers):][:len(powers)], weight*values[i+1][p]*sc.Sizes[leaf.Index], s.powersAt(powers, leaf.Order, point))
			}
			rows, sides = append(rows, row...), append(sides, -weight*values[0][p])
		}
	}
	for column := range columns {
		rows, sides = append(rows, make([]float64, columns)...), append(sides, 0)
		rows[len(rows)-columns+column] = ridge
	}
	return mat.NewDense(len(sides), columns, rows), mat.NewVecDense(len(sides), sides), supports
}

// monomials lists the powers of the axes up to a total degree.
func monomials(axes, degree int) (powers [][]int) {
	if axes == 0 {
		return [][]int{nil}
	}
	for power := range degree + 1 {
		for _, others := range monomials(axes-1, degree-power) {
			powers = append(powers, append(others, power))
		}
	}
	return powers
}

// powersAt returns a derivative of each monomial in the centered axes.
func (s *survey) powersAt(powers [][]int, order expr.Order, point []float64) []float64 {
	values := slices.Repeat([]float64{1}, len(powers))
	for a, axis := range s.Axes {
		half, count := halfLength(axis), order.Count(a)
		for i, power := range powers {
			for taken := range count {
				values[i] *= float64(power[a]-taken) / half
			}
			values[i] *= math.Pow((point[a]-axis.Lo)/half-1, float64(max(0, power[a]-count)))
		}
	}
	return values
}
