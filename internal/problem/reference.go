package problem

import (
	"fmt"
	"maps"
	"math"
	"slices"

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
	region := r.Unknowns[unknown].Region
	if r.soundDomain {
		r.checkFinite(reference.Formula, r.area(Place{Bounds: reference.At, Test: region}), tree, trace)
	}
	reference.Formula = OnlyIn(r.g, region, reference.Formula)
	r.References = append(r.References, reference)
}

func (r *reader) readReferenceFile(it *item, pins map[int]float64) {
	if !r.soundDomain || !r.soundUnknowns {
		return
	}
	var request table.Request
	for k := range r.Unknowns {
		request.Wanted = append(request.Wanted, r.columnNames(k)...)
	}
	t, rows := r.readRows(it, request, pins)
	if rows == nil {
		return
	}
	for k, u := range r.Unknowns {
		for _, name := range r.columnNames(k) {
			if hasKey(t.Columns, name) && !hasKey(t.Columns, u.Name) {
				t.Columns[u.Name] = t.Columns[name]
			}
		}
	}
	if !slices.ContainsFunc(r.Unknowns, func(u Unknown) bool { return hasKey(t.Columns, u.Name) }) {
		r.fail(it.at, fmt.Sprintf("%s has no column for an unknown; %s", it.text, listColumns(t)), "name a column after one of "+scope.List(r.fieldNames()))
		return
	}
	r.addReferenceRows(it, t, rows, pins)
}

func hasKey[K comparable, V any](m map[K]V, key K) bool {
	_, has := m[key]
	return has
}

func (r *reader) addReferenceRows(it *item, t *table.Table, rows []int, pins map[int]float64) {
	point, locate := r.locator(t, pins)
	total, before := len(rows), len(r.References)
	rows = slices.DeleteFunc(rows, func(row int) bool { return !locate(row) })
	for unknown, u := range r.Unknowns {
		reference, column, exists := Reference{Unknown: unknown}, t.Columns[u.Name], u.existence()
		for _, row := range rows {
			if column != nil && !math.IsNaN(column[row]) && locate(row) && exists(point) {
				reference.Points, reference.Values = append(reference.Points, point...), append(reference.Values, column[row])
			}
		}
		if reference.Values != nil {
			r.References = append(r.References, reference)
		}
	}
	if len(r.References) == before {
		rows = nil
	}
	r.reportDropped(it, len(rows), total-len(rows))
}
