package gridless

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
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

// defined returns a figure for JSON, which has no NaN.
func defined(value float64) *float64 {
	if !num.Finite(value) {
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
		if found.Scatter != nil && !u.Fitted && num.Finite(found.Scatter[k]) {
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
		r.addStandardErrors(c)
	}
}

// addStandardErrors takes those of the fitted numbers, and their correlations, from their covariance.
func (r *Result) addStandardErrors(c mat.Matrix) {
	for i, name := range r.fitNames {
		fitted := r.Fit[name]
		fitted.Stderr, fitted.Correlation = defined(math.Sqrt(c.At(i, i))), map[string]float64{}
		for j, other := range r.fitNames {
			if correlation := c.At(i, j) / math.Sqrt(c.At(i, i)*c.At(j, j)); i != j && num.Finite(correlation) {
				fitted.Correlation[other] = correlation
			}
		}
		r.Fit[name] = fitted
	}
}

// Measurement is the rows of one quantity in one file under data.
type Measurement struct {
	File, Quantity string
	// Points holds the coordinates for each of Values. The first Fitted of them were fitted, and the rest held out.
	Points, Values []float64
	Fitted         int
	// Model evaluates the quantity on the solution.
	Model *Columns
}

// Measurements returns the data in the order of Result.Data, each thinned evenly to about so many rows at most.
func (r *Result) Measurements(mostRows int) (all []Measurement, err error) {
	axes := len(r.Problem.inner.Axes)
	for _, set := range r.Problem.inner.Data {
		for _, s := range set.Series {
			m := Measurement{File: set.File, Quantity: s.Name}
			if m.Model, err = r.compile([]*expr.Node{s.Formula}, []string{s.Name}); err != nil {
				return nil, err
			}
			for _, row := range thinnedRows(s.Values, mostRows) {
				m.Points, m.Values = append(m.Points, set.Points[row*axes:][:axes]...), append(m.Values, s.Values[row])
				if row < set.Fitted {
					m.Fitted++
				}
			}
			all = append(all, m)
		}
	}
	return all, nil
}

// thinnedRows returns at most so many of the rows that have a value, evenly spaced among them.
func thinnedRows(values []float64, most int) (rows []int) {
	present := floats.Count(num.Finite, values)
	stride, seen := num.CeilDiv(present, max(most, 1)), 0
	for row, value := range values {
		if num.Finite(value) {
			if seen%stride == 0 {
				rows = append(rows, row)
			}
			seen++
		}
	}
	return rows
}
