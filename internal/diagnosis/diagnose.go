package diagnosis

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/train"
)

// Verdict is what the data say of one equation. Its mismatch is its left side less its right, on the fit, with the sources at zero.
type Verdict struct {
	// Sufficient is set if the mismatch is no more than the noise would cause.
	Sufficient bool `json:"sufficient"`
	// Supplies names the unknown without data that the equation was trusted to give. It is then not tested.
	Supplies string `json:"supplies,omitempty"`
	// RMS and Mean are those of the mismatch where there are data, and Within holds the range of each axis that has 90% of its square.
	RMS    float64               `json:"rms"`
	Mean   float64               `json:"mean"`
	Within map[string][2]float64 `json:"within,omitempty"`
	// Significance is the weak mismatch over its noise, and Remaining the same once the Terms are added.
	Significance float64 `json:"significance"`
	Remaining    float64 `json:"remaining"`
	// Detectable is about the smallest term that would show, relative to the equation's own.
	Detectable float64 `json:"detectable"`
	// Terms are to be added to the right side. Complete is set if they leave only noise.
	Terms    []Term `json:"terms"`
	Complete bool   `json:"complete"`
	// Corrected is the equation with them, as a problem file takes it.
	Corrected string `json:"corrected"`
}

// Term is one that an equation lacks.
type Term struct {
	Term        string  `json:"term"`
	Coefficient float64 `json:"coefficient"`
	Stderr      float64 `json:"stderr"`
	Meaning     string  `json:"meaning"`
	// Alternatives would fit about as well in its place.
	Alternatives []string `json:"alternatives,omitempty"`
}

// examiner judges the equations of a problem on a fit.
type examiner struct {
	*Surrogate
	*weakForm
	g *expr.Graph
	// accuracy is the share of an equation's terms within which the fit itself may be wrong.
	accuracy float64
}

// Examine returns a verdict for each equation, given a run of the surrogate that has an estimate, and its tolerance.
func (s *Surrogate) Examine(fit *train.Outcome, tolerance float64) ([]Verdict, error) {
	const ofDerivatives = 3 // which are less accurate than values, even under a bump
	// What training has left undone counts as more noise.
	louder := 1.0
	for k, scatter := range fit.Findings.Scatter {
		if !s.Unknowns[k].IsNumber() && scatter > 0 {
			louder = max(louder, math.Hypot(1, fit.Distances[k]/scatter))
		}
	}
	var draws [][]float64
	for _, draw := range fit.Findings.Draws {
		draws = append(draws, floats.ScaleTo(make([]float64, len(draw)), louder, draw))
	}
	x := &examiner{s, newWeakForm(s.original, fit.Model, draws), expr.NewGraph(), ofDerivatives * tolerance}
	if len(x.bumps) == 0 {
		return nil, errors.New("the rows of the data enclose no part of the domain")
	}
	verdicts := make([]Verdict, len(s.supplies))
	for i, e := range s.original.Terms[0].Equations {
		v := &verdicts[i]
		v.Terms, v.Corrected = []Term{}, corrected(e, nil)
		if v.Supplies = s.supplies[i]; v.Supplies != "" {
			v.Sufficient, v.Complete = true, true
		} else if err := x.examine(e, v); err != nil {
			return nil, err
		}
	}
	return verdicts, nil
}

func (x *examiner) examine(e problem.Equation, v *Verdict) error {
	residual, slopes, err := x.withBestNumbers(x.gauged(x.original.WithoutSources(x.g, e.Residual)))
	if err != nil {
		return err
	}
	q := &inquiry{entries: newLibrary(x.original, x.g, residual), numbers: len(slopes)}
	formulas := append([]*expr.Node{residual, x.sizeOfTerms(residual)}, slopes...)
	for i := range q.entries {
		q.entries[i].formula = x.resolved(q.entries[i].formula, nil)
		formulas = append(formulas, q.entries[i].formula)
	}
	if q.means, err = x.means(x.model, formulas); err != nil {
		return err
	}
	if err := x.describe(e, residual, v); err != nil {
		return err
	}
	found, err := x.explain(q, residual)
	if err == nil && len(found.chosen.members) > 0 {
		// The noise is that of the corrected equation, so the terms are chosen again once that is known.
		for i, member := range found.chosen.members {
			residual = x.g.Sub(residual, x.g.Scale(found.coefficients.At(i, 0), q.entries[member].formula))
		}
		found, err = x.explain(q, residual)
	}
	if err != nil {
		return err
	}
	misfit := found.chosen.misfit()
	v.Terms, v.Significance, v.Remaining, v.Complete = found.terms(q.entries), math.Sqrt(found.start.misfit()), math.Sqrt(misfit), misfit < withinNoise
	v.Sufficient, v.Corrected = v.Complete && len(v.Terms) == 0, corrected(e, v.Terms)
	v.Detectable = min(1, math.Sqrt(withinNoise)/found.size)
	return nil
}

// sizeOfTerms returns a formula for the size of a residual's terms.
func (x *examiner) sizeOfTerms(residual *expr.Node) *expr.Node {
	if factor, rest := expr.Split(residual); rest != nil && rest.Kind == expr.Add {
		return x.g.Scale(math.Abs(factor), x.g.Add(x.sizeOfTerms(rest.Args[0]), x.sizeOfTerms(rest.Args[1])))
	}
	return x.g.Call("abs", residual)
}

// describe gives the size of the mismatch, and where it lies.
func (x *examiner) describe(e problem.Equation, residual *expr.Node, v *Verdict) error {
	const tail = 0.05
	values, err := x.values(x.model, []*expr.Node{residual})
	if err != nil {
		return err
	}
	if v.RMS, v.Mean = rms(values), stat.Mean(values, nil); !num.Finite(v.RMS) {
		return errors.New("the equation " + e.Name + " is not finite on the fit to the data; give the unknowns bounds, such as u > 0")
	}
	v.Within = map[string][2]float64{}
	for axis, a := range x.Axes {
		if v.RMS == 0 || len(x.Axes) > fewAxes {
			break
		}
		coordinates, squares := make([]float64, len(values)), make([]float64, len(values))
		for i, value := range values {
			coordinates[i], squares[i] = x.points[i*len(x.Axes)+axis], value*value
		}
		stat.SortWeighted(coordinates, squares)
		v.Within[a.Name] = [2]float64{stat.Quantile(tail, stat.Empirical, coordinates, squares), stat.Quantile(1-tail, stat.Empirical, coordinates, squares)}
	}
	return nil
}
