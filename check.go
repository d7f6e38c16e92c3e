package gridless

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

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
	if d.Outputs = slices.Concat(numbers, fields); in.Train.Goal != nil {
		d.Goal = in.Train.Goal.Text
	}
	terms := slices.Clone(in.Terms)
	for _, between := range in.Interfaces {
		terms = append(terms, between.Term)
	}
	for _, t := range terms {
		term := Term{Name: t.Name}
		for _, e := range t.Equations {
			term.Equations = append(term.Equations, Equation{e.Name, e.Text, in.Print(e.Unmasked()), e.In})
		}
		d.Terms = append(d.Terms, term)
	}
	return d, nil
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

// String returns what the command check prints. It leaves out the warnings.
func (d *Description) String() string {
	var text strings.Builder
	section := func(name string, lines ...string) {
		if len(lines) > 0 {
			fmt.Fprintf(&text, "%s:\n  %s\n", name, strings.Join(lines, "\n  "))
		}
	}
	if d.Title != "" {
		fmt.Fprintln(&text, strings.Map(printable, d.Title))
	}
	section("axes", describeAxes(d.Axes)...)
	var constants []string
	for _, c := range d.Constants {
		constants = append(constants, c.describe())
	}
	section("constants", constants...)
	section("unknowns", strings.Join(d.Unknowns, ", "))
	if d.Objective != "" {
		section("minimize", strings.Join(strings.Fields(d.Objective), " "))
	}
	for i, t := range d.Terms {
		var lines []string
		for _, e := range t.Equations {
			lines = append(lines, e.describe()...)
		}
		if i > 0 && !strings.HasPrefix(t.Name, "between ") {
			t.Name = "on " + t.Name
		}
		section(t.Name, lines...)
	}
	var files []string
	for _, file := range d.Data {
		files = append(files, file.describe())
	}
	section("tables", d.Tables...)
	section("data", files...)
	section("outputs", d.Outputs...)
	if d.Goal != "" {
		section("goal", d.Goal+", to which the tolerance applies in place of the unknowns")
	}
	if len(d.References) > 0 {
		section("reference", "for "+brief(d.References))
	}
	return text.String() + "plan:\n" + strings.TrimRight(d.Plan.String(), "\n") + "\n"
}

// printable keeps a title from steering the terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

func describeAxes(axes []Axis) (lines []string) {
	for len(axes) > 0 {
		a, size := axes[0], 1
		for a.Vector != "" && size < len(axes) && axes[size].Vector == a.Vector {
			size++
		}
		lo, hi := a.Limits()
		line := fmt.Sprintf("%s in [%.7g, %.7g], %s", cmp.Or(a.Vector, a.Name), lo, hi, a.Role)
		if a.Values != nil {
			var labels []string
			for i := range a.Values.Numbers {
				labels = append(labels, a.Values.Label(i))
			}
			line = fmt.Sprintf("%s in {%s}, %s", a.Name, brief(labels), a.Role)
		}
		if a.Vector != "" {
			line += fmt.Sprintf(", a vector of %d", size)
		}
		if a.Shape != "" {
			line += ", within " + strings.Map(printable, a.Shape)
		}
		if a.IsUnbounded() {
			line += fmt.Sprintf("; from %s = %.7g the diffusion reaches about [%.3g, %.3g]", a.Name, a.Around, a.Lo, a.Hi)
		}
		if a.Periodic {
			line += ", periodic"
		}
		if a.Log {
			line += ", logarithmic"
		}
		lines, axes = append(lines, line), axes[size:]
	}
	return lines
}

func (c Constant) describe() string {
	var values []string
	for _, value := range c.Values {
		values = append(values, fmt.Sprintf("%.7g", value))
	}
	switch {
	case len(values) > 1:
		return fmt.Sprintf("%s = [%s]", c.Name, brief(values))
	case c.AnnealFrom != nil:
		return fmt.Sprintf("%s = %s, annealed from %.7g", c.Name, values[0], *c.AnnealFrom)
	}
	return c.Name + " = " + values[0]
}

func (e Equation) describe() []string {
	const longest = 300
	line := e.Name
	if !strings.HasPrefix(e.Name, e.Text) {
		line += ": " + e.Text
	}
	if e.In != "" {
		line += ", in " + e.In
	}
	residual := []rune(e.Residual)
	if len(residual) > longest {
		residual = append(residual[:longest], '…')
	}
	return []string{line, "  read as " + string(residual) + " = 0"}
}
