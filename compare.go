package gridless

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/runfolder"
)

// Run is a trained network to compare.
type Run struct {
	Name  string
	Model *Model
	// Seconds is the time that training took, or 0 if that is not known.
	Seconds float64
}

// OpenRun reads a model file, or a run folder with the time in its result.json.
func OpenRun(path string) (Run, error) {
	m, err := Open(path)
	var result struct{ Seconds float64 }
	if text, unread := os.ReadFile(filepath.Join(path, runfolder.Result)); unread != nil || json.Unmarshal(text, &result) != nil {
		result.Seconds = 0
	}
	return Run{filepath.Clean(path), m, result.Seconds}, err
}

// CompareOptions says what to compare.
type CompareOptions struct {
	Runs []Run
	// Schemes are the classical methods. The default is EqualDensity(120).
	Schemes []Scheme
	// At fixes each parameter, as in "gamma=1.4", and may name the time of the profiles.
	At string
}

// EqualDensity returns fv1, fv2, and dg of the degrees 2 and 5, each with about so many values across the domain.
func EqualDensity(values int) []Scheme {
	return []Scheme{
		{Method: "fv1", Cells: values}, {Method: "fv2", Cells: values},
		{Method: "dg", Degree: 2, Cells: max(MinCells, values/3)}, {Method: "dg", Degree: 5, Cells: max(MinCells, values/6)},
	}
}

// Comparison sets solutions of one problem side by side. Its JSON is what the command compare prints.
type Comparison struct {
	Title string `json:"title"`
	// Reference says what the errors are measured against.
	Reference  string      `json:"reference"`
	Contenders []Contender `json:"solutions"`
	Warnings   []string    `json:"warnings"`

	Unknowns []string `json:"-"`
	Axes     []Axis   `json:"-"`
	// Profiles run along the axis Across, through the point Through.
	Across  int       `json:"-"`
	Through []float64 `json:"-"`
	// Known holds each unknown's reference along its profile.
	Known [][]Known `json:"-"`
}

// Contender is one solution in a comparison.
type Contender struct {
	Name string `json:"name"`
	// Scheme is nil for a network.
	Scheme *Scheme `json:"scheme,omitempty"`
	// Unknowns counts a network's weights, or the numbers that a classical method computes in all its stages.
	Unknowns int `json:"unknowns"`
	// Seconds is 0 where it is not known.
	Seconds float64          `json:"seconds,omitempty"`
	Errors  map[string]Score `json:"errors"`
	// Columns evaluates the unknowns, at least along the profiles.
	Columns *Columns `json:"-"`
}

// comparer holds what is known of each unknown: points, one after another, and values.
type comparer struct {
	Comparison
	problem       *Problem
	domain        *model.Model
	points, known [][]float64
}

// Compare scores networks and classical methods against the problem's reference, or else against fv2 on a
// finer grid. A method that cannot solve the problem is left out with a warning, if anything else remains.
func Compare(ctx context.Context, p *Problem, o CompareOptions) (*Comparison, error) {
	c, selected, err := newComparer(p, o)
	if err != nil {
		return nil, err
	}
	if o.Schemes == nil {
		o.Schemes = EqualDensity(120)
	}
	system, refusal := p.balanceLaws(selected)
	switch referenced := len(slices.Concat(c.known...)) > 0; {
	case refusal != nil && len(o.Runs) == 0:
		return nil, refusal
	case refusal != nil:
		if !referenced {
			c.Reference = "nothing, as the problem has no reference"
		}
		c.Warnings, o.Schemes = append(c.Warnings, "the classical methods are left out: "+refusal.Error()), nil
	case !referenced:
		if err := c.solveReference(ctx, system, o.Schemes); err != nil {
			return nil, err
		}
	}
	if err := c.addRuns(o.Runs); err != nil {
		return nil, err
	}
	if err := c.addSchemes(ctx, system, o.Schemes); err != nil {
		return nil, err
	}
	return &c.Comparison, nil
}

