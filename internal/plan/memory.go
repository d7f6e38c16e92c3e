package plan

import (
	"cmp"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/problem"
)

// memory adds up the large arrays of training on a few workers.
func (pl *Plan) memory(f *Formulation) int64 {
	const program, workers, weightCopies, bookkeeping = 30 << 20, 4, 16, 12
	weights := f.Ansatz.Weights
	bytes := program + 8*weightCopies*int64(weights) + optimize.SketchedBytes(weights, f.Directions)
	if pl.hasStage("gauss-newton") {
		bytes += optimize.FormBytes(weights, f.Rows())
	}
	if pl.hasStage("broyden") {
		bytes += optimize.BroydenBytes(weights)
	}
	interior := compile.Differentiable(f.Ansatz, f.Terms[0].Rows)
	bytes += workers * cpu.TileBytes[float64](interior)
	for _, term := range f.Terms {
		points := int64(term.Points)
		if term.Sampling.Method != problem.Uniform && term.Sampling.Method != problem.Sobol {
			points *= 1 + CandidatesPerPoint
		}
		points = max(points, (1+CandidatesPerPoint)*int64(term.JudgingPoints))
		bytes += points * 8 * int64(3*len(f.Axes)+len(interior.Draw.Outputs)+len(term.Rows)+bookkeeping)
	}
	return bytes
}

// checkSize refuses derivatives that expand too far, before anything is spent on them.
func checkSize(p *problem.Problem) error {
	activations := cmp.Or(p.Network.Layers, usualLayers)
	if p.Network.Kind == network.Gated {
		activations *= 4
	}
	for _, term := range p.Terms {
		var residuals []*expr.Node
		for _, e := range term.Equations {
			residuals = append(residuals, e.Residual)
		}
		if err := compile.CheckSize(activations, residuals); err != nil {
			return problem.Mistakes{p.MistakeAt(term.Equations[0].Position, err.Error(), "make a lower derivative an unknown of its own, or use fewer axes or layers")}
		}
	}
	return nil
}
