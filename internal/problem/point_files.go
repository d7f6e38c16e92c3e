package problem

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/table"
)

// readRows reads a file of points, with the columns of a request. It returns the rows that agree
// with the pinned axes and with the constants that have a column, or nil after a mistake.
func (r *reader) readRows(it *document.Item, request table.Request, pins map[int]float64) (*table.Table, []int) {
	selectors := map[string]float64{}
	labels := request.Words
	request.Words = Words(r.Axes)
	maps.Copy(request.Words, labels)
	for _, c := range r.names().Constants {
		if len(c.Shape) == 0 {
			selectors[c.Name] = c.Values[0]
		}
	}
	for axis, a := range r.Axes {
		request.Wanted = append(request.Wanted, a.Name)
		if hasKey(pins, axis) {
			selectors[a.Name] = pins[axis]
		}
		for name := range request.Words[a.Name] {
			delete(selectors, name)
		}
	}
	for _, c := range r.names().Constants {
		if hasKey(selectors, c.Name) {
			request.Wanted, request.Cased = append(request.Wanted, c.Name), append(request.Cased, c.Name)
		}
	}
	const orderingBytes = 56 // beside a copy of the row
	request.RowBytes = orderingBytes + 8*len(r.Axes)
	t := r.readColumns(it, request)
	if t == nil || !r.hasAxisColumns(it, t, request, pins) {
		return nil, nil
	}
	const mostNumbers = 4 * table.MaxRows
	rows := r.selectRows(it, t, selectors)
	if len(rows) > mostNumbers/len(r.Axes) {
		r.Fail(it.At, fmt.Sprintf("%s has too many rows for %d axes", it.Text, len(r.Axes)), "thin it out")
		return nil, nil
	}
	return t, rows
}

// hasAxisColumns reports whether a file has a column for each axis that is not pinned.
func (r *reader) hasAxisColumns(it *document.Item, t *table.Table, request table.Request, pins map[int]float64) bool {
	for axis, a := range r.Axes {
		if !hasKey(t.Columns, a.Name) && !hasKey(pins, axis) {
			example := format(a.Hi)
			if a.Values != nil {
				example = a.Values.Label(0)
			}
			r.Fail(it.At, fmt.Sprintf("%s has no column %s; %s", it.Text, a.Name, listColumns(t)),
				fmt.Sprintf("add the column, or write {file: %s, at: {%s: %s}}", it.Text, a.Name, example))
			return false
		}
	}
	if i := slices.Index(t.Bound, "t"); i >= 0 && table.WithoutUnit(t.Header[i]) == "T" &&
		!slices.Contains(slices.Collect(maps.Values(request.Rename)), "t") {
		r.Warn(it.At, "the column T of "+it.Text+" is read as t", "if it is something else, such as a temperature, give the right column the name t")
	}
	return true
}

// Words returns, for each axis whose values have names, the number that each name stands for.
func Words(axes []Axis) map[string]map[string]float64 {
	words := map[string]map[string]float64{}
	for _, a := range axes {
		if a.Values != nil && a.Values.Names != nil {
			words[a.Name] = map[string]float64{}
			for i, name := range a.Values.Names {
				words[a.Name][name] = a.Values.Numbers[i]
			}
		}
	}
	return words
}

func (r *reader) selectRows(it *document.Item, t *table.Table, selectors map[string]float64) []int {
	rows := make([]int, t.Rows)
	for i := range rows {
		rows[i] = i
	}
	for _, name := range slices.Sorted(maps.Keys(selectors)) {
		column, wanted := t.Columns[name], selectors[name]
		if column == nil {
			continue
		}
		before := len(rows)
		if rows = slices.DeleteFunc(rows, func(row int) bool { return math.IsNaN(column[row]) }); 0 < len(rows) && len(rows) < before {
			r.Warn(it.At, fmt.Sprintf("dropped %d of the %d rows of %s, for having no %s", before-len(rows), t.Rows, it.Text, name),
				"that column selects rows, so fill it in for each")
		}
		differs := func(row int) bool { return !isAbout(column[row], wanted) }
		if rows = slices.DeleteFunc(rows, differs); len(rows) == 0 {
			r.Fail(it.At, fmt.Sprintf("no row of %s has %s = %s", it.Text, name, format(wanted)),
				"the column "+name+" selects the rows with that value; rename it if it means something else")
			return nil
		}
	}
	return rows
}

// rounding returns half a unit in the last digit that value needs.
func rounding(value float64) float64 {
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(value), 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return 0.5 * math.Pow10(power-max(len(digits)-2, 0))
}

// isAbout reports whether a number from a file stands for the wanted one.
func isAbout(number, wanted float64) bool {
	gap := math.Abs(number - wanted)
	return gap <= 1e-6*math.Abs(wanted) || gap <= 1e-3*math.Abs(wanted) && gap <= rounding(number)
}

// locator returns a function that stores the point of a row, snapped onto the domain, and reports whether it lies there.
func (r *reader) locator(t *table.Table, pins map[int]float64) (point []float64, locate func(row int) bool) {
	columns := make([][]float64, len(r.Axes))
	for axis, a := range r.Axes {
		if !hasKey(pins, axis) {
			columns[axis] = t.Columns[a.Name]
		}
	}
	point = make([]float64, len(r.Axes))
	return point, func(row int) (inside bool) {
		for axis := range r.Axes {
			if columns[axis] == nil {
				point[axis] = pins[axis]
				continue
			}
			a, value := &r.Axes[axis], columns[axis][row]
			if a.Values != nil {
				point[axis] = a.Values.Numbers[a.Values.Nearest(value)]
				if !isAbout(value, point[axis]) {
					return false
				}
				continue
			}
			point[axis] = value
			if a.Lo < value && value < a.Hi {
				continue
			}
			if point[axis], inside = a.snap(value, 0); !inside {
				// A round number such as 2 is not taken for a rounded 1.6.
				if point[axis], inside = a.snap(value, min(rounding(value), 1e3*a.closeness(point[axis]))); !inside {
					return false
				}
			}
		}
		return r.snapToShape(point, func(axis int) float64 { return min(rounding(point[axis]), 1e3*r.Axes[axis].closeness(0)) })
	}
}

// reportDropped accounts for the rows of a file that lie outside the domain, of which some must be kept.
func (r *reader) reportDropped(it *document.Item, kept, outside int) {
	if kept == 0 {
		r.Fail(it.At, "no row of "+it.Text+" has a value inside the domain", "the domain is "+r.describeDomain())
	} else if outside > 0 {
		r.Warn(it.At, fmt.Sprintf("dropped %d of the %d rows of %s, for lying outside the domain or lacking a coordinate",
			outside, kept+outside, it.Text), "the domain is "+r.describeDomain())
	}
}
