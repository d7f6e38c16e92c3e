package train

import (
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/num"
)

// withoutDrift returns the variance of a floating unknown, and the mean square of a change's effect on it, that are left when
// its mean at each time and parameter is taken off. Each is half that of the differences from another place at the same time.
func (t *trainer) withoutDrift(unknown int, drift model.Drift, weights, values, slopes, change []float64) (variance, square float64) {
	e, points, stride := t.estimator, t.Points[0], t.sampler.terms[0].stride
	count, key := len(weights), t.key(probeStream).Child(t.Draws)
	sums := floats.CumSum(make([]float64, count), weights)
	partners := make([]float64, 0, len(points))
	for p := range count {
		other := min(sort.SearchFloat64s(sums, key.Uniform(p)), count-1)
		partners = append(partners, points[other*stride:][:stride]...)
		for _, axis := range drift {
			partners[p*stride+axis] = points[p*stride+axis]
		}
	}
	e.fields.Bind(0, partners, stride)
	defer e.fields.Bind(0, points, stride)
	otherValues := make([]float64, e.fields.Len())
	otherSlopes := slices.Clone(otherValues)
	e.fields.Residuals(t.Weights, otherValues)
	e.fields.Pushforward(t.Weights, change, otherSlopes)
	for p, weight := range weights {
		gap, moved := values[p]-otherValues[unknown*count+p], slopes[p]-otherSlopes[unknown*count+p]
		if num.Finite(gap + moved) { // a shape that moves may not hold the other place
			variance, square = variance+weight*gap*gap/2, square+weight*moved*moved/2
		}
	}
	return variance, square
}
