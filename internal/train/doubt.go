package train

import (
	"fmt"
	"slices"
)

// trustedTolerance is the estimate below which one network has converged. A looser one would rest on a linearization far from the solution.
func (t *trainer) trustedTolerance() float64 { return min(t.plan.Tolerance, linearRange) }

// doubt says why an estimate below the tolerance cannot be relied on, or is empty if it can.
func (t *trainer) doubt(pieces []Piece) string {
	if i := slices.IndexFunc(pieces, func(p Piece) bool { return p.Untrusted }); i >= 0 {
		return fmt.Sprintf("the time from t = %.6g on was solved too roughly for it to hold", pieces[i].Setting.Window.Start)
	}
	if k := t.unsettledSource(); k >= 0 {
		return fmt.Sprintf("that of the source %s is still %.1e", t.plan.Problem.Unknowns[k].Name, t.Estimate.Errors[k])
	}
	switch {
	case len(t.March.Complete) > 0:
	case t.Estimate.worst() >= t.trustedTolerance():
		return fmt.Sprintf("an estimate above %g can be far too low", linearRange)
	case t.plan.Automatic() && t.hasNarrowSketch() && t.mayWidenSketch():
		return "it was taken along too few directions of this large network"
	}
	return ""
}
