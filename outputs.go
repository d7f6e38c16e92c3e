package gridless

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/train"
)

// Output is the value that a run found for a number under outputs.
type Output struct {
	// Name is its key in Result.Outputs: the expression as typed, with the index of its component or its parameter's value.
	Name  string  `json:"-"`
	Value float64 `json:"value"`
	// Error is the estimated distance from its true value or, with data, from that of the best fit. It is nil if there is no estimate.
	Error *float64 `json:"error"`
	// Stderr is the standard error that the noise in the data causes, with Error included.
	// It is nil without data, or if some fitted number has none.
	Stderr *float64 `json:"stderr,omitempty"`
}

// OutputList returns the numbers under outputs in the file's order.
func (r *Result) OutputList() []Output {
	outputs := make([]Output, len(r.outputNames))
	for i, name := range r.outputNames {
		outputs[i] = r.Outputs[name]
	}
	return outputs
}

// Outputs returns the expressions under the problem's outputs: the numbers, and the fields, which vary over a range.
func (p *Problem) Outputs() (numbers, fields []string) {
	for _, output := range p.inner.Outputs {
		if problem.Combinations(p.inner.Axes, output.Axes) != nil {
			numbers = append(numbers, output.Text)
		} else {
			fields = append(fields, output.Text)
		}
	}
	return numbers, fields
}

// addOutputs evaluates those that are numbers.
func (r *Result) addOutputs(outcome *train.Outcome) error {
	for _, output := range r.Problem.inner.Outputs {
		suffixes, points := outcome.Model.Choices(output.Axes, outcome.Spread(1))
		if points == nil {
			continue
		}
		formulas, labels, err := outcome.Model.Names.Expression(output.Text)
		if err != nil {
			return err
		}
		values, errors, err := outcome.Gauge(formulas, slices.Concat(points...))
		if err != nil {
			return err
		}
		scatter, err := outcome.Scatter(formulas, slices.Concat(points...))
		if err != nil {
			return err
		}
		for i, value := range values {
			number := Output{Name: labels[i%len(labels)] + suffixes[i/len(labels)], Value: value}
			if !num.Finite(value) {
				r.Warnings = append(r.Warnings, "the output "+number.Name+" is not finite")
				continue
			}
			if r.EstimatedError != nil && errors != nil && num.Finite(errors[i]) {
				if number.Error = new(errors[i]); scatter != nil {
					number.Stderr = defined(math.Hypot(scatter[i], errors[i]))
				}
			}
			if r.Outputs == nil {
				r.Outputs = map[string]Output{}
			}
			r.Outputs[number.Name], r.outputNames = number, append(r.outputNames, number.Name)
		}
	}
	return nil
}

// solutionColumns returns those of solution.csv: the unknowns, and the outputs that are fields.
func (r *Result) solutionColumns() (*Columns, error) {
	names := r.Model.inner.Names
	formulas, labels, _ := readColumns(names, nil) // the unknowns need no reading
	if _, fields := r.Problem.Outputs(); len(fields) > 0 {
		more, moreLabels, err := readColumns(names, fields)
		if err != nil {
			return nil, err
		}
		for i, label := range moreLabels {
			if !slices.Contains(labels, label) {
				formulas, labels = append(formulas, more[i]), append(labels, label)
			}
		}
	}
	return r.Model.compile(formulas, labels)
}
