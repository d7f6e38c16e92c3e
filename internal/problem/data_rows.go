package problem

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gridless-pde/gridless/internal/syntax"
)

// chooseRows keeps the rows that pass a test, lie in the domain and have a value, and counts the others.
func (r *reader) chooseRows(d *dataFile, where *syntax.Node, values []cells, census *Census) bool {
	census.Rows, census.UnitRows = d.table.Rows, d.table.Units
	drop := func(unwanted func(row int) bool) int {
		before := len(d.rows)
		d.rows = slices.DeleteFunc(d.rows, unwanted)
		return before - len(d.rows)
	}
	if where != nil {
		test := r.computedColumn(d, where)
		if test == nil {
			return false
		}
		drop(func(row int) bool { return !(math.Abs(test(row)) > 0) })
		if len(d.rows) == 0 {
			r.FailIn(where.Start, "no row of "+d.file.Text+" passes this test", "change the test, or remove it")
			return false
		}
	}
	census.Unchosen = census.Rows - len(d.rows)
	_, locate := r.locator(d.table, d.pins)
	census.Outside = drop(func(row int) bool { return !locate(row) })
	infinite := false
	census.Empty = drop(func(row int) bool {
		empty := true
		for _, c := range values {
			value := c(row)
			empty, infinite = empty && math.IsNaN(value), infinite || math.IsInf(value*value, 0)
		}
		return empty
	})
	if infinite {
		r.Fail(d.file.At, "a value from "+d.file.Text+" is infinite or too large to square", "leave its row out with where")
		return false
	}
	r.reportDropped(d.file, len(d.rows), census.Outside)
	if census.Empty > 0 && len(d.rows) > 0 {
		r.Warn(d.file.At, fmt.Sprintf("dropped %d of the %d rows of %s, for having no value", census.Empty, census.Rows, d.file.Text),
			"an empty cell is missing, and never 0")
	}
	return len(d.rows) > 0
}

// dropEmptySeries removes the quantities that have no value in any row that is kept.
func (r *reader) dropEmptySeries(d *dataFile, set *Dataset) {
	set.Series = slices.DeleteFunc(set.Series, func(s Series) bool {
		empty := !slices.ContainsFunc(s.Values, func(value float64) bool { return !math.IsNaN(value) })
		if empty {
			r.Warn(d.file.At, fmt.Sprintf("the rows that are used of %s have no value of %s", d.file.Text, syntax.Brief(s.Name)),
				"it counts as not measured")
		}
		return empty
	})
}

// arrangeRows puts the rows in the order of a Dataset, and gives it their points.
func (r *reader) arrangeRows(d *dataFile, holdout *syntax.Node, set *Dataset) bool {
	point, locate := r.locator(d.table, d.pins)
	type coded struct {
		code uint64
		row  int
	}
	order, coder := make([]coded, len(d.rows)), newCoder(r.Axes)
	for i, row := range d.rows {
		locate(row)
		order[i] = coded{coder.code(point), row}
	}
	slices.SortFunc(order, func(a, b coded) int {
		if a.code == b.code {
			return a.row - b.row
		}
		return cmp.Compare(a.code, b.code)
	})
	isHeld := r.heldOut(d, holdout)
	if isHeld == nil {
		return false
	}
	var held []int
	d.rows, set.codes = d.rows[:0], make([]uint64, 0, len(order))
	for i, o := range order {
		if isHeld(i, o.row) {
			held = append(held, o.row)
		} else {
			d.rows, set.codes = append(d.rows, o.row), append(set.codes, o.code)
		}
	}
	set.Fitted, set.Census.Used, set.Census.HeldOut = len(d.rows), len(d.rows), len(held)
	d.rows = append(d.rows, held...)
	set.Points = make([]float64, 0, len(d.rows)*len(point))
	for _, row := range d.rows {
		locate(row)
		set.Points = append(set.Points, point...)
	}
	return true
}

// heldOut returns a test of a row, given its place among those that are kept, or nil after a mistake.
// A share is taken at random, but evenly over the domain, and the same for every seed.
func (r *reader) heldOut(d *dataFile, holdout *syntax.Node) func(place, row int) bool {
	if holdout == nil {
		return func(int, int) bool { return false }
	}
	if holdout.Kind == syntax.Relation || holdout.Is("and") || holdout.Is("or") || holdout.Is("not") {
		if test := r.computedColumn(d, holdout); test != nil {
			return func(_, row int) bool { return math.Abs(test(row)) > 0 }
		}
		return nil
	}
	share, ok := r.numberOf(holdout, "the share to hold out")
	if ok && (share < 0 || share > 1) {
		r.FailIn(holdout.Start, "the share to hold out cannot be "+format(share), "use a number from 0 to 1, or a test such as t > 5")
	}
	if !ok || share < 0 || share > 1 {
		return nil
	}
	count, held := int(math.Round(share*float64(len(d.rows)))), make([]bool, len(d.rows))
	random := rand.New(rand.NewPCG(uint64(len(d.rows)), 0))
	for i := range count {
		first, end := i*len(held)/count, (i+1)*len(held)/count
		held[first+random.IntN(end-first)] = true
	}
	return func(place, _ int) bool { return held[place] }
}
