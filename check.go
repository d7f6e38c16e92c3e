package gridless

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Description is what was understood of a problem, and how it would be solved.
type Description struct {
	Title     string     `json:"title"`
	Axes      []Axis     `json:"axes"`
	Constants []Constant `json:"constants"`
	// Unknowns holds each name with its bounds, as in "rho > 0".
	Unknowns []string `json:"unknowns"`
	// Objective is what is minimized, if anything.
	Objective string `json:"objective,omitempty"`
	// Terms starts with the equations, and goes on with each face that has conditions.
	Terms []Term `json:"terms"`
	// Tables describes each function from a file.
	Tables []string   `json:"tables,omitempty"`
	Data   []DataFile `json:"data,omitempty"`
	// Outputs holds the expressions to report, and Goal the one that the tolerance applies to, if any.
	Outputs []string `json:"outputs,omitempty"`
	Goal    string   `json:"goal,omitempty"`
	// References names the unknowns that have one.
	References []string `json:"references"`
	Plan       Plan     `json:"plan"`
	Warnings   []string `json:"warnings"`
}

// Plan holds the scales, network, points, optimizer and memory that were chosen.
type Plan = plan.Summary

// Constant is a number, or a vector or matrix in row order.
type Constant struct {
	Name   string    `json:"name"`
	Values []float64 `json:"values"`
	// AnnealFrom is where an annealed constant starts.
	AnnealFrom *float64 `json:"anneal_from,omitempty"`
}

// Term is the equations that hold in one place.
type Term struct {
	Name      string     `json:"name"`
	Equations []Equation `json:"equations"`
}

// Equation is one scalar equation, as typed and as the residual that training drives to zero.
type Equation struct {
	Name     string `json:"name"`
	Text     string `json:"text"`
	Residual string `json:"residual"`
	// In names the materials that it holds in, unless that is all of them.
	In string `json:"in,omitempty"`
}

// Check plans a run without training or writing anything. It finds every mistake in the problem that Solve would.
func (p *Problem) Check(o Options) (*Description, error) {
	m, err := p.plan(o)
	if err != nil {
		return nil, err
	}
	in := m.planned()
	d := &Description{
		Title: in.Title, Axes: slices.Clone(in.Axes), Constants: p.constants(), References: []string{},
		Plan: m.Summary(), Warnings: p.Warnings(), Tables: p.describeTables(), Data: p.Data(),
	}
	if in.Objective != nil {
		d.Objective = in.Objective.Text
	}
	for _, u := range in.Unknowns {
		if u.Auxiliary {
			continue
		}
		d.Unknowns = append(d.Unknowns, withBounds(u)+describeKind(in, u))
		if p.HasReference(u.Name) {
			d.References = append(d.References, u.Name)
		}
	}
	numbers, fields := p.Outputs()
	d.Outputs = slices.Concat(numbers, fields)
	if in.Train.Goal != nil {
		d.Goal = in.Train.Goal.Text
	}
	for _, t := range allTerms(in) {
		term := Term{Name: t.Name}
		for _, e := range t.Equations {
			term.Equations = append(term.Equations, Equation{e.Name, e.Text, in.Print(e.Unmasked()), e.In})
		}
		d.Terms = append(d.Terms, term)
	}
	return d, nil
}

// allTerms returns the equations, the conditions, and what joins the materials.
func allTerms(p *problem.Problem) []problem.Term {
	terms := slices.Clone(p.Terms)
	for _, between := range p.Interfaces {
		terms = append(terms, between.Term)
	}
	return terms
}

func (p *Problem) constants() []Constant {
	constants := []Constant{}
	for _, c := range p.inner.Names.Constants {
		constant := Constant{Name: c.Name, Values: slices.Clone(c.Values)}
		if i := slices.Index(p.Annealed(), c.Name); i >= 0 {
			constant.AnnealFrom = new(p.inner.Annealed[i].From)
		}
		constants = append(constants, constant)
	}
	return constants
}

// describeKind says how an unknown differs from a field of all axes.
func describeKind(p *problem.Problem, u problem.Unknown) string {
	var notes, axes []string
	for _, axis := range u.Of {
		axes = append(axes, p.Axes[axis].Name)
	}
	if len(axes) > 0 {
		notes = append(notes, "of "+brief(axes))
	}
	if u.In != "" {
		notes = append(notes, "in "+u.In)
	}
	if u.Fitted {
		notes = append(notes, "fitted from "+p.Print(u.Guess))
	}
	if len(notes) == 0 {
		return ""
	}
	return " (" + strings.Join(notes, "; ") + ")"
}

func withBounds(u problem.Unknown) string {
	switch below, above := !math.IsInf(u.Min, 0), !math.IsInf(u.Max, 0); {
	case below && above:
		return fmt.Sprintf("%g < %s < %g", u.Min, u.Name, u.Max)
	case below:
		return fmt.Sprintf("%s > %g", u.Name, u.Min)
	case above:
		return fmt.Sprintf("%s < %g", u.Name, u.Max)
	}
	return u.Name
}

func (p *Problem) describeTables() (lines []string) {
	for _, t := range p.inner.Names.Tables {
		interpolation := "linear"
		if t.Cubic {
			interpolation = "cubic"
		}
		line := fmt.Sprintf("%s(%s) from %s, %s", t.Name, strings.Join(t.Arguments, ", "), t.File, interpolation)
		for i, name := range t.Arguments {
			lo, hi := t.Range(i)
			line += fmt.Sprintf(", %d values of %s in [%.7g, %.7g]", len(t.Knots[i]), name, lo, hi)
		}
		lines = append(lines, strings.Map(printable, line))
	}
	return lines
}
