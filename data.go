package gridless

import (
	"fmt"
	"math"
	"strings"

	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/train"
)

// Misfit compares the solution with the measurements of one quantity in one file. Its sizes are roots of mean squares.
type Misfit struct {
	File     string `json:"file"`
	Quantity string `json:"quantity"`
	// Values counts those that were fitted, and RMS is their misfit. HeldOut is that of the others, if any.
	Values  int      `json:"values"`
	RMS     *float64 `json:"misfit"`
	HeldOut *float64 `json:"holdout_misfit"`
	// Noise is what the file gives or, if NoiseEstimated, what the misfit suggests. It is nil if there are too few values for that.
	Noise          *float64 `json:"noise"`
	NoiseEstimated bool     `json:"noise_estimated"`
}

// Source describes a term under sources as a run found it.
type Source struct {
	// RMS is nil if the run has no estimate.
	RMS *float64 `json:"rms"`
	// Penalty is the file's, or the one that was chosen from the data.
	Penalty *float64 `json:"penalty"`
}

// Census accounts for the rows of a file under data. Its fields are Rows, which is the sum of Unchosen,
// Outside, Empty, HeldOut and Used; UnitRows, for those of text below the header; and UnusedColumns.
type Census = problem.Census

// DataFile is what was read from an entry of data.
type DataFile struct {
	File       string   `json:"file"`
	Quantities []string `json:"quantities"`
	Census
}

// Data describes the problem's measurements.
func (p *Problem) Data() (files []DataFile) {
	for _, set := range p.inner.Data {
		file := DataFile{File: set.File, Census: set.Census}
		for _, s := range set.Series {
			file.Quantities = append(file.Quantities, s.Name)
		}
		files = append(files, file)
	}
	return files
}

func (f DataFile) describe() string {
	parts := []string{fmt.Sprintf("%s: %s from %d of %d rows", f.File, brief(f.Quantities), f.Used, f.Rows)}
	for i, count := range []int{f.HeldOut, f.Unchosen, f.Outside, f.Empty, f.UnitRows} {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, []string{"held out", "not chosen", "outside the domain", "without a value", "of units skipped"}[i]))
		}
	}
	if len(f.UnusedColumns) > 0 {
		parts = append(parts, "unused columns "+brief(f.UnusedColumns))
	}
	return strings.Map(printable, strings.Join(parts, "; "))
}

func (p *Problem) describeTables() (lines []string) {
	for _, t := range p.inner.Names.Tables {
		line := fmt.Sprintf("%s(%s) from %s, %s", t.Name, strings.Join(t.Arguments, ", "), t.File, map[bool]string{false: "linear", true: "cubic"}[t.Cubic])
		for i, name := range t.Arguments {
			lo, hi := t.Range(i)
			line += fmt.Sprintf(", %d values of %s in [%.7g, %.7g]", len(t.Knots[i]), name, lo, hi)
		}
		lines = append(lines, strings.Map(printable, line))
	}
	return lines
}

// defined returns a figure for JSON, which has no NaN.
func defined(value float64) *float64 {
	if notFinite(value) {
		return nil
	}
	return &value
}

func misfitsOf(p *problem.Problem, found *train.Findings) (misfits []Misfit) {
	for _, set := range p.Data {
		for _, s := range set.Series {
			f := found.Series[len(misfits)]
			m := Misfit{set.File, s.Name, f.Count, defined(f.Misfit), defined(f.HeldOut), defined(s.Noise), s.Noise == 0}
			if m.NoiseEstimated {
				m.Noise = defined(f.Noise)
			}
			misfits = append(misfits, m)
		}
	}
	return misfits
}

// addFindings adds what a run has learnt of its data, if it has any.
func (r *Result) addFindings(outcome *train.Outcome) {
	found, p := outcome.Findings, r.Problem.inner
	if found == nil {
		return
	}
	r.Data, r.Rows = misfitsOf(p, found), r.Problem.Data()
	r.Sources, r.Uncertainty = map[string]Source{}, map[string]float64{}
	for k, u := range p.Unknowns {
		if found.Exempt != nil && found.Exempt[k] {
			delete(r.EstimatedError, u.Name)
		}
		if found.Scatter != nil && !u.Fitted && !notFinite(found.Scatter[k]) {
			r.Uncertainty[u.Name] = found.Scatter[k]
		}
		if u.Source {
			source := Source{Penalty: defined(found.Penalties[len(r.Sources)])}
			if found.Sizes != nil {
				source.RMS = defined(found.Sizes[k])
			}
			r.Sources[u.Name] = source
		}
	}
	if c := found.Covariance; c != nil && c.RawMatrix().Rows == len(r.fitNames) {
		for i, name := range r.fitNames {
			fitted := r.Fit[name]
			fitted.Stderr, fitted.Correlation = defined(math.Sqrt(c.At(i, i))), map[string]float64{}
			for j, other := range r.fitNames {
				if correlation := c.At(i, j) / math.Sqrt(c.At(i, i)*c.At(j, j)); i != j && !notFinite(correlation) {
					fitted.Correlation[other] = correlation
				}
			}
			r.Fit[name] = fitted
		}
	}
}
