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
	if o.Cluster != nil {
		return nil, mistake("MPI ranks cannot share a diagnosis; leave out Cluster")
	}
	surrogate, err := p.surrogate(o)
	if err != nil {
		return nil, err
	}
	o.Seconds = cmp.Or(o.Seconds, p.inner.Train.Seconds, diagnosisSeconds)
	chosen, err := (&Problem{surrogate.Problem}).plan(o)
	if err != nil {
		return nil, err
	}
	planned, ok := chosen.(*collocation)
	if !ok {
		return nil, mistake("diagnose needs a bounded domain")
	}
	options := train.Options{Threads: o.Threads, GPU: o.Device == "cuda", Start: o.Start}
	if o.Progress != nil {
		options.Progress = func(step train.Progress) { o.Progress(Progress(step)) }
	}
	outcome, err := train.Solve(ctx, planned.Plan, options)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	} else if outcome.Findings.Draws == nil {
		return nil, errors.New("the data could not be fitted: " + outcome.Reason)
	}
	verdicts, err := surrogate.Examine(outcome, planned.Tolerance)
	if err != nil {
		return nil, inputError{err}
	}
	d := &Diagnosis{Sufficient: true, Equations: map[string]Verdict{}, Data: misfitsOf(surrogate.Problem, outcome.Findings), Warnings: p.dataWarnings()}
	for i, e := range p.inner.Terms[0].Equations {
		name := e.Name
		if slices.Contains(d.Names, name) {
			name = fmt.Sprintf("%s (%d)", name, i+1)
		}
		d.Names, d.Equations[name], d.Sufficient = append(d.Names, name), verdicts[i], d.Sufficient && verdicts[i].Sufficient
	}
	for _, name := range d.Names {
		if v := d.Equations[name]; v.Sufficient && v.Detectable == 1 {
			d.Warnings = append(d.Warnings, name+" is hardly tested: the data are too few or too noisy for its derivatives")
		}
	}
	const rough = 0.03
	if outcome.Findings.Distance > rough {
		d.Warnings = append(d.Warnings, "the fit to the data is rough, and so may the diagnosis be: "+outcome.Reason)
	}
	d.Questions, d.Seconds = d.answer(), float64(time.Since(o.Start).Microseconds())/1e6
	return d, nil
}

func (p *Problem) surrogate(o Options) (*diagnosis.Surrogate, error) {
	switch in := p.inner; {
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
