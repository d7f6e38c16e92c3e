package gridless

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gridless-pde/gridless/internal/diagnosis"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/train"
)

// Diagnosis says whether a problem's equations explain its data and, if not, what they lack.
type Diagnosis struct {
	Sufficient bool `json:"sufficient"`
	// Equations holds a verdict for each, under its name or else its text. Names lists those in the file's order.
	Equations map[string]Verdict `json:"equations"`
	Names     []string           `json:"-"`
	// Questions answers the six of Michoski and others (arXiv 1905.04351) in words.
	Questions []Question `json:"questions"`
	// Data compares the data with a smooth fit that knows no equation.
	Data     []Misfit `json:"data"`
	Seconds  float64  `json:"seconds"`
	Warnings []string `json:"warnings"`
}

// Verdict is what the data say of one equation. Its fields are those of the JSON, which docs/reference/commands.md describes.
type Verdict = diagnosis.Verdict

// MissingTerm is one of Verdict.Terms. Its fields are Term, Coefficient, Stderr, Meaning and Alternatives.
type MissingTerm = diagnosis.Term

// diagnosisSeconds is the default budget of the fit.
const diagnosisSeconds = 50

// Diagnose fits a network to the problem's data alone, and tests the equations on it. Of the options it
// takes those that steer training, with a default of 50 seconds; it writes no folder. Cancelling the context is an error.
func Diagnose(ctx context.Context, p *Problem, o Options) (*Diagnosis, error) {
	if o.Start.IsZero() {
		o.Start = time.Now()
	}
	o.Seconds = cmp.Or(o.Seconds, p.inner.Train.Seconds, diagnosisSeconds)
	surrogate, err := p.surrogate(o)
	if err != nil {
		return nil, err
	}
	outcome, tolerance, err := fitSurrogate(ctx, surrogate, o)
	if err != nil {
		return nil, err
	}
	verdicts, err := surrogate.Examine(outcome, tolerance)
	if err != nil {
		return nil, inputError{err}
	}
	d := &Diagnosis{Sufficient: true, Equations: map[string]Verdict{}, Data: misfitsOf(surrogate.Problem,
		outcome.Findings), Warnings: p.dataWarnings()}
	for i, e := range p.inner.Terms[0].Equations {
		d.add(e.Name, verdicts[i])
	}
	const rough = 0.03
	if outcome.Findings.Distance > rough {
		d.Warnings = append(d.Warnings, "the fit to the data is rough, and so may the diagnosis be: "+outcome.Reason)
	}
	d.Questions, d.Seconds = d.answer(), seconds(time.Since(o.Start))
	return d, nil
}

// fitSurrogate trains on the data alone, and also returns the tolerance that it aimed at.
func fitSurrogate(ctx context.Context, s *diagnosis.Surrogate, o Options) (outcome *train.Outcome, tolerance float64, err error) {
	chosen, err := (&Problem{s.Problem}).plan(o)
	if err != nil {
		return nil, 0, err
	}
	planned, ok := chosen.(*collocation)
	if !ok {
		return nil, 0, mistake("diagnose needs a bounded domain")
	}
	outcome, err = train.Solve(ctx, planned.Plan, o.training())
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, 0, err
	}
	if outcome.Estimate == nil || outcome.Findings.Draws == nil {
		return nil, 0, errors.New("the data could not be fitted: " + outcome.Reason)
	}
	return outcome, planned.Tolerance, nil
}

// add records the verdict on the next equation.
func (d *Diagnosis) add(name string, v Verdict) {
	if slices.Contains(d.Names, name) {
		name = fmt.Sprintf("%s (%d)", name, len(d.Names)+1)
	}
	d.Names = append(d.Names, name)
	d.Equations[name] = v
	d.Sufficient = d.Sufficient && v.Sufficient
	if isHardlyTested(v) {
		d.Warnings = append(d.Warnings, name+" is hardly tested: the data are too few or too noisy for its derivatives")
	}
}

func isHardlyTested(v Verdict) bool { return v.Sufficient && v.Detectable == 1 }

func (p *Problem) surrogate(o Options) (*diagnosis.Surrogate, error) {
	switch in := p.inner; {
	case o.Cluster != nil:
		return nil, mistake("MPI ranks cannot share a diagnosis; leave out Cluster")
	case len(in.Data) == 0:
		return nil, mistake("diagnose needs measurements; add the key data")
	case len(in.Terms[0].Equations) == 0:
		return nil, mistake("diagnose needs equations to test; to find them from nothing, start from one such as %s_t = 0", in.Unknowns[0].Name)
	case in.Eigen != nil || in.Objective != nil || len(in.Interfaces) > 0:
		return nil, mistake("diagnose cannot test a problem with eigen, minimize or several materials")
	case o.Output != "" || o.Resume || o.From != nil:
		return nil, mistake("diagnose has no run folder, and starts from no other run")
	}
	return diagnosis.NewSurrogate(p.inner)
}

// dataWarnings returns those of the problem that concern its data. Its conditions play no part in a diagnosis.
func (p *Problem) dataWarnings() []string {
	warnings := []string{}
	for _, w := range p.inner.Warnings {
		if slices.ContainsFunc(p.inner.Data, func(set problem.Dataset) bool { return set.Position == w.Position }) {
			warnings = append(warnings, w.Error())
		}
	}
	return warnings
}
