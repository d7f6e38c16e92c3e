package gridless

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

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

func (f DataFile) describe() string {
	parts := []string{fmt.Sprintf("%s: %s from %d of %d rows", f.File, brief(f.Quantities), f.Used, f.Rows)}
	note := func(rows int, fate string) {
		if rows > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", rows, fate))
		}
	}
	note(f.HeldOut, "held out")
	note(f.Unchosen, "not chosen")
	note(f.Outside, "outside the domain")
	note(f.Empty, "without a value")
	note(f.UnitRows, "of units skipped")
	if len(f.UnusedColumns) > 0 {
		parts = append(parts, "unused columns "+brief(f.UnusedColumns))
	}
	return strings.Map(printable, strings.Join(parts, "; "))
}
