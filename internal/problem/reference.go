package problem

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/table"
	"github.com/gridless-pde/gridless/internal/words"
)

func (r *reader) readReferences() {
	for _, it := range r.file.Get("reference").Members() {
		if !r.Expect(it, "the name of a CSV file, or formulas such as u: sin(x)", document.Scalar, document.Mapping) {
			continue
		}
		if it.Kind == document.Scalar {
			r.readReferenceFile(it, nil)
			continue
		}
		var pins map[int]float64
		if !r.Sound(func() { pins = r.readAt(it.Get("at")) }) {
			continue
		}
		for _, e := range it.Entries {
			re, _ := PartNames(e.Key.Text)
			pair := slices.IndexFunc(r.Unknowns, func(u Unknown) bool { return u.Name == re })
			switch unknown := slices.IndexFunc(r.Unknowns, func(u Unknown) bool { return u.Name == e.Key.Text }); {
			case e.Key.Text == "at":
				if len(it.Entries) == 1 {
					r.Fail(e.Key.At, "at needs a reference beside it", "write it like {u: 0.5, at: {x: 0}}")
				}
			case e.Key.Text == "file":
				r.readReferenceFile(e.Value, pins)
			case unknown >= 0:
				r.readReferenceFormula(unknown, r.Formula(e.Value), pins)
			case pair >= 0:
				for _, k := range []int{pair, pair + 1} {
					r.readReferenceFormula(k, partFor(r.Unknowns[k], r.Formula(e.Value)), pins)
				}
			case r.soundUnknowns:
				r.FailUnknown(e.Key, "key", "reference", append(r.scope.Names(scope.Unknown), "file", "at"))
			}
		}
	}
}

func (r *reader) readAt(it *document.Item) map[int]float64 {
	pins := map[int]float64{}
	for _, e := range r.Entries(it, "t: 0.2") {
		symbol := r.scope.Find(e.Key.Text)
		if symbol == nil || symbol.Kind != scope.Axis {
			r.FailUnknown(e.Key, "axis", "at", r.scope.Names(scope.Axis))
		} else if tree := r.Parse(e.Value); tree != nil {
			if v := r.placeValue(tree); r.free(tree, v, "a coordinate", expr.Axis) {
				maps.Copy(pins, r.pins(tree, symbol.Value, v))
			}
		}
	}
	return pins
}

func (r *reader) readReferenceFormula(unknown int, tree *syntax.Node, pins map[int]float64) {
	v, trace := r.lower(tree, nil)
	if v.IsScalar() && v.Uses(expr.Mean) && !v.Uses(expr.Field, expr.Input) {
		v = r.summed(tree, r.final(v.Parts[0])[0])
	}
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

// summed writes out the integrals of a reference as sums, by the first rule that a finer one agrees with.
func (r *reader) summed(tree *syntax.Node, formula *expr.Node) scope.Value {
	const fewestNodes, mostNodes, samples, agreement = 32, 1024, 256, 1e-7
	if !r.soundDomain {
		return scope.Value{}
	}
	isSimple := !slices.ContainsFunc(expr.Leaves(expr.Mean, formula), func(mean *expr.Node) bool { return mean.Value > 1 || mean.Measure.Dimension > 1 })
	size := len(expr.Sorted([]*expr.Node{formula}, nil))
	for count := fewestNodes; isSimple && count < mostNodes && r.scope.Afford(tree, 3*count*size); count *= 2 {
		sum := r.g.Summed(formula, count)
		values, gap, largest := r.probe(sum, r.g.Summed(formula, 2*count)), 0.0, 0.0
		for range r.draws(values, samples) {
			if v := r.spot(area{}).eval(values); num.Finite(v[0] + v[1]) {
				gap, largest = max(gap, math.Abs(v[0]-v[1])), max(largest, math.Abs(v[1]))
			}
		}
		if gap <= agreement*largest {
			return scope.Scalar(sum)
		}
	}
	r.FailIn(tree.Start, "the integral in this reference cannot be worked out to 7 digits", "give it one variable and a smooth integrand, or put the values in a file")
	return scope.Value{}
}

func (r *reader) readReferenceFile(it *document.Item, pins map[int]float64) {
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
		r.Fail(it.At, fmt.Sprintf("%s has no column for an unknown; %s", it.Text, listColumns(t)),
			"name a column after one of "+words.List(r.fieldNames()))
		return
	}
	r.addReferenceRows(it, t, rows, pins)
}

func (r *reader) addReferenceRows(it *document.Item, t *table.Table, rows []int, pins map[int]float64) {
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
