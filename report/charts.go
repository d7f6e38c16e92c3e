package report

import (
	"strconv"

	"github.com/gridless-pde/gridless"
)

// chart is lines and dots that no slider changes.
type chart struct {
	Title  string   `json:"title"`
	Across scale    `json:"across"`
	Log    bool     `json:"log"`
	Series []series `json:"series"`
}

type series struct {
	Name string  `json:"name"`
	X    numbers `json:"x"`
	Y    numbers `json:"y"`
	// Mark is "dots", "rings" or "dashes", or empty for a line.
	Mark string `json:"mark"`
}

func (s *series) add(x, y float64) { s.X, s.Y = append(s.X, x), append(s.Y, y) }

// numbers are null in JSON where they cannot be drawn.
type numbers []float64

func (n numbers) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for i, value := range n {
		if i > 0 {
			text = append(text, ',')
		}
		if drawable(value) {
			text = strconv.AppendFloat(text, value, 'g', 10, 64)
		} else {
			text = append(text, "null"...)
		}
	}
	return append(text, ']'), nil
}

func referenceSeries(known []gridless.Known) *series {
	if len(known) == 0 {
		return nil
	}
	s := &series{Name: "reference", Mark: "rings"}
	if len(known) > mostRings {
		s.Mark = "dashes"
	}
	for i := 0; i < len(known); i += 1 + len(known)/linePoints {
		s.add(known[i].At, known[i].Value)
	}
	return s
}

func historyCharts(r *gridless.Result) []chart {
	if len(r.History) == 0 {
		return nil
	}
	loss, estimate, weights := series{Name: "loss"}, series{Name: "estimated error"}, series{Name: "weights"}
	var annealed []series
	for _, name := range r.Problem.Annealed() {
		annealed = append(annealed, series{Name: name})
	}
	positive := true
	for _, p := range r.History {
		step := float64(p.Step)
		loss.add(step, p.Loss)
		weights.add(step, float64(p.Weights))
		if drawable(p.Estimate) {
			estimate.add(step, p.Estimate)
		}
		for i, value := range p.Annealed {
			annealed[i].add(step, value)
			positive = positive && value > 0
		}
	}
	steps := scale{Name: "step", Hi: loss.X[len(loss.X)-1]}
	charts := []chart{{"Loss", steps, true, []series{loss}}}
	if len(estimate.X) > 0 {
		charts = append(charts, chart{"Estimated error", steps, true, []series{estimate}})
	}
	if len(annealed) > 0 {
		charts = append(charts, chart{"Annealed constants", steps, positive, annealed})
	}
	if lo, hi := bounds(weights.Y); lo < hi {
		charts = append(charts, chart{"Weights in training", steps, false, []series{weights}})
	}
	return charts
}
