package gridless

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/table"
)

// Selection names points as the command's flags do. Together its parts must give
// every axis. A component such as x1 takes precedence over its vector axis x.
type Selection struct {
	// At fixes axes, as in "x=pi/2,t=0.1". One number fills a vector axis, and so does "x=[0,1]".
	At string
	// Grid spreads points over whole axes, ends included, as in "x=201,t=11"; in the logarithm for a log parameter.
	Grid string
	// Table is a CSV file with a column for each axis that At leaves out, and TableName labels its mistakes.
	Table     io.Reader
	TableName string
}

// Points returns the points of a selection, or DefaultPoints for the empty one.
func (m *Model) Points(s Selection) (*Points, error) {
	if s.isEmpty() {
		return m.DefaultPoints(), nil
	}
	return s.points(m.inner.Names, nil)
}

func (s Selection) isEmpty() bool { return s.At == "" && s.Grid == "" && s.Table == nil }

// points takes the axes that the selection leaves out from the defaults, by name.
func (s Selection) points(names problem.Names, defaults map[string]coordinates) (*Points, error) {
	if s.Grid != "" && s.Table != nil {
		return nil, mistake("--grid and --points cannot be combined; use one of them, with --at for the other axes")
	}
	c := chooser{names, map[string]coordinates{}, map[string][]coordinates{}}
	if err := cmp.Or(c.read("--at", s.At, c.fixed), c.read("--grid", s.Grid, c.even)); err != nil {
		return nil, err
	}
	p := &Points{axes: names.Axes, count: 1}
	if s.Table != nil {
		var err error
		if p.count, err = c.readTable(cmp.Or(s.TableName, "points"), s.Table); err != nil {
			return nil, err
		}
	}
	var missing []string
	for _, a := range names.Axes {
		along, ok := c.byAxis[a.Name]
		if parts := c.byVector[a.Vector]; len(parts) > 0 {
			c.byVector[a.Vector] = parts[1:]
			if !ok {
				along, ok = parts[0], true
			}
		}
		if !ok {
			along, ok = defaults[a.Name]
		}
		if !ok {
			missing = append(missing, a.Name)
		}
		p.along, p.count = append(p.along, along), p.count*max(along.count, 1)
		if p.count > MaxGridPoints {
			return nil, mistake("--grid has more than 1e9 points; use fewer, or fix some axes with --at")
		}
	}
	if len(missing) > 0 {
		return nil, mistake("the points have no value for %s; add --at %s=VALUE, --grid %[2]s=COUNT or a column of --points",
			brief(missing), missing[0])
	}
	return p, nil
}

// chooser collects what a selection says about each name.
type chooser struct {
	names    problem.Names
	byAxis   map[string]coordinates
	byVector map[string][]coordinates
}

// read takes a list of NAME=VALUE items. Parse returns the coordinates of an axis, or of each component of a vector axis.
func (c *chooser) read(flag, list string, parse func(text string, size int) ([]coordinates, error)) error {
	for _, item := range splitItems(list) {
		name, text, found := strings.Cut(item, "=")
		if name = strings.TrimSpace(name); !found || name == "" || strings.TrimSpace(text) == "" {
			return mistake("%s %q does not have the form AXIS=VALUE; write it like %[1]s %[3]s=2", flag, item, c.names.Axes[0].Name)
		}
		name = c.declared(name)
		var all []string
		size := 0
		for _, a := range c.names.Axes {
			all = append(all, a.Name)
			if a.Name == name || a.Vector == name {
				size++
			}
		}
		if _, given := c.byAxis[name]; given || c.byVector[name] != nil {
			return mistake("%s: the axis %s is given twice", flag, name)
		}
		if size == 0 {
			return mistake("%s: there is no axis %q; the axes are %s", flag, name, brief(all))
		}
		parts, err := parse(text, size)
		if err != nil {
			return mistake("%s %s: %w", flag, item, err)
		}
		if slices.Contains(all, name) {
			c.byAxis[name] = parts[0]
		} else {
			c.byVector[name] = parts
		}
	}
	return nil
}

