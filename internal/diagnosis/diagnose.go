package diagnosis

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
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
	residual, slopes, err := x.withBestNumbers(e.Residual)
	if err != nil {
		return err
	}
	entries := newLibrary(x.original, x.g, residual)
	formulas, costs := append([]*expr.Node{residual, x.sizeOfTerms(residual)}, slopes...), []float64{}
	for i := range entries {
		entries[i].formula = x.resolved(entries[i].formula, nil)
		formulas, costs = append(formulas, entries[i].formula), append(costs, entries[i].cost)
	}
	means, err := x.means(x.model, formulas)
	if err != nil {
		return err
	}
	if err := x.describe(residual, v); err != nil {
		return errors.New("the equation " + e.Name + " " + err.Error())
	}
	// The noise is that of the corrected equation, so the terms are chosen again once that is known.
	const rounds = 2
	sizes, whole := mat.Col(nil, 1, means), residual
	for round := 0; ; round++ {
		scatter, err := x.scatter(whole)
		if err != nil {
			return err
		}
		noise := x.noise(scatter, sizes)
		columns := make([][]float64, len(formulas))
		for i := range columns {
			columns[i] = floats.DivTo(make([]float64, len(noise)), mat.Col(nil, i, means), noise)
		}
		forced, optional := columns[2:2+len(slopes)], columns[2+len(slopes):]
		r := newRegression(columns[0], forced, optional, costs)
		chosen := r.choose()
		used := r.independent(forced, chosen)
		coefficients := solve(used, mat.NewDense(len(noise), 1, columns[0]))
		if round+1 < rounds && len(chosen.members) > 0 {
			for i, member := range chosen.members {
				whole = x.g.Sub(whole, x.g.Scale(coefficients.At(i, 0), entries[member].formula))
			}
			continue
		}
		scatter.Apply(func(bump, _ int, value float64) float64 { return value / noise[bump] }, scatter)
		shifts := solve(used, scatter)
		for i, member := range chosen.members {
			// A misfit above the noise makes the coefficient that much less sure.
			stderr := rms(shifts.RawRowView(i)) * math.Sqrt(max(1, chosen.misfit()))
			term := Term{Term: entries[member].text, Coefficient: coefficients.At(i, 0), Stderr: stderr, Meaning: entries[member].meaning}
			for _, rival := range r.rivals(chosen, member) {
				term.Alternatives = append(term.Alternatives, entries[rival].text)
			}
			v.Terms = append(v.Terms, term)
		}
		v.Significance, v.Remaining, v.Complete = math.Sqrt(r.start.misfit()), math.Sqrt(chosen.misfit()), chosen.misfit() < withinNoise
		v.Sufficient, v.Corrected = v.Complete && len(v.Terms) == 0, corrected(e, v.Terms)
		v.Detectable = min(1, math.Sqrt(withinNoise)/rms(columns[1]))
		return nil
	}
}

// independent returns the columns of a subset, and then those of the forced ones that add something.
func (r *regression) independent(forced [][]float64, s *subset) (columns [][]float64) {
	for _, member := range s.members {
		columns = append(columns, r.columns[member])
	}
	spanned := &subset{rest: s.rest}
	for _, column := range forced {
		if grown := spanned.with(column); grown != nil {
			columns, spanned = append(columns, column), grown
		}
	}
	return columns
}

// solve returns the least-squares coefficients of some independent columns, a row for each, for several targets.
func solve(columns [][]float64, targets *mat.Dense) *mat.Dense {
	var coefficients mat.Dense
	if len(columns) == 0 {
		return &coefficients
	}
	design := mat.NewDense(len(columns[0]), len(columns), nil)
	for i, column := range columns {
		design.SetCol(i, floats.ScaleTo(make([]float64, len(column)), 1/rms(column), column))
	}
	_ = coefficients.Solve(design, targets) // it only complains of columns that are nearly dependent
	for i, column := range columns {
		floats.Scale(1/rms(column), coefficients.RawRowView(i))
	}
	return &coefficients
}

// noise returns the standard deviation of each bump's mean. The fit's own error is a share of the terms there, or of their usual size.
func (x *examiner) noise(scatter *mat.Dense, sizes []float64) []float64 {
	noise, usual := make([]float64, len(sizes)), rms(sizes)
	for i, size := range sizes {
		noise[i] = max(math.Hypot(rms(scatter.RawRowView(i)), x.accuracy*max(size, usual)), math.SmallestNonzeroFloat32)
	}
	return noise
}

// sizeOfTerms returns a formula for the size of a residual's terms.
func (x *examiner) sizeOfTerms(residual *expr.Node) *expr.Node {
	if factor, rest := expr.Split(residual); rest != nil && rest.Kind == expr.Add {
		return x.g.Scale(math.Abs(factor), x.g.Add(x.sizeOfTerms(rest.Args[0]), x.sizeOfTerms(rest.Args[1])))
	}
	return x.g.Call("abs", residual)
}

// describe gives the size of the mismatch, and where it lies.
func (x *examiner) describe(residual *expr.Node, v *Verdict) error {
	const tail = 0.05
	values, err := x.values(x.model, []*expr.Node{residual})
	if v.RMS, v.Mean = rms(values), stat.Mean(values, nil); err != nil || !num.Finite(v.RMS) {
		return errors.New("is not finite on the fit to the data; give the unknowns bounds, such as u > 0")
	}
	v.Within = map[string][2]float64{}
	for axis, a := range x.Axes {
		if v.RMS == 0 || len(x.Axes) > mostFields {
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

func rms(values []float64) float64 {
	return floats.Norm(values, 2) / math.Sqrt(float64(len(values)))
}
