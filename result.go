package gridless

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/train"
)

// Status says how a run ended.
type Status string

// The ways in which a run ends.
const (
	// Converged: the estimated error of every unknown is below the tolerance.
	Converged = Status(train.Converged)
	// Finished: the problem's own stages ran to their end, and it names no tolerance.
	Finished = Status(train.Finished)
	// Unconverged: the run is out of budget, stalled or diverged.
	Unconverged = Status(train.Unconverged)
	// Interrupted: the context was cancelled.
	Interrupted = Status(train.Interrupted)
	// Failed: an error of the system, such as a full disk.
	Failed Status = "failed"
)

// Score is the error of an unknown against the problem's reference. Its fields are
// RelativeL2, RelativeToVariation, MSE and Max, each a *float64 that is nil where it is not defined.
type Score = model.Score

// Result is what a run leaves. Its JSON is the run folder's result.json.
type Result struct {
	Status Status `json:"status"`
	// Reason says why the run stopped, what the estimate leaves out, and what to try.
	Reason string `json:"reason"`
	// Seconds runs from Options.Start to the end of training, and includes what a resumed run had taken before.
	Seconds float64 `json:"seconds"`
	Steps   int     `json:"steps"`
	Weights int     `json:"weights"`
	// EstimatedError is each unknown's L2 error relative to its variation, or nil if there is no estimate.
	EstimatedError map[string]float64 `json:"estimated_error"`
	Reference      map[string]Score   `json:"reference,omitempty"`
	// GoalError is the estimated relative error of train.goal, or 0 if the tolerance applied to the unknowns.
	GoalError float64 `json:"goal_error,omitempty"`
	// Outputs holds the numbers under outputs, by name.
	Outputs map[string]Output `json:"outputs,omitempty"`
	// Fit holds the numbers under fit, by name.
	Fit map[string]Fitted `json:"fit,omitempty"`
	// Eigenvalues are those of an eigenproblem, lowest first. Fit has them too.
	Eigenvalues []Fitted `json:"eigenvalues,omitempty"`
	// Data compares the solution with each measured quantity, and Rows accounts for the rows of each file.
	Data []Misfit   `json:"data,omitempty"`
	Rows []DataFile `json:"rows,omitempty"`
	// Uncertainty is the root mean square by which the noise in the data leaves each field open, in its own units.
	Uncertainty map[string]float64 `json:"uncertainty,omitempty"`
	Sources     map[string]Source  `json:"sources,omitempty"`
	Warnings    []string           `json:"warnings"`

	Problem *Problem `json:"-"`
	Model   *Model   `json:"-"`
	// History holds some thousands of steps at most.
	History []Progress `json:"-"`

	outputNames []string
	fitNames    []string

	errorMap *train.ErrorMap
}

// WriteJSON writes the content of result.json.
func (r *Result) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}

// WriteHistory writes the content of history.csv. A figure that is missing or not finite leaves its cell empty.
func (r *Result) WriteHistory(w io.Writer) error {
	text := appendCSVHeader(nil, append([]string{"step", "seconds", "optimizer", "weights", "loss", "estimated_error"}, r.Problem.Annealed()...))
	for _, p := range r.History {
		text = fmt.Appendf(text, "%d,%s,%s,%d", p.Step, strconv.FormatFloat(p.Seconds, 'f', 6, 64), p.Optimizer, p.Weights)
		for _, value := range append([]float64{p.Loss, p.Estimate}, p.Annealed...) {
			text = append(text, ',')
			if num.Finite(value) {
				text = appendNumber(text, value)
			}
		}
		text = append(text, '\n')
	}
	_, err := w.Write(text)
	return err
}

func (r *Result) writeSolution(w io.Writer) error {
	columns, err := r.solutionColumns()
	if err == nil {
		_, err = columns.WriteCSV(w, r.Model.DefaultPoints())
	}
	return err
}

func newResult(p *Problem, floating map[int][]int, outcome *train.Outcome, elapsed time.Duration) (r *Result, err error) {
	r = &Result{
		Status: Status(outcome.Status), Reason: outcome.Reason, Seconds: seconds(elapsed),
		Steps: outcome.Steps, Weights: outcome.Weights, Warnings: p.Warnings(),
		Problem: p, Model: &Model{outcome.Model}, errorMap: outcome.ErrorMap, GoalError: outcome.Goal,
		EstimatedError: estimatesByName(p.inner.Unknowns, outcome.Estimate),
	}
	for _, warning := range outcome.Warnings {
		if !slices.Contains(r.Warnings, warning) {
			r.Warnings = append(r.Warnings, warning)
		}
	}
	for _, step := range outcome.History {
		r.History = append(r.History, Progress(step))
	}
	// The verdict's estimate comes after the last step was recorded.
	if len(r.History) > 0 && len(r.EstimatedError) > 0 {
		r.History[len(r.History)-1].Estimate = slices.Max(slices.Collect(maps.Values(r.EstimatedError)))
	}
	r.Reference, err = outcome.Model.Score(p.inner.References, floating)
	err = cmp.Or(err, r.addOutputs(outcome), r.addFit(outcome))
	r.addFindings(outcome)
	return r, err
}

// estimatesByName returns nil unless all are finite. A complex field gets the one that its parts share.
func estimatesByName(unknowns []problem.Unknown, estimates []float64) map[string]float64 {
	if len(estimates) == 0 || slices.ContainsFunc(estimates, num.NotFinite) {
		return nil
	}
	named := map[string]float64{}
	for i, u := range unknowns {
		if !u.Auxiliary {
			named[u.Name] = estimates[i]
		}
		if field, _ := problem.ComplexField(u.Name); field != "" {
			named[field] = estimates[i]
		}
	}
	return named
}
