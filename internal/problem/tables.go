package problem

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/table"
	"github.com/gridless-pde/gridless/internal/words"
)

var tableKeys = document.Section{Name: "a table", Keys: []document.Key{
	{Name: "file", Help: "The file. Required"},
	{Name: "value", Help: "The column that holds the function; default the last"},
	{Name: "of", Help: "The columns of its arguments, in order; default the first columns, as many as tell the rows apart"},
	{Name: "interpolate", Help: "What joins the rows (default `linear`)", Choices: []string{"linear", "cubic"}},
	{Name: "sheet", Help: "The sheet of a workbook; default the first that holds a table"},
}}

// maxTableValues bounds the numbers in all tables, which a model file keeps.
const maxTableValues = 2_000_000

func (r *reader) declareTables() {
	room := maxTableValues
	for _, e := range r.Entries(r.file.Get("tables"), "g: inflow.csv") {
		// With no value, the symbol hides the mistakes of its uses.
		symbol := scope.Symbol{Name: e.Key.Text, Kind: scope.Table}
		if t := r.readTable(e.Key.Text, e.Value, room); t != nil {
			symbol, room = scope.TableSymbol(t), room-len(t.Values)
		}
		r.declare(e.Key, &symbol)
	}
}

// fileOptions reads a mapping that has the key file, or a file's name alone.
func (r *reader) fileOptions(it *document.Item, of document.Section) (o document.Options, file *document.Item) {
	if !it.Is(document.Mapping) {
		return document.Options{Section: of, Item: it}, it
	}
	o = r.Options(it, of)
	return o, r.Require(o, "file", "values.csv")
}

// text returns that of a scalar, or nothing.
func (r *reader) text(it *document.Item, wanted string) string {
	if r.Expect(it, wanted, document.Scalar) {
		return it.Text
	}
	return ""
}

// readColumns reads the file that an item names, and passes on its notes as warnings. It returns nil after a mistake.
func (r *reader) readColumns(file *document.Item, request table.Request) (t *table.Table) {
	if !r.readFile(file, func(name string, input io.Reader) (err error) {
		t, err = request.Read(name, input)
		return err
	}) {
		return nil
	}
	for _, note := range t.Notes {
		r.Warn(file.At, note.Where()+": "+note.Cause, note.Remedy)
	}
	return t
}

func listColumns(t *table.Table) string {
	return "its columns are " + syntax.Brief(strings.Join(t.Header, ", "))
}

func (r *reader) readTable(name string, it *document.Item, room int) *expr.Interpolant {
	o, file := r.fileOptions(it, tableKeys)
	made := &expr.Interpolant{Name: name, Cubic: r.Choice(o, "interpolate") == "cubic"}
	value := r.text(o.Get("value"), "the name of a column")
	for _, argument := range o.Get("of").Members() {
		made.Arguments = append(made.Arguments, r.text(argument, "the names of columns"))
	}
	request := table.Request{MostRows: maxTableValues, Sheet: r.text(o.Get("sheet"), "the name of a sheet")}
	if value != "" && made.Arguments != nil {
		request.Wanted = append(slices.Clone(made.Arguments), value)
	}
	t := r.readColumns(file, request)
	if t == nil {
		return nil
	}
	made.File = file.Text
	others := slices.DeleteFunc(slices.Clone(t.Bound), func(name string) bool { return name == "" })
	if value == "" {
		value = others[len(others)-1]
		isAxis := func(column string) bool { return slices.Contains(r.scope.Names(scope.Axis), table.WithoutUnit(column)) }
		if value != name && slices.Contains(others, name) || isAxis(value) && !isAxis(others[0]) {
			r.Warn(file.At, fmt.Sprintf("%s is the last column of %s, which is %s", name, file.Text, syntax.Brief(value)),
				"if the columns are in another order, name the right one with the key value")
		}
	}
	for _, column := range append(slices.Clone(made.Arguments), value) {
		if !hasKey(t.Columns, column) {
			r.Fail(file.At, fmt.Sprintf("%s has no column %s", file.Text, syntax.Brief(column)), listColumns(t))
			return nil
		}
	}
	if cause, remedy := fillTable(made, t, value, others, room); cause != "" {
		r.Fail(file.At, file.Text+": "+cause, remedy)
		return nil
	}
	if left := t.Rows - len(made.Values); left > 0 {
		r.Warn(file.At, fmt.Sprintf("left out %d of the %d rows of %s, for an empty cell or for repeating another", left, t.Rows, file.Text),
			"the rows beside them are joined")
	}
	return made
}

