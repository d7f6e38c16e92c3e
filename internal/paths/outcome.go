package paths

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/train"
)

// Outcome is what a run leaves. With a goal, the estimate of the unknown is that of the goal.
type Outcome struct {
	train.Outcome
	plan   *Plan
	anchor *Anchor
}

// ErrorOf returns the estimated error of an expression, or nil unless that is a function of the value which Monte Carlo has corrected.
func (o *Outcome) ErrorOf(expression string) *float64 {
	f, point := o.plan.readPointFunction(expression)
	if o.anchor == nil || f == nil || !slices.Equal(point, o.plan.origin) {
		return nil
	}
	_, slope := f.at(o.anchor.Value)
	return new(math.Abs(slope) * o.anchor.error())
}

func (t *trainer) conclude(v *Verdict, stop string) *Outcome {
	o := &Outcome{Outcome: train.Outcome{Status: train.Unconverged, Steps: t.Step, Weights: len(t.Weights), History: t.History}, plan: t.Plan}
	reason := []string{stop}
	if t.hasConverged(v) {
		o.Status, reason = train.Converged, nil
	} else if t.ctx.Err() != nil {
		o.Status = train.Interrupted
	}
	weights, correction := t.Weights, 0.0
	if v.exists() {
		weights, correction, o.Estimate, o.Distances = v.Weights, v.Origin.Correction, []float64{v.relative()}, []float64{v.Error}
		if t.isAnchored() {
			o.anchor = &v.Origin
		}
		if t.goal != nil {
			o.Goal = max(v.relative(), math.SmallestNonzeroFloat64)
		}
	}
	o.Reason = strings.Join(append(reason, t.describeVerdict(v)...), "; ")
	o.Model = &model.Model{Title: t.Problem.Title, Names: t.Problem.Names, Pieces: []model.Piece{{Ansatz: t.resolved(correction), Weights: weights}}}
	return o
}

// describeVerdict says how large the error is, what that covers, and what to try.
func (t *trainer) describeVerdict(v *Verdict) []string {
	if !v.exists() {
		return []string{"there is no estimate of the error"}
	}
	side := "above"
	if t.hasConverged(v) {
		side = "below"
	}
	remarks := []string{fmt.Sprintf("the estimated error %.2g is %s the tolerance %g", v.relative(), side, t.tolerance), t.coverage()}
	if v.Scale == t.size {
		remarks = append(remarks, fmt.Sprintf("that is about zero or constant, so the error is relative to the expected size %.3g", t.size))
	}
	if t.isAnchored() {
		remarks = append(remarks, t.describeOrigin(v))
	}
	if v.Unseen > t.tolerance*v.Scale {
		remarks = append(remarks, fmt.Sprintf("an event that hardly any path meets may add %.2g to %s", v.Unseen, t.Problem.Unknowns[0].Name))
	}
	if v.Breach > t.tolerance*v.Scale {
		remarks = append(remarks, "the solution passes the bounds of "+t.Problem.Unknowns[0].Name+"; remove them, or state an obstacle as a condition at domain")
	} else if !t.hasConverged(v) && t.goal == nil && t.isUnbounded() {
		remarks = append(remarks, "if one value is all that matters, name it as train.goal")
	}
	return remarks
}

func (t *trainer) describeOrigin(v *Verdict) string {
	a, place := v.Origin, "the goal's point"
	if t.goal == nil {
		place = fmt.Sprintf("around and t = %g", t.origin[t.Time])
	}
	text := fmt.Sprintf("at %s, %d paths of %d steps give %s = %.7g ± %.2g (sampling %.2g, time step %.2g, network %.2g)",
		place, a.Paths, 2*v.Strides, t.Problem.Unknowns[0].Name, a.Value, a.error(), a.Sampling, a.Stepping, a.Network)
	if t.Obstacle != nil {
		text += fmt.Sprintf(", and the dual bound is %.5g", a.Dual)
	}
	return text
}