// declared returns the axis that a name looks like, unless one has that very name.
func (c *chooser) declared(name string) string {
	meant := name
	for _, a := range c.names.Axes {
		if a.Name == name {
			return name
		}
		if syntax.Plain(a.Name) == syntax.Plain(name) {
			meant = a.Name
		}
	}
	return meant
}

func (c *chooser) fixed(text string, size int) ([]coordinates, error) {
	values, _, err := c.names.Expression(text)
	if err != nil {
		return nil, err
	}
	if len(values) != 1 && len(values) != size {
		return nil, mistake("%d numbers do not fit an axis of dimension %d", len(values), size)
	}
	parts := make([]coordinates, size)
	for i := range parts {
		n := values[i%len(values)]
		if n.Kind != expr.Const || !num.Finite(n.Value) {
			return nil, mistake("a coordinate must be a finite number, or a formula of constants")
		}
		parts[i].fixed = n.Value
	}
	return parts, nil
}

func (c *chooser) even(text string, size int) ([]coordinates, error) {
	count, err := c.names.Number(text)
	if err != nil {
		return nil, err
	}
	if count != math.Trunc(count) || count < 2 || count > MaxGridPoints {
		return nil, mistake("the count must be a whole number from 2 to 1e9; for one value use --at")
	}
	return slices.Repeat([]coordinates{{count: int(count)}}, size), nil
}

func (c *chooser) readTable(name string, input io.Reader) (rows int, err error) {
	var wanted []string
	for _, a := range c.names.Axes {
		wanted = append(wanted, a.Name)
	}
	t, err := table.Request{Wanted: wanted, Words: problem.Words(c.names.Axes)}.Read(name, input)
	if err != nil {
		return 0, inputError{err}
	}
	for _, axis := range wanted {
		if _, given := c.byAxis[axis]; given && t.Columns[axis] != nil {
			return 0, mistake("the axis %s is given twice, by --at and by a column of %s", axis, name)
		}
		if t.Columns[axis] != nil {
			c.byAxis[axis] = coordinates{column: t.Columns[axis]}
		}
	}
	return t.Rows, nil
}

// splitItems cuts a list at the commas that are outside all brackets.
func splitItems(list string) (items []string) {
	if list == "" {
		return nil
	}
	depth, start := 0, 0
	for i, r := range list {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case r == ',' && depth == 0:
			items, start = append(items, list[start:i]), i+1
		}
	}
	return append(items, list[start:])
}

// brief joins names, and leaves out the middle of a long list.
func brief(names []string) string {
	if len(names) > 8 {
		names = slices.Concat(names[:4], []string{"..."}, names[len(names)-2:])
	}
	return strings.Join(names, ", ")
}

// Choice is what a selection says of one axis. The zero value is nothing.
type Choice struct {
	// Fixed is set if At gives the axis its Value.
	Fixed bool
	Value float64
	// Count is that of Grid.
	Count int
	// Column is that of Table.
	Column []float64
}

// Choices reads a selection that may leave axes out, and returns a choice for each of Model.Axes.
func (m *Model) Choices(s Selection) ([]Choice, error) {
	open := map[string]coordinates{}
	for _, a := range m.inner.Names.Axes {
		open[a.Name] = coordinates{fixed: math.NaN()}
	}
	points, err := s.points(m.inner.Names, open)
	if err != nil {
		return nil, err
	}
	choices := make([]Choice, len(points.along))
	for i, c := range points.along {
		choices[i] = (Choice{Count: c.count, Column: c.column})
		if c.count == 0 && c.column == nil && !math.IsNaN(c.fixed) {
			choices[i] = Choice{Fixed: true, Value: c.fixed}
		}
	}
	return choices, nil
}