// fillTable is fillGrid within the room that is left. Unless the arguments are named,
// it takes as many of the first columns as tell the rows apart.
func fillTable(made *expr.Interpolant, t *table.Table, value string, columns []string, room int) (cause, remedy string) {
	if t.Rows > room {
		return fmt.Sprintf("the tables have more than %d rows", maxTableValues), "thin them out"
	}
	if made.Arguments != nil {
		cause, remedy, _ = fillGrid(made, t, value)
		return cause, remedy
	}
	cause, remedy = "there is no column for an argument", "put the argument in one column and the value in the next"
	columns = slices.DeleteFunc(columns, func(name string) bool { return name == value })
	for count, repeats := 1, true; count <= len(columns) && repeats; count++ {
		made.Arguments = columns[:count]
		cause, remedy, repeats = fillGrid(made, t, value)
	}
	return cause, remedy
}

// fillGrid sets the knots and values from the rows, which may come in any order. If it
// cannot, it says why, and whether rows repeat the arguments, so that a further one might help.
func fillGrid(made *expr.Interpolant, t *table.Table, value string) (cause, remedy string, repeats bool) {
	if len(made.Arguments) > expr.MaxTableArgs {
		return fmt.Sprintf("a table has at most %d arguments", expr.MaxTableArgs), "name fewer under of", false
	}
	var rows []int
	for row, number := range t.Columns[value] {
		if !math.IsNaN(number) && !slices.ContainsFunc(made.Arguments, func(name string) bool { return math.IsNaN(t.Columns[name][row]) }) {
			rows = append(rows, row)
		}
	}
	made.Knots = nil
	size, places := 1, make([]int, len(rows))
	const incomplete = "give a value for each combination of the arguments; scattered values go under data"
	for _, name := range made.Arguments {
		column, knots := t.Columns[name], make([]float64, len(rows))
		for i, row := range rows {
			knots[i] = column[row]
		}
		slices.Sort(knots)
		knots = slices.Clone(slices.Compact(knots))
		if len(knots) < 2 {
			return name + " has fewer than two values", "add rows, or name the arguments under of", false
		}
		size *= len(knots)
		if size > 2*len(rows) {
			return "the rows are no grid in " + words.List(made.Arguments) + ", and some share " + made.Arguments[0], incomplete, false
		}
		for i, row := range rows {
			knot, _ := slices.BinarySearch(knots, column[row])
			places[i] = places[i]*len(knots) + knot
		}
		made.Knots = append(made.Knots, knots)
	}
	made.Values = slices.Repeat([]float64{math.NaN()}, size)
	for i, row := range rows {
		old, number := made.Values[places[i]], t.Columns[value][row]
		if !math.IsNaN(old) && old != number {
			return fmt.Sprintf("%s is both %s and %s at %s", value, format(old), format(number), describeKnot(made, places[i])),
				"keep one of the rows; a jump is written with if", true
		}
		made.Values[places[i]] = number
	}
	if missing := slices.IndexFunc(made.Values, math.IsNaN); missing >= 0 {
		return "there is no value at " + describeKnot(made, missing), incomplete, false
	}
	return "", "", false
}

func describeKnot(t *expr.Interpolant, index int) string {
	texts := make([]string, len(t.Knots))
	for i, knots := range slices.Backward(t.Knots) {
		texts[i], index = t.Arguments[i]+" = "+format(knots[index%len(knots)]), index/len(knots)
	}
	return strings.Join(texts, ", ")
}
