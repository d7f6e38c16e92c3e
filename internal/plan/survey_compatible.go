package plan

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// div(A grad u) = s, with the flux given on all of the boundary, has a solution only if the flux adds up to the source.

// budget is what a source and a flux integrate to, and what their magnitudes do.
type budget struct{ source, flux, turnover float64 }

// checkCompatible refuses such a problem if the two clearly differ.
func (s *survey) checkCompatible(sc Scales) problem.Mistakes {
	const clearShare, clearOfNoise = 0.01, 10
	conductivity := s.conductivity(sc)
	if conductivity == nil {
		return nil
	}
	first, ok := s.budget(conductivity, surveyKey)
	second, _ := s.budget(conductivity, surveyKey.Child(1))
	noise := math.Abs(first.source-second.source) + math.Abs(first.flux-second.flux)
	if gap := math.Abs(first.source - first.flux); !ok || !(gap > clearShare*first.turnover+clearOfNoise*noise) {
		return nil
	}
	shown := func(value float64) float64 {
		if math.Abs(value) < clearShare*clearShare*first.turnover+noise {
			return 0
		}
		return value
	}
	cause := fmt.Sprintf("the problem has no solution: the source integrates to %.3g, but the flux through the boundary to %.3g",
		shown(first.source), shown(first.flux))
	return problem.Mistakes{s.MistakeAt(s.interior()[0].source.Position, cause,
		"make the two agree, or give the value in place of the flux on some of the boundary")}
}

// conductivity returns the matrix A in row order, or nil if the problem is not of that kind.
func (s *survey) conductivity(sc Scales) []*expr.Node {
	const mostAxes = 3
	n, g := len(s.Axes), s.g
	if len(s.Unknowns) != 1 || len(s.interior()) != 1 || n > mostAxes || s.Unknowns[0].Form != nil || s.Interfaces != nil ||
		slices.ContainsFunc(s.Axes, func(a problem.Axis) bool { return a.Role != problem.Space }) {
		return nil
	}
	e := s.interior()[0]
	if e.residual.IsNonlocal() || e.isNonlinear() || s.narrowings(e, sc) != nil {
		return nil
	}
	matrix, rest := make([]*expr.Node, n*n), e.residual
	for i := range matrix {
		matrix[i] = g.PartialBy(e.residual, g.Field(0, expr.OrderOf(i/n, i%n)))
		if i/n != i%n {
			matrix[i] = g.Scale(0.5, matrix[i])
		}
		rest = g.Sub(rest, g.Derivative(g.Mul(matrix[i], g.Field(0, expr.OrderOf(i%n))), i/n))
	}
	leaves := expr.Leaves(expr.Field, rest)
	for i, values := range s.values(g.Partials(rest, leaves), s.points[0], nil) {
		if !(rms(values, 0)*sc.of(leaves[i]) < 1e-12*s.residualSize(e, sc)) {
			return nil
		}
	}
	return matrix
}

// budget integrates the source and the flux. It reports whether the conditions give the flux, and nothing else, once on all of the boundary.
func (s *survey) budget(conductivity []*expr.Node, key sample.Key) (b budget, ok bool) {
	n, g := len(s.Axes), s.g
	unforced := func(e *surveyed) *expr.Node {
		return g.Neg(g.WithoutFields(e.residual))
	}
	// With a positive conductivity the flux is that of the unknown's slope, however the equation is signed.
	sign, volume := math.Copysign(1, floats.Sum(s.values(conductivity[:1], s.points[0], nil)[0])), 0.0
	s.integrate(s.Terms[0].Place, key, []*expr.Node{unforced(s.interior()[0])}, func(_, _, values []float64, weight float64) {
		volume, b.source, b.turnover = volume+weight, b.source+sign*weight*values[0], b.turnover+weight*math.Abs(values[0])
	})
	enclosed, conormal, ok := make([]float64, n), make([]float64, n), true
	for _, e := range s.conditions() {
		if e.residual.IsNonlocal() && s.placeOf(e).IsWhole() {
			continue // it fixes the constant
		}
		if e.residual.IsNonlocal() || len(s.placeOf(e).Faces) > 0 || e.isNonlinear() {
			return b, false
		}
		if place := s.placeOf(e); n > 1 && place.Patch == nil && sample.NewRegion(s.Axes, place, s.slots).Dimension() == 0 {
			continue // so does a value at one point
		}
		var slopes []*expr.Node
		for axis := range n {
			slopes = append(slopes, g.Field(0, expr.OrderOf(axis)))
		}
		ok = ok && !slices.ContainsFunc(e.leaves, func(leaf *expr.Node) bool { return leaf.Order.Len() != 1 })
		formulas := slices.Concat(conductivity, g.Partials(e.residual, slopes), []*expr.Node{unforced(e)})
		s.integrate(s.placeOf(e), key, formulas, func(point, normal, values []float64, weight float64) {
			for i, a := range s.Axes {
				conormal[i] = sign * floats.Dot(values[i*n:][:n], normal)
				enclosed[i] += weight * normal[i] * (point[i] - (a.Lo+a.Hi)/2)
			}
			given := values[n*n:][:n]
			along := floats.Dot(conormal, given)
			flux := values[n*n+n] * along / floats.Dot(given, given)
			ok = ok && math.Abs(along) > (1-1e-9)*floats.Norm(conormal, 2)*floats.Norm(given, 2)
			b.flux, b.turnover = b.flux+weight*flux, b.turnover+weight*math.Abs(flux)
		})
	}
	for i, a := range s.Axes {
		const closed = 2e-3
		ok = ok && (a.Periodic || math.Abs(enclosed[i]/volume-1) < closed)
	}
	return b, ok
}

// integrate visits well-spread points of a place, with the outward normal if it has one,
// the values of formulas, and the measure that each stands for.
func (s *survey) integrate(place problem.Place, key sample.Key, formulas []*expr.Node, visit func(point, normal, values []float64, weight float64)) {
	region := sample.NewRegion(s.Axes, place, s.slots)
	count, measure, normal := 1<<min(13, 9*region.Dimension()), 1.0, make([]float64, len(s.Axes))
	for _, axis := range region.Free {
		measure *= region.Hi[axis] - region.Lo[axis]
	}
	for axis, a := range s.Axes {
		if region.Lo[axis] == a.Hi {
			normal[axis] = 1
		} else if region.Hi[axis] == a.Lo {
			normal[axis] = -1
		}
	}
	units, point, tape := make([]float64, count*region.Dimension()), make([]float64, len(s.Axes)), expr.NewTape(formulas...)
	leaves := map[expr.Kind][]float64{expr.Axis: point, expr.Slot: s.slots, expr.Input: normal}
	valueOf := func(leaf *expr.Node) float64 { return leaves[leaf.Kind][leaf.Index] }
	key.Sobol(units, region.Dimension())
	for i := range count {
		if !region.Map(point, units[i*region.Dimension():]) {
			continue
		}
		for k, component := range region.Normal {
			normal[place.Patch.Body().Frame().Space[k]] = component
		}
		visit(point, normal, tape.Eval(valueOf), region.Stretch*measure/float64(count))
	}
}
