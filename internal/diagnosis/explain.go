package diagnosis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/expr"
)

// inquiry is an equation in weak form, with the terms that it may lack.
type inquiry struct {
	entries []entry
	// means has a row for each bump. Its columns are the residual, the size of the residual's terms,
	// its slope by each of so many fitted numbers, and the entries.
	means   *mat.Dense
	numbers int
}

// explanation is the terms that account for an inquiry's residual, all in units of the noise.
type explanation struct {
	*regression
	chosen *subset
	// coefficients has a row for each chosen term, and shifts what each draw of the noise does to it.
	coefficients, shifts *mat.Dense
	// size is that of the equation's own terms.
	size float64
}

// explain chooses terms under the noise that the fit passes on to a formula.
func (x *examiner) explain(q *inquiry, noisy *expr.Node) (*explanation, error) {
	scatter, err := x.scatter(noisy)
	if err != nil {
		return nil, err
	}
	noise := x.noise(scatter, mat.Col(nil, 1, q.means))
	scatter.Apply(func(bump, _ int, value float64) float64 { return value / noise[bump] }, scatter)
	columns := columnsOf(q.means)
	for _, column := range columns {
		floats.Div(column, noise)
	}
	var costs []float64
	for _, e := range q.entries {
		costs = append(costs, e.cost)
	}
	target, sizes, forced, optional := columns[0], columns[1], columns[2:2+q.numbers], columns[2+q.numbers:]
	found := &explanation{regression: newRegression(target, forced, optional, costs), size: rms(sizes)}
	found.chosen = found.choose()
	used := slices.Concat(pick(optional, found.chosen.members), pick(forced, independent(forced)))
	found.coefficients, found.shifts = solve(used, mat.NewDense(len(noise), 1, target)), solve(used, scatter)
	return found, nil
}

// terms returns the chosen ones, each with those that would do about as well.
func (e *explanation) terms(entries []entry) []Term {
	terms := []Term{}
	for i, member := range e.chosen.members {
		// A misfit above the noise makes the coefficient that much less sure.
		stderr := rms(e.shifts.RawRowView(i)) * math.Sqrt(max(1, e.chosen.misfit()))
		term := Term{Term: entries[member].text, Coefficient: e.coefficients.At(i, 0), Stderr: stderr, Meaning: entries[member].meaning}
		for _, rival := range e.rivals(e.chosen, member) {
			term.Alternatives = append(term.Alternatives, entries[rival].text)
		}
		terms = append(terms, term)
	}
	return terms
}

// noise returns the standard deviation of each bump's mean. The fit's own error is a share of the terms there, or of their usual size.
func (x *examiner) noise(scatter *mat.Dense, sizes []float64) []float64 {
	noise, usual := make([]float64, len(sizes)), rms(sizes)
	for i, size := range sizes {
		noise[i] = max(math.Hypot(rms(scatter.RawRowView(i)), x.accuracy*max(size, usual)), math.SmallestNonzeroFloat32)
	}
	return noise
}
