package gridless

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// ErrorColumns gives the estimated error of each unknown at any point: the model's value less the true one.
// It is safe for concurrent use.
type ErrorColumns struct {
	solution, moved *Columns
	share           float64
}

// Errors returns the step of the error estimate as a field for each unknown, or nil if the run has no estimate.
// EstimatedError can be larger, since it also counts what that step cannot place.
func (r *Result) Errors() (*ErrorColumns, error) {
	if r.errorMap == nil || r.EstimatedError == nil {
		return nil, nil
	}
	solution, err := r.Model.Columns()
	if err != nil {
		return nil, err
	}
	moved, err := (&Model{r.errorMap.Moved}).Columns()
	return &ErrorColumns{solution, moved, r.errorMap.Share}, err
}

// Labels returns the names of the unknowns.
func (e *ErrorColumns) Labels() []string { return e.solution.Labels() }

// Eval is as Columns.Eval.
func (e *ErrorColumns) Eval(dst, points []float64) error {
	moved := make([]float64, len(dst))
	if err := cmp.Or(e.solution.Eval(dst, points), e.moved.Eval(moved, points)); err != nil {
		return err
	}
	floats.Sub(dst, moved)
	floats.Scale(1/e.share, dst)
	return nil
}

// Derivatives counts the distinct ones in the equations that hold inside the domain. The cost of Result.Residuals grows with it.
func (p *Problem) Derivatives() int {
	var residuals []*expr.Node
	for _, e := range p.inner.Terms[0].Equations {
		residuals = append(residuals, e.Residual)
	}
	return len(slices.DeleteFunc(expr.Leaves(expr.Field, residuals...), func(leaf *expr.Node) bool { return leaf.Order == "" }))
}

// Residuals returns the left side less the right of each equation that holds inside the domain, labelled with its name.
func (r *Result) Residuals() (*Columns, error) {
	var formulas []*expr.Node
	var labels []string
	for _, e := range r.Problem.inner.Terms[0].Equations {
		formulas, labels = append(formulas, e.Residual), append(labels, e.Name)
	}
	return r.compile(formulas, labels)
}

// compile prepares formulas of the problem, with its annealed constants at their final values.
func (r *Result) compile(formulas []*expr.Node, labels []string) (*Columns, error) {
	return r.Model.compile(expr.NewGraph().FixSlots(problem.FinalValues(r.Problem.inner.Annealed), formulas...), labels)
}
