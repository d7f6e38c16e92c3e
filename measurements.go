package gridless

import (
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
)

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
			present, seen := 0, 0
			for _, value := range s.Values {
				if !math.IsNaN(value) {
					present++
				}
			}
			for row, value := range s.Values {
				if math.IsNaN(value) {
					continue
				}
				if seen++; (seen-1)%(1+(present-1)/max(mostRows, 1)) == 0 {
					if m.Points, m.Values = append(m.Points, set.Points[row*axes:][:axes]...), append(m.Values, value); row < set.Fitted {
						m.Fitted++
					}
				}
			}
			all = append(all, m)
		}
	}
	return all, nil
}
