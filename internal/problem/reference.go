package problem

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/table"
)

func (r *reader) readReferences() {
	for _, it := range r.file.get("reference").members() {
		if !r.expect(it, "the name of a CSV file, or formulas such as u: sin(x)", scalar, mapping) {
			continue
		}
		if it.kind == scalar {
			r.readReferenceFile(it, nil)
			continue
		}
		var pins map[int]float64
		if !r.sound(func() { pins = r.readAt(it.get("at")) }) {
			continue
		}
		for _, e := range it.entries {
			re, _ := PartNames(e.key.text)
			pair := slices.IndexFunc(r.Unknowns, func(u Unknown) bool { return u.Name == re })
			switch unknown := slices.IndexFunc(r.Unknowns, func(u Unknown) bool { return u.Name == e.key.text }); {
			case e.key.text == "at":
				if len(it.entries) == 1 {
					r.fail(e.key.at, "at needs a reference beside it", "write it like {u: 0.5, at: {x: 0}}")
				}
			case e.key.text == "file":
				r.readReferenceFile(e.value, pins)
			case unknown >= 0:
				r.readReferenceFormula(unknown, r.formula(e.value), pins)
			case pair >= 0:
				for _, k := range []int{pair, pair + 1} {
					r.readReferenceFormula(k, partFor(r.Unknowns[k], r.formula(e.value)), pins)
				}
			case r.soundUnknowns:
				r.unknown(e.key, "key", "reference", append(r.scope.Names(scope.Unknown), "file", "at"))
			}
		}
	}
}

func (r *reader) readAt(it *item) map[int]float64 {
	pins := map[int]float64{}
	for _, e := range r.entries(it, "t: 0.2") {
		symbol := r.scope.Find(e.key.text)
		if symbol == nil || symbol.Kind != scope.Axis {
			r.unknown(e.key, "axis", "at", r.scope.Names(scope.Axis))
		} else if tree := r.parse(e.value); tree != nil {
			if v := r.placeValue(tree); r.free(tree, v, "a coordinate", expr.Axis) {
				maps.Copy(pins, r.pins(tree, symbol.Value, v))
			}
		}
	}
	return pins
}

func (r *reader) readReferenceFormula(unknown int, tree *syntax.Node, pins map[int]float64) {
	v, trace := r.lower(tree, nil)
	if !r.free(tree, v, "a reference", expr.Field, expr.Input) || !r.isScalar(tree, v, "a reference") {
		return
	}
	reference := Reference{Unknown: unknown, Formula: r.final(v.Parts[0])[0]}
	for _, axis := range slices.Sorted(maps.Keys(pins)) {
		reference.At = append(reference.At, Bound{axis, pins[axis], pins[axis]})
	}
	if r.soundDomain {
		r.checkFinite(reference.Formula, r.area(Place{Bounds: reference.At}), tree, trace)
	}
	r.References = append(r.References, reference)
}

func (r *reader) readReferenceFile(it *item, pins map[int]float64) {
	if !r.soundDomain || !r.soundUnknowns {
		return
	}
	// selectors gives the value that a row must have in each column named after a constant or a pinned axis.
	selectors := map[string]float64{}
	var wanted []string
	for k := range r.Unknowns {
		wanted = append(wanted, r.columnNames(k)...)
	}
	for axis, a := range r.Axes {
		if wanted = append(wanted, a.Name); hasKey(pins, axis) {
			selectors[a.Name] = pins[axis]
		}
	}
	for _, c := range r.names().Constants {
		if len(c.Shape) == 0 {
			wanted, selectors[c.Name] = append(wanted, c.Name), c.Values[0]
		}
	}
	var t *table.Table
	if !r.readFile(it, func(name string, file io.Reader) (err error) {
		t, err = table.Read(name, file, wanted)
		return err
	}) {
		return
	}
	for k, u := range r.Unknowns {
		for _, name := range r.columnNames(k) {
			if hasKey(t.Columns, name) && !hasKey(t.Columns, u.Name) {
				t.Columns[u.Name] = t.Columns[name]
			}
		}
	}
	has := "its columns are " + syntax.Brief(strings.Join(t.Header, ", "))
	for axis, a := range r.Axes {
		if !hasKey(t.Columns, a.Name) && !hasKey(pins, axis) {
			r.fail(it.at, fmt.Sprintf("%s has no column %s; %s", it.text, a.Name, has), fmt.Sprintf("add the column, or write {file: %s, at: {%s: %s}}", it.text, a.Name, format(a.Hi)))
			return
		}
	}
	if !slices.ContainsFunc(r.Unknowns, func(u Unknown) bool { return hasKey(t.Columns, u.Name) }) {
		r.fail(it.at, fmt.Sprintf("%s has no column for an unknown; %s", it.text, has), "name a column after one of "+scope.List(r.fieldNames()))
		return
	}
	if rows := r.selectRows(it, t, selectors); len(rows) > 0 {
		r.addReferenceRows(it, t, rows, pins)
	}
}