// newComparer checks the runs, gathers what is known, and also returns the point that the options select.
func newComparer(p *Problem, o CompareOptions) (*comparer, *Points, error) {
	c := &comparer{problem: p, Comparison: Comparison{
		Title: p.inner.Title, Reference: "the problem's reference", Warnings: []string{},
		Unknowns: slices.Clone(p.inner.Names.Unknowns), Axes: slices.Clone(p.inner.Axes),
	}}
	for _, run := range o.Runs {
		if run.Model == nil || !slices.Equal(run.Model.Unknowns(), c.Unknowns) || !slices.EqualFunc(run.Model.Axes(), c.Axes, covers) {
			return nil, nil, mistake("%s has other axes, ranges or unknowns than the problem; name a run of this problem, with the same --set", run.Name)
		}
	}
	selected, err := p.classicPoints(Selection{At: o.At})
	if err != nil {
		return nil, nil, err
	}
	if c.domain, _, err = p.fixParameters(selected); err != nil {
		return nil, nil, err
	}
	c.readReferences()
	return c, selected, c.placeProfiles(selected, o.At)
}

func (c *comparer) addRuns(runs []Run) error {
	for _, run := range runs {
		columns, err := run.Model.Columns()
		if err != nil {
			return err
		}
		c.add(Contender{Name: run.Name, Unknowns: run.Model.weights(), Seconds: run.Seconds, Columns: columns})
		c.warnOfConstants(run)
	}
	return nil
}

// addSchemes only warns of one that cannot solve the problem, unless that leaves nothing to compare.
func (c *comparer) addSchemes(ctx context.Context, system *balanceLaws, schemes []Scheme) error {
	var failure error
	for _, scheme := range schemes {
		switch r, err := system.solve(ctx, ClassicOptions{Scheme: scheme}, c.times()); {
		case err == nil:
			c.add(Contender{Name: schemeName(r.Scheme), Scheme: &r.Scheme, Unknowns: r.Unknowns, Seconds: r.Seconds, Columns: r.Columns})
		case IsMistake(err):
			failure = cmp.Or(failure, err)
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s is left out: %v", schemeName(scheme), err))
		default:
			return err
		}
	}
	if len(c.Contenders) == 0 {
		return cmp.Or(failure, mistake("there is nothing to compare; give a run or a scheme"))
	}
	return nil
}

func covers(run, own Axis) bool { return run.Name == own.Name && run.Lo <= own.Lo && own.Hi <= run.Hi }

func (m *Model) weights() (count int) {
	for _, piece := range m.inner.Pieces {
		count += len(piece.Weights)
	}
	return count
}

func schemeName(s Scheme) string {
	s.Method = cmp.Or(s.Method, "fv2")
	if s.Degree > 0 {
		return fmt.Sprintf("%s %d, %d cells", s.Method, s.Degree, s.Cells)
	}
	return fmt.Sprintf("%s, %d cells", s.Method, s.Cells)
}

func (c *comparer) warnOfConstants(run Run) {
	for _, own := range c.problem.inner.Names.Constants {
		for _, other := range run.Model.inner.Names.Constants {
			if own.Name == other.Name && !slices.Equal(own.Values, other.Values) {
				c.Warnings = append(c.Warnings, fmt.Sprintf("%s was solved with another value of %s", run.Name, own.Name))
			}
		}
	}
}

// add scores a contender.
func (c *comparer) add(e Contender) {
	e.Errors = map[string]Score{}
	width := len(c.Unknowns)
	for j, known := range c.known {
		all, found := make([]float64, len(known)*width), make([]float64, len(known))
		e.Columns.evalSerial(all, c.points[j])
		for row := range found {
			found[row] = all[row*width+j]
		}
		if len(known) > 0 {
			e.Errors[c.Unknowns[j]] = model.Compare(found, known)
		}
	}
	c.Contenders = append(c.Contenders, e)
}
