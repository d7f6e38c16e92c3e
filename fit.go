package gridless

import (
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/train"
)

// Fitted is the value that a run found for a number under fit.
type Fitted struct {
	// Name is its key in Result.Fit.
	Name  string  `json:"-"`
	Value float64 `json:"value"`
	// Stderr is the standard error that the noise in the data causes.
	// It is nil without data, if they cannot fix the number, or if it lies at a bound.
	Stderr *float64 `json:"stderr"`
	// Correlation holds that of its error with the error of each other number that has a Stderr.
	Correlation map[string]float64 `json:"correlation,omitempty"`
	// Error is the estimated distance to the solution of the problem, or to its best fit. It is nil if there is no estimate, or no one best value.
	Error *float64 `json:"error"`
}

// Fitted returns the fitted numbers in the file's order.
func (r *Result) Fitted() []Fitted {
	fitted := make([]Fitted, len(r.fitNames))
	for i, name := range r.fitNames {
		fitted[i] = r.Fit[name]
	}
	return fitted
}

// addFit reads the fitted numbers off the model.
func (r *Result) addFit(outcome *train.Outcome) error {
	numbers, err := r.Model.inner.Numbers()
	for i, n := range numbers {
		if !num.Finite(n.Value) {
			continue
		}
		fitted := Fitted{Name: n.Label, Value: n.Value}
		switch {
		case r.EstimatedError == nil:
		case outcome.Eigenvalues != nil:
			fitted.Error = new(outcome.Eigenvalues[i])
		case outcome.Findings != nil && outcome.Findings.NumberErrors != nil:
			if distance := outcome.Findings.NumberErrors[i]; num.Finite(distance) {
				fitted.Error = &distance
			}
		default:
			fitted.Error = new(outcome.Distances[n.Field])
		}
		if r.Problem.inner.Eigen != nil {
			r.Eigenvalues = append(r.Eigenvalues, fitted)
		}
		if r.Fit == nil {
			r.Fit = map[string]Fitted{}
		}
		r.Fit[n.Label], r.fitNames = fitted, append(r.fitNames, n.Label)
	}
	return err
}
