package gridless

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/stats"
)

// Statistics is the result of Model.Stats. Its JSON is what the command prints with --json.
type Statistics struct {
	Expression string            `json:"expression"`
	Samples    int               `json:"samples"`
	Varied     []Varied          `json:"varied"`
	Points     []PointStatistics `json:"points"`
	Warnings   []string          `json:"warnings"`

	fixed              []string
	varied             []Axis
	levels, thresholds []float64
}

// Varied is an axis that was random. Outside is the mass of its distribution beyond the solved range, which was left out.
type Varied struct {
	Name         string  `json:"name"`
	Distribution string  `json:"distribution"`
	Outside      float64 `json:"outside"`
}

// PointStatistics describes the expression at one point.
type PointStatistics struct {
	At map[string]float64 `json:"at"`
	Figures
	// SamplingError holds the standard error of each figure.
	SamplingError Figures `json:"sampling_error"`
	// Min and Max are over all values that the distributions can take in the solved range.
	Min Extreme `json:"min"`
	Max Extreme `json:"max"`
	// Undefined is the share of samples that have no finite value. Unless it is 0, the figures are NaN.
	Undefined float64 `json:"undefined"`
}

// Figure is a number that is NaN where it is not defined, and then null in JSON.
type Figure float64

// MarshalJSON implements json.Marshaler.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !num.Finite(float64(f)) {
		return []byte("null"), nil
	}
	return appendNumber(nil, float64(f)), nil
}

// Figures describes a distribution.
type Figures struct {
	Mean           Figure `json:"mean"`
	Std            Figure `json:"std"`
	Variance       Figure `json:"variance"`
	Skewness       Figure `json:"skewness"`
	ExcessKurtosis Figure `json:"excess_kurtosis"`
	// Quantiles is keyed by level, as in "0.95", and Exceed by the value that is exceeded.
	Quantiles map[string]Figure `json:"quantiles"`
	Exceed    map[string]Figure `json:"exceed,omitempty"`
	// Sobol is keyed by the name of the axis.
	Sobol map[string]SobolIndices `json:"sobol"`
}

// SobolIndices are the shares of the variance that an axis causes alone, and with all its interactions.
type SobolIndices struct {
	First Figure `json:"first"`
	Total Figure `json:"total"`
}

// Extreme is a least or greatest value, and where the varied axes give it.
type Extreme struct {
	Value Figure            `json:"value"`
	At    map[string]Figure `json:"at"`
}

func numberText(value float64) string { return string(appendNumber(nil, value)) }

func (s *Statistics) named(f stats.Figures) Figures {
	keyed := func(keys, values []float64) map[string]Figure {
		figures := map[string]Figure{}
		for i, key := range keys {
			figures[numberText(key)] = Figure(values[i])
		}
		return figures
	}
	sobol := map[string]SobolIndices{}
	for i, v := range s.Varied {
		sobol[v.Name] = SobolIndices{Figure(f.First[i]), Figure(f.Total[i])}
	}
	return Figures{
		Figure(f.Mean), Figure(f.Std), Figure(f.Variance), Figure(f.Skewness), Figure(f.ExcessKurtosis),
		keyed(s.levels, f.Quantiles), keyed(s.thresholds, f.Exceed), sobol,
	}
}

func (s *Statistics) extreme(e stats.Extreme) Extreme {
	at := map[string]Figure{}
	for i, v := range s.Varied {
		at[v.Name] = Figure(e.Inputs[i])
	}
	return Extreme{Figure(e.Value), at}
}

// labelled is a line of the summary, or a cell of the table.
type labelled struct {
	label string
	value Figure
}

func (s *Statistics) list(f Figures) []labelled {
	list := []labelled{{"mean", f.Mean}, {"std", f.Std}, {"variance", f.Variance}, {"skewness", f.Skewness}, {"excess_kurtosis", f.ExcessKurtosis}}
	for _, level := range s.levels {
		list = append(list, labelled{"quantile(" + numberText(level) + ")", f.Quantiles[numberText(level)]})
	}
	for _, threshold := range s.thresholds {
		list = append(list, labelled{"exceed(" + numberText(threshold) + ")", f.Exceed[numberText(threshold)]})
	}
	for _, v := range s.Varied {
		list = append(list, labelled{"sobol_first(" + v.Name + ")", f.Sobol[v.Name].First},
			labelled{"sobol_total(" + v.Name + ")", f.Sobol[v.Name].Total})
	}
	return list
}

func (s *Statistics) extremes(p PointStatistics) (list []labelled) {
	for i, e := range []Extreme{p.Min, p.Max} {
		name := []string{"min", "max"}[i]
		list = append(list, labelled{name, e.Value})
		for _, v := range s.Varied {
			list = append(list, labelled{"arg" + name + "(" + v.Name + ")", e.At[v.Name]})
		}
	}
	return list
}

func (s *Statistics) row(p PointStatistics) (cells []labelled) {
	for _, name := range s.fixed {
		cells = append(cells, labelled{name, Figure(p.At[name])})
	}
	return append(append(cells, s.list(p.Figures)...), s.extremes(p)...)
}

// WriteCSV writes a row for each point. A figure that is not defined leaves its cell empty.
func (s *Statistics) WriteCSV(w io.Writer) error {
	var header []string
	for _, cell := range s.row(PointStatistics{}) {
		header = append(header, cell.label)
	}
	text := appendCSVHeader(nil, header)
	for _, p := range s.Points {
		for _, cell := range s.row(p) {
			if !math.IsNaN(float64(cell.value)) {
				text = appendNumber(text, float64(cell.value))
			}
			text = append(text, ',')
		}
		text[len(text)-1] = '\n'
	}
	_, err := w.Write(text)
	return err
}

// String returns a summary for people, with the errors of sampling.
func (s *Statistics) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s, from %d samples of\n", s.Expression, s.Samples)
	for _, v := range s.Varied {
		fmt.Fprintf(&text, "  %s ~ %s", v.Name, v.Distribution)
		if v.Outside > 0 {
			fmt.Fprintf(&text, ", less a mass of %.1e outside the solved range", v.Outside)
		}
		text.WriteByte('\n')
	}
	w := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	for _, p := range s.Points {
		var at []string
		for _, name := range s.fixed {
			at = append(at, name+"="+numberText(p.At[name]))
		}
		fmt.Fprintf(w, "\n%s\tvalue\tsampling error\n", brief(at))
		errors := s.list(p.SamplingError)
		for i, line := range s.list(p.Figures) {
			fmt.Fprintf(w, "%s\t%.7g\t%.1e\n", line.label, line.value, errors[i].value)
		}
		for i, line := range s.extremes(p) {
			value := fmt.Sprintf("%.7g", line.value)
			if k := i%(1+len(s.varied)) - 1; k >= 0 && s.varied[k].Values != nil { // each extreme is followed by its axes
				if at := slices.Index(s.varied[k].Values.Numbers, float64(line.value)); at >= 0 {
					value = s.varied[k].Values.Label(at)
				}
			}
			fmt.Fprintf(w, "%s\t%s\n", line.label, value)
		}
	}
	w.Flush()
	return text.String()
}
