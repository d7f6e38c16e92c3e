package problem

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// noise is a standard deviation as typed: a formula of columns, or a percentage of that of the values.
type noise struct {
	tree      *syntax.Node
	isPercent bool
}

func (r *reader) parseNoise(it *document.Item) noise {
	if !it.Is(document.Scalar) || !strings.HasSuffix(it.Text, "%") {
		return noise{tree: r.Parse(it)}
	}
	number := *it
	number.Text = strings.TrimSuffix(it.Text, "%")
	return noise{r.Parse(&number), true}
}

// deviations returns the noise of each row of a series, or nil if there is none or after a mistake.
func (r *reader) deviations(d *dataFile, n noise, s *Series) []float64 {
	if !n.isPercent {
		if c := r.computedColumn(d, n.tree); c != nil {
			return c.of(d.rows)
		}
		return nil
	}
	percent, ok := r.numberOf(n.tree, "a percentage")
	values := slices.DeleteFunc(slices.Clone(s.Values), math.IsNaN)
	if !ok || len(values) == 0 {
		return nil
	}
	if slices.Min(values) == slices.Max(values) {
		r.FailIn(n.tree.Start, "a percentage is of the variation of "+syntax.Brief(s.Name)+", whose values are all the same",
			"give the noise as a number")
		return nil
	}
	return slices.Repeat([]float64{percent / 100 * stat.PopStdDev(values, nil)}, len(s.Values))
}

// parseNoises returns the noise of each quantity that has its own, and under no name that of all.
func (r *reader) parseNoises(it *document.Item) map[string]noise {
	if !it.Is(document.Mapping) {
		return map[string]noise{"": r.parseNoise(it)}
	}
	noises := map[string]noise{}
	for _, e := range r.Entries(it, "u: 0.01") {
		noises[document.Compact(e.Key.Text)] = r.parseNoise(e.Value)
	}
	return noises
}

func (r *reader) readNoises(d *dataFile, noises map[string]noise, series []Series) {
	var names []string
	for i := range series {
		s := &series[i]
		names = append(names, document.Compact(s.Name))
		for _, n := range []noise{noises[""], noises[names[i]]} {
			if deviations := r.deviations(d, n, s); deviations != nil {
				r.setNoise(s, deviations, n.tree)
			}
		}
	}
	if it := d.Get("noise"); it.Is(document.Mapping) {
		for _, e := range it.Entries {
			if !slices.Contains(names, document.Compact(e.Key.Text)) {
				r.FailUnknown(e.Key, "quantity", "noise", names)
			}
		}
	}
}

// setNoise gives a series the standard deviation of each row. If all are 0, the values are as exact as the fit finds them.
func (r *reader) setNoise(s *Series, deviations []float64, tree *syntax.Node) {
	var count, precision float64
	if slices.Min(deviations) == 0 && slices.Max(deviations) == 0 {
		return
	}
	for row, deviation := range deviations {
		if math.IsNaN(s.Values[row]) {
			continue
		}
		if !(deviation > 0) || !num.Finite(1/(deviation*deviation)+deviation*deviation) {
			r.FailIn(tree.Start, fmt.Sprintf("the noise is %s where %s is %s", format(deviation), s.Name, format(s.Values[row])),
				"give each value a noise above 0")
			return
		}
		count, precision = count+1, precision+1/(deviation*deviation)
	}
	s.Noise = deviations[0]
	if slices.Min(deviations) == slices.Max(deviations) || count == 0 {
		return
	}
	s.Noise, s.Weights = math.Sqrt(count/precision), deviations
	for row, deviation := range deviations {
		s.Weights[row] = math.Pow(s.Noise/deviation, 2)
	}
}
