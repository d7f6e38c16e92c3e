package train

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
	"github.com/gridless-pde/gridless/internal/scope"
)

// checkTables denies success to a solution that needs a table beyond its rows, where training held the end values.
func (t *trainer) checkTables(outcome *Outcome) {
	const count = 1 << 13
	p, g := t.plan.Problem, expr.NewGraph()
	if len(p.Names.Tables) == 0 {
		return
	}
	for _, term := range p.Terms {
		var uses []problem.TableUse
		for _, e := range term.Equations {
			uses = append(uses, problem.TableUses(g, g.FixSlots(t.final, e.Residual)[0])...)
		}
		if uses = slices.DeleteFunc(uses, func(use problem.TableUse) bool { return !use.Value.Uses(expr.Field) }); len(uses) == 0 {
			continue
		}
		points := slices.Concat(sample.NewRegion(p.Axes, term.Place, t.final).Spread(t.key(meanStream), count)...)
		values := make([]float64, len(points)/len(p.Axes))
		for _, use := range uses {
			if argument, err := outcome.Model.Compile(use.Value); err == nil { // the engines have already accepted the instruction set
				argument.EvalSerial(values, points)
			}
			lo, hi := use.Table.Range(use.Argument)
			farthest := lo
			for _, value := range values {
				if math.Abs(value-(lo+hi)/2) > math.Abs(farthest-(lo+hi)/2) {
					farthest = value
				}
			}
			if scope.Covers(use.Table, use.Argument, farthest, max(expr.TableMargin, t.plan.Tolerance)) {
				continue
			}
			cause, remedy := scope.BeyondTable(use.Table, use.Argument, farthest)
			if outcome.Status == Converged || outcome.Status == Finished {
				outcome.Status, outcome.Reason = Unconverged, "in this solution "+cause+"; "+remedy
				outcome.dropEstimate()
			} else {
				outcome.Reason += "; in this solution " + cause
			}
			return
		}
	}
}
