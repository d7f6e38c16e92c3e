package paths

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/plan"
)

// Method names the one that was chosen.
func (pl *Plan) Method() string {
	if pl.galerkin {
		return "Deep Galerkin"
	}
	return "the backward SDE method"
}

// Summary describes the plan.
func (pl *Plan) Summary() plan.Summary { return pl.summary }

func (pl *Plan) summarize() error {
	p := pl.Problem
	s := plan.Summary{
		Method: pl.Method() + ", because " + pl.why,
		Scales: []plan.ScaleSummary{{Unknown: p.Unknowns[0].Name, Offset: pl.offset, Size: pl.size}},
		Kind:   string(cmp.Or(pl.shape.Kind, network.MLP)), Layers: pl.shape.Layers, Width: pl.shape.Width, Weights: pl.ansatz.Weights,
		Precision: "float32", Optimizer: "soap, in rounds that double", Tolerance: pl.tolerance, Bytes: pl.bytes(),
		Points: []plan.PointSummary{{Term: fmt.Sprintf("paths of %d steps", pl.strides), Count: firstTiles * lanes}},
		Notes:  []string{pl.describeMotion(), pl.coverage()},
	}
	if pl.galerkin {
		s.Points[0].Term = "equations"
		if len(pl.Walls) > 0 {
			s.Points = append(s.Points, plan.PointSummary{Term: "the boundary", Count: firstTiles * lanes})
		}
		if s.Method += "; second derivatives are "; pl.sampled {
			s.Method += "taken along two random directions"
		} else {
			s.Method += "exact"
		}
	}
	if pl.Time >= 0 {
		_, end := pl.Ends()
		s.Exact = []string{fmt.Sprintf("t = %g", end)}
	}
	if pl.Obstacle != nil {
		s.Notes = append(s.Notes, "paths stop where "+p.Unknowns[0].Name+" meets its obstacle, which makes a free boundary")
	}
	for _, name := range pl.Unreached {
		s.Notes = append(s.Notes, "no path reaches "+name+", so the condition there has no effect")
	}
	pl.summary = s
	return s.CheckMemory(p, "use a smaller network")
}

func (pl *Plan) describeMotion() string {
	text := fmt.Sprintf("paths diffuse along %d of the axes", len(pl.Noisy))
	switch {
	case pl.Root != nil:
		text += ", with a correlation that varies"
	case pl.Mixing != nil:
		text += ", with a constant correlation"
	}
	if slices.ContainsFunc(pl.Noisy, pl.IsLogarithmic) {
		text += ", in the logarithm where the noise grows with the axis"
	}
	if pl.isSteered() {
		text += ", and the solution steers them"
	}
	return text
}

// coverage says what the estimate is about.
func (pl *Plan) coverage() string {
	switch {
	case pl.goal != nil:
		return "only the goal is judged, relative to its value"
	case pl.isUnbounded():
		return "the estimate covers the region that the diffusion reaches from around, and nothing far from it"
	}
	return "the estimate covers the whole domain"
}

// bytes returns about the memory that training needs at its start.
func (pl *Plan) bytes() int64 {
	const vectors, workers = 16, 2
	return vectors*8*int64(pl.ansatz.Weights) + workers*pl.tileBytes + firstTiles*keptNodes*8*lanes*int64(len(pl.Axes))
}
