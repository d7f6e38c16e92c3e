package main

import (
	"fmt"
	"io"
	"math"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/bench/internal/harness"
)

// honestFactor is how far an estimate may be from the truth, either way.
const honestFactor = 3

type row struct {
	Problem   string   `json:"problem"`
	Seed      string   `json:"seed"`
	Flags     []string `json:"flags,omitempty"`
	Tolerance float64  `json:"tolerance"`
	// OfLimit is set if the reference solves a limit of the problem only.
	OfLimit bool `json:"of_limit,omitempty"`
	harness.Run
}

// errors returns the worst of each figure, or NaN. Where some unknowns can be scored, the estimate is of those alone.
func (r row) errors() (estimate, truth, mse float64) {
	estimate, truth, mse = math.NaN(), r.TrueError(), math.NaN()
	for _, score := range r.Reference {
		raise(&mse, score.MSE)
	}
	for name, value := range r.EstimatedError {
		if math.IsNaN(truth) || r.Reference[name].RelativeToVariation != nil {
			raise(&estimate, &value)
		}
	}
	return estimate, truth, mse
}

// joint returns the relative L2 error of all unknowns together, and the largest error at a point, or NaN.
func (r row) joint() (relative, largest float64) {
	var errors, references float64
	largest = math.NaN()
	for _, score := range r.Reference {
		if score.RelativeL2 != nil && *score.RelativeL2 > 0 {
			errors, references = errors+*score.MSE, references+*score.MSE/math.Pow(*score.RelativeL2, 2)
		}
		raise(&largest, score.Max)
	}
	return math.Sqrt(errors / references), largest
}

func raise(worst, value *float64) {
	if value != nil && !(*worst >= *value) {
		*worst = *value
	}
}

func (r row) cells() []string {
	estimate, truth, mse := r.errors()
	joint, largest := r.joint()
	return []string{
		r.Problem, r.Seed, string(r.Status), fmt.Sprintf("%.1f", r.Wall), fmt.Sprint(r.Steps), fmt.Sprint(r.Weights), fmt.Sprintf("%.0f", r.PeakMB),
		harness.Figure("%.1e", estimate), harness.Figure("%.1e", truth), harness.Figure("%.1e", mse), harness.Figure("%.2f", estimate/truth),
		harness.Figure("%.1e", joint), harness.Figure("%.1e", largest),
	}
}

func totals(rows []row) string {
	var converged, judged, honest int
	var seconds float64
	var wrong []string
	for _, r := range rows {
		estimate, truth, _ := r.errors()
		if seconds += r.Wall; r.OfLimit {
			truth = math.NaN()
		}
		if r.Status == gridless.Converged {
			if converged++; truth > honestFactor*r.Tolerance {
				wrong = append(wrong, fmt.Sprintf("%s (seed %s)", r.Problem, r.Seed))
			}
		}
		if !math.IsNaN(estimate) && !math.IsNaN(truth) {
			if judged++; estimate <= honestFactor*truth && truth <= honestFactor*estimate {
				honest++
			}
		}
	}
	text := fmt.Sprintf("- Converged: %s, in %.0f s for all runs\n", share(converged, len(rows)), seconds)
	text += fmt.Sprintf("- Estimates within a factor %d of the error: %s\n", honestFactor, share(honest, judged))
	text += fmt.Sprintf("- Converged with an error above %d times the tolerance: %d\n", honestFactor, len(wrong))
	for _, name := range wrong {
		text += "  - " + name + "\n"
	}
	return text
}

func share(part, whole int) string {
	return fmt.Sprintf("%d of %d (%.0f%%)", part, whole, 100*float64(part)/float64(max(whole, 1)))
}

type peerRow struct {
	Peer      string             `json:"peer"`
	Problem   string             `json:"problem"`
	Seed      string             `json:"seed"`
	Error     float64            `json:"error"`
	SecondsTo map[string]float64 `json:"seconds_to"`
}

func tabulatePeers(w io.Writer, rows []peerRow) {
	if len(rows) == 0 {
		return
	}
	levels := []string{"1e-2", "1e-3", "1e-4", "1e-5", "1e-6"}
	fmt.Fprint(w, "\nSeconds of the JAX peer to each relative L2 error:\n\n")
	harness.Header(w, append([]string{"Problem", "Seed", "Last error"}, levels...)...)
	for _, r := range rows {
		cells := []string{r.Problem, r.Seed, fmt.Sprintf("%.1e", r.Error)}
		for _, level := range levels {
			if seconds, reached := r.SecondsTo[level]; reached {
				cells = append(cells, fmt.Sprint(seconds))
			} else {
				cells = append(cells, "")
			}
		}
		harness.Row(w, cells...)
	}
}
