package plan

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gridless-pde/gridless/internal/machine"
	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Summary is a plan as check shows it.
type Summary struct {
	// Method names the one that replaces collocation, if any, and says why.
	Method    string         `json:"method,omitempty"`
	Scales    []ScaleSummary `json:"scales"`
	Kind      string         `json:"kind"`
	Layers    int            `json:"layers"`
	Width     int            `json:"width"`
	Weights   int            `json:"weights"`
	Grows     bool           `json:"grows"`
	Precision string         `json:"precision"`
	Optimizer string         `json:"optimizer"`
	Points    []PointSummary `json:"points"`
	// Exact names the places with conditions that are built into the solution.
	Exact []string `json:"exact,omitempty"`
	// Learned names those whose conditions small networks nearly meet. They stay in the loss.
	Learned   []string `json:"learned,omitempty"`
	Tolerance float64  `json:"tolerance"`
	// Bytes is about the memory that training needs at its start.
	Bytes int64    `json:"memory_bytes"`
	Notes []string `json:"notes,omitempty"`
}

// ScaleSummary is the expected range of an unknown. Size is also the scale of the error of a constant field.
type ScaleSummary struct {
	Unknown string  `json:"unknown"`
	Offset  float64 `json:"offset"`
	Size    float64 `json:"size"`
}

// PointSummary is the number of points that a term gets in a step.
type PointSummary struct {
	Term  string `json:"term"`
	Count int    `json:"count"`
}

// Summary describes the plan.
func (pl *Plan) Summary() Summary { return pl.summary }

// summarize describes the first formulation, and refuses one that cannot run.
func (pl *Plan) summarize(f *Formulation) error {
	p := pl.Problem
	s := Summary{
		Kind: string(p.Network.Kind), Layers: f.Layers, Width: f.Width,
		Weights: f.Ansatz.Weights, Grows: pl.MayGrow() && f.Directions == f.Ansatz.Weights,
		Precision: "float64", Optimizer: "gauss-newton", Tolerance: pl.Tolerance, Exact: f.Exact, Learned: pl.learnedPlaces(),
	}
	if pl.Single {
		s.Precision = "float32"
	}
	if !pl.Automatic() {
		var stages []string
		for _, stage := range p.Train.Stages {
			if stage.Optimizer == "gauss-newton" {
				stage.Optimizer += " (" + optimize.FormName(s.Weights, f.Rows()) + ")"
			}
			stages = append(stages, fmt.Sprintf("%s for %d steps", stage.Optimizer, stage.Steps))
		}
		s.Optimizer = strings.Join(stages, ", then ")
	} else if f.Directions < s.Weights {
		s.Optimizer += fmt.Sprintf(" along %d random directions, and more if progress stalls", f.Directions)
	}
	for k, u := range p.Unknowns {
		s.Scales = append(s.Scales, ScaleSummary{u.Name, f.Scales.Offsets[k], f.Scales.Sizes[k]})
	}
	for _, term := range f.Terms {
		s.Points = append(s.Points, PointSummary{term.Name, term.Points})
	}
	s.Notes = append(f.Caveats(problem.FinalValues(f.Annealed)), pl.Warnings...)
	if pl.Modes != nil {
		s.Notes = append(s.Notes, pl.Modes.Note())
	}
	if f.Scales.Period > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("the data repeat about every %.3g in time, so the network also gets that phase", f.Scales.Period))
	}
	if f.Viscous {
		s.Notes = append(s.Notes, "an added viscosity picks the physical shocks, and falls until its effect is within the tolerance")
	}
	s.Bytes = pl.memory(f)
	pl.summary = s

	remedy := "use a smaller network or fewer points"
	if pl.hasStage("broyden") {
		remedy = "use a smaller network, or lbfgs in place of broyden"
	}
	return s.CheckMemory(p, remedy)
}

// CheckMemory refuses a plan that this machine cannot hold.
func (s Summary) CheckMemory(p *problem.Problem, remedy string) error {
	if s.Bytes > machine.Memory() {
		cause := "training would need " + machine.Shortage(s.Bytes)
		return problem.Mistakes{p.MistakeAt(cmp.Or(p.Train.Keys["points"], p.Network.Position), cause, remedy)}
	}
	return nil
}

// String gives the summary as indented lines.
func (s Summary) String() string {
	const mostListed = 12
	var text strings.Builder
	line := func(label string, items ...string) {
		if len(items) > mostListed {
			items = append(items[:mostListed:mostListed], fmt.Sprintf("and %d more", len(items)-mostListed))
		}
		fmt.Fprintf(&text, "  %-10s %s\n", label, strings.Join(items, ", "))
	}
	var scales, points []string
	for _, scale := range s.Scales {
		scales = append(scales, fmt.Sprintf("%s about %.4g ± %.3g", scale.Unknown, scale.Offset, scale.Size))
	}
	for _, p := range s.Points {
		points = append(points, fmt.Sprintf("%d for %s", p.Count, p.Term))
	}
	network := []string{fmt.Sprintf("%d layers of %d units", s.Layers, s.Width), fmt.Sprintf("%d weights", s.Weights), s.Precision}
	if s.Kind != "mlp" {
		network = append([]string{s.Kind}, network...)
	}
	if s.Grows {
		network = append(network, "widened if progress stalls")
	}
	if s.Method != "" {
		line("method", s.Method)
	}
	line("scales", scales...)
	line("network", network...)
	line("points", points...)
	if len(s.Exact) > 0 {
		line("exact at", s.Exact...)
	}
	if len(s.Learned) > 0 {
		line("learned at", s.Learned...)
	}
	line("optimizer", s.Optimizer)
	line("tolerance", fmt.Sprintf("%g of each unknown's variation, or of its ± scale if it is constant", s.Tolerance))
	line("memory", "about "+machine.Size(s.Bytes))
	for _, note := range s.Notes {
		line("note", note)
	}
	return text.String()
}
