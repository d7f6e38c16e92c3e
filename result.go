package gridless

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/runfolder"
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
			if text = append(text, ','); !notFinite(value) {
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

// save writes the model first, so that nothing else can lose it, and result.json last, as the mark of a whole run.
func (r *Result) save(folder *lockedFolder, o Options) error {
	if err := folder.Begin(r.Model.Save, folder.kept.Predecessor); err != nil {
		return err
	}
	if err := errors.Join(folder.unkept, folder.Write(runfolder.History, r.WriteHistory), folder.Write(runfolder.Solution, r.writeSolution)); err != nil {
		return fmt.Errorf("the model is saved, but: %w", err)
	}
	add := func(name, what string, draw func(io.Writer, *Result) error) {
		if draw == nil {
			return
		}
		if err := folder.Write(name, func(w io.Writer) error { return r.draw(w, draw) }); err != nil {
			r.Warnings = append(r.Warnings, "there is no "+what+": "+err.Error())
		}
	}
	add(runfolder.Plot, "plot", o.Plot)
	add(runfolder.Report, "report", o.Report)
	if err := folder.Write(runfolder.Result, r.WriteJSON); err != nil {
		return fmt.Errorf("the model is saved, but: %w", err)
	}
	return nil
}

// draw turns a panic, which is how plotting libraries refuse odd data, into an error.
func (r *Result) draw(w io.Writer, plot func(io.Writer, *Result) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return plot(w, r)
}

func notFinite(value float64) bool { return math.IsNaN(value) || math.IsInf(value, 0) }