func hasKey[K comparable, V any](m map[K]V, key K) bool {
	_, has := m[key]
	return has
}

func (r *reader) selectRows(it *item, t *table.Table, selectors map[string]float64) []int {
	rows := make([]int, t.Rows)
	for i := range rows {
		rows[i] = i
	}
	for _, name := range slices.Sorted(maps.Keys(selectors)) {
		column, wanted := t.Columns[name], selectors[name]
		if column == nil {
			continue
		}
		differs := func(row int) bool {
			gap := math.Abs(column[row] - wanted)
			return !(gap <= 1e-6*math.Abs(wanted) || gap <= 1e-3*math.Abs(wanted) && gap <= rounding(column[row]))
		}
		if rows = slices.DeleteFunc(rows, differs); len(rows) == 0 {
			r.fail(it.at, fmt.Sprintf("no row of %s has %s = %s", it.text, name, format(wanted)), "the column "+name+" selects the rows with that value; rename it if it means something else")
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

func (r *reader) addReferenceRows(it *item, t *table.Table, rows []int, pins map[int]float64) {
	const mostNumbers = 4 * table.MaxRows
	if len(rows) > mostNumbers/len(r.Axes) {
		r.fail(it.at, fmt.Sprintf("%s has too many rows for %d axes", it.text, len(r.Axes)), "thin it out")
		return
	}
	columns := make([][]float64, len(r.Axes))
	for axis, a := range r.Axes {
		if !hasKey(pins, axis) {
			columns[axis] = t.Columns[a.Name]
		}
	}
	point := make([]float64, len(r.Axes))
	locate := func(row int) (inside bool) {
		for axis, a := range r.Axes {
			if columns[axis] == nil {
				point[axis] = pins[axis]
				continue
			}
			value := columns[axis][row]
			if point[axis], inside = a.snap(value, 0); !inside {
				// A round number such as 2 is not taken for a rounded 1.6.
				if point[axis], inside = a.snap(value, min(rounding(value), 1e3*a.closeness(point[axis]))); !inside {
					return false
				}
			}
		}
		return r.snapToShape(point, func(axis int) float64 { return min(rounding(point[axis]), 1e3*r.Axes[axis].closeness(0)) })
	}
	total, before := len(rows), len(r.References)
	rows = slices.DeleteFunc(rows, func(row int) bool { return !locate(row) })
	for unknown, u := range r.Unknowns {
		reference, column := Reference{Unknown: unknown}, t.Columns[u.Name]
		for _, row := range rows {
			if column != nil && !math.IsNaN(column[row]) && locate(row) {
				reference.Points, reference.Values = append(reference.Points, point...), append(reference.Values, column[row])
			}
		}
		if reference.Values != nil {
			r.References = append(r.References, reference)
		}
	}
	if len(r.References) == before {
		r.fail(it.at, "no row of "+it.text+" has a value inside the domain", "the domain is "+r.describeDomain())
	} else if len(rows) < total {
		r.warn(it.at, fmt.Sprintf("dropped %d of the %d rows of %s, for lying outside the domain or lacking a coordinate", total-len(rows), total, it.text), "the domain is "+r.describeDomain())
	}
}
