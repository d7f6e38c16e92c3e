package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/optimize"
)

// swings splits what noise does to the weights in two. The few patterns of noise that move the fitted numbers are
// followed one by one, so whatever those numbers determine gets an exact variance. Only the rest is sampled.
type swings struct {
	// patterns are orthogonal, and as large as the noise in one row. The first of changes are the responses to them.
	patterns, changes [][]float64
	isWanted          bool
}

func (t *trainer) newSwings(newton *optimize.GaussNewton) *swings {
	const rounding = 1e-10
	n, s := t.fitter.numbers, &swings{isWanted: len(t.plan.Problem.Outputs) > 0}
	for i := 0; s.isWanted && i < len(n.list); i++ {
		pattern := slices.Clone(n.effects.RawRowView(i))
		clear(pattern[:t.equationRows()])
		whole := floats.Norm(pattern, 2)
		for _, earlier := range s.patterns {
			floats.AddScaled(pattern, -shareOf(earlier, pattern), earlier)
		}
		if rest := floats.Norm(pattern, 2); rest > rounding*whole {
			floats.Scale(math.Sqrt(t.Fitting.Price)/rest, pattern)
			change := make([]float64, len(t.Weights))
			newton.Respond(change, pattern)
			s.patterns, s.changes = append(s.patterns, pattern), append(s.changes, change)
		}
	}
	return s
}

// shareOf returns how many times some noise holds a pattern.
func shareOf(pattern, noise []float64) float64 {
	return floats.Dot(pattern, noise) / floats.Dot(pattern, pattern)
}

// addRest adds what the patterns leave of the response to some noise, which is one of so many draws.
func (s *swings) addRest(response, noise []float64, draws int) {
	if !s.isWanted {
		return
	}
	rest := slices.Clone(response)
	for i, pattern := range s.patterns {
		floats.AddScaled(rest, -shareOf(pattern, noise), s.changes[i])
	}
	floats.Scale(1/math.Sqrt(float64(draws)), rest)
	s.changes = append(s.changes, rest)
}

// swingMaps returns the map of each swing, or nil if the noise is unknown or some fitted number has no standard error.
func (t *trainer) swingMaps(found *Findings) (maps []*ErrorMap) {
	if !t.knowsNoise() || found.Covariance != nil && math.IsNaN(mat.Trace(found.Covariance)) {
		return nil
	}
	for _, swing := range found.Swings {
		maps = append(maps, t.errorMap([]Piece{{Snapshot: t.Snapshot, Correction: swing}}))
	}
	return maps
}

// Scatter returns the standard deviation that the noise in the data causes in each value of Gauge, or nil if that is unknown.
func (o *Outcome) Scatter(formulas []*expr.Node, points []float64) ([]float64, error) {
	if o.swings == nil {
		return nil, nil
	}
	_, deviations, _, err := o.respond(formulas, points, slices.Clone(o.swings)...)
	return deviations, err
}
