package problem

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/table"
	"github.com/gridless-pde/gridless/internal/words"
)

var dataKeys = document.Section{Name: "data", Keys: []document.Key{
	{Name: "file", Help: "The file. Required"},
	{Name: "use", Help: "What was measured, such as `[rho, rho*u, u_x]`; default the columns named after unknowns"},
	{Name: "columns", Help: "Names for columns, by header or number, such as `{\"time (s)\": t}`; or a list that names them in order"},
	{Name: "at", Help: "The coordinates that have no column, such as `{x: 0.5, run: A}`"},
	{Name: "where", Help: "A test of the columns, which chooses rows, such as `t < 50 and sensor = \"A\"`"},
	{Name: "noise", Help: "The standard deviation of a value: a number, a formula of the columns, a percentage, or a mapping from what was measured to one; estimated if left out"},
	{Name: "holdout", Help: "The share of the rows, or a test for those, that only checks the fit"},
	{Name: "sheet", Help: "The sheet of a workbook; default the first that holds a table"},
}}

// dataFile is an entry of data that is being read.
type dataFile struct {
	document.Options
	file  *document.Item
	table *table.Table
	pins  map[int]float64
	// used marks the columns that something has read.
	used map[string]bool
	// rows are those that are kept so far.
	rows []int
}

// quantity is something that was measured.
type quantity struct {
	name string
	// tree is nil for an unknown whose column came unasked.
	tree    *syntax.Node
	formula *expr.Node
}

func (r *reader) readData() {
	const mostFiles = 1000
	entries := r.file.Get("data").Members()
	if len(entries) > mostFiles {
		r.Fail(r.sectionPosition("data"), fmt.Sprintf("there are more than %d entries of data", mostFiles), "join the files")
		return
	}
	candidates := r.parseCandidates()
	r.soundData = entries == nil
	isUndeclared := func(a Axis) bool { return r.scope.Find(a.Name) == nil }
	if entries == nil || !r.soundDomain || !r.soundUnknowns || slices.ContainsFunc(r.Axes, isUndeclared) {
		return
	}
	r.soundData = r.Sound(func() {
		for _, it := range entries {
			r.readDataset(it, candidates)
		}
	})
	if r.soundData {
		r.readCandidates(candidates)
	}
}

func (r *reader) readDataset(it *document.Item, candidates []*syntax.Node) {
	d := &dataFile{used: map[string]bool{}}
	var request table.Request
	var quantities []quantity
	var where, holdout *syntax.Node
	var noises map[string]noise
	if !r.Sound(func() {
		d.Options, d.file = r.fileOptions(it, dataKeys)
		d.pins, request.Sheet = r.readAt(d.Get("at")), r.text(d.Get("sheet"), "the name of a sheet")
		where, holdout, noises = r.Parse(d.Get("where")), r.Parse(d.Get("holdout")), r.parseNoises(d.Get("noise"))
		quantities = r.readQuantities(d, &request)
	}) {
		return
	}
	trees := append([]*syntax.Node{where, holdout}, candidates...)
	for _, q := range quantities {
		trees = append(trees, q.tree)
	}
	for _, n := range noises {
		trees = append(trees, n.tree)
	}
	labels := r.numberLabels(&request, where, holdout)
	request.Wanted = append(request.Wanted, namesIn(trees)...)
	if d.table, d.rows = r.readRows(d.file, request, d.pins); d.rows == nil || !r.hasRenamedColumns(d) {
		r.suggestLabels(where, holdout)
		return
	}
	r.checkLabels(d, labels, request.Words)
	set := Dataset{File: d.file.Text, Position: d.file.At}
	columns := r.measuredColumns(d, quantities, &set)
	if columns == nil || !r.chooseRows(d, where, columns, &set.Census) || !r.arrangeRows(d, holdout, &set) {
		return
	}
	for i := range set.Series {
		set.Series[i].Values = columns[i].of(d.rows)
	}
	r.readNoises(d, noises, set.Series)
	r.dropEmptySeries(d, &set)
	r.keepColumns(d, candidates, &set)
	r.listUnused(d, &set)
	r.Data = append(r.Data, set)
}

// readQuantities returns what may have been measured, and adds the columns for it to a request.
func (r *reader) readQuantities(d *dataFile, request *table.Request) (quantities []quantity) {
	add := func(tree *syntax.Node) {
		if v, _ := r.lower(tree, nil); r.isPointwise(tree, v, "a measured quantity") && r.isScalar(tree, v, "a measured quantity") {
			if !v.Uses(expr.Field) {
				r.FailIn(tree.Start, syntax.Brief(tree.Source)+" says nothing about any unknown", "the unknowns are "+words.List(r.fieldNames()))
			}
			quantities, request.Wanted = append(quantities, quantity{tree.Source, tree, v.Parts[0]}), append(request.Wanted, tree.Source)
		}
	}
	for _, it := range d.Get("use").Members() {
		add(r.Formula(it))
	}
	request.Rename = map[string]string{}
	for _, e := range r.renamings(d.Get("columns")) {
		name := r.text(e.Value, "a name, such as t")
		request.Rename[e.Key.Text], request.Wanted = name, append(request.Wanted, name)
		if symbol := r.scope.Find(name); name != "" && d.Get("use") == nil && (symbol == nil || symbol.Kind == scope.Define) && r.namesUnknown(name) {
			add(r.Parse(e.Value))
		}
	}
	for k, u := range r.Unknowns {
		if !u.Fitted && (!u.Source || d.Get("use") != nil) {
			request.Wanted = append(request.Wanted, r.columnNames(k)...)
		}
		if d.Get("use") == nil && !u.Fitted && !u.Source {
			quantities = append(quantities, quantity{name: u.Name, formula: r.g.Field(k, "")})
		}
	}
	return quantities
}

// namesUnknown reports whether a text is an expression that holds an unknown, and not just a name for a column.
func (r *reader) namesUnknown(text string) bool {
	if _, axes := r.scope.AsDerivative(text); axes != nil || !syntax.IsName(text) {
		return true
	}
	symbol := r.scope.Find(text)
	return symbol != nil && symbol.Value.Uses(expr.Field)
}

// renamings returns the entries of columns. A list names the columns in order.
func (r *reader) renamings(it *document.Item) (entries []document.Entry) {
	if !it.Is(document.List) {
		return r.Entries(it, `"time (s)": t`)
	}
	for i, name := range it.Items {
		entries = append(entries, document.Entry{Key: document.Text(name.At, fmt.Sprint(i+1)), Value: name})
	}
	return entries
}

func (r *reader) hasRenamedColumns(d *dataFile) bool {
	return r.Sound(func() {
		for _, e := range r.renamings(d.Get("columns")) {
			number := slices.Index(d.table.Bound, e.Value.Text)
			if number < 0 || !slices.Contains([]string{d.table.Header[number], table.WithoutUnit(d.table.Header[number]), fmt.Sprint(number + 1)}, e.Key.Text) {
				r.Fail(e.Key.At, fmt.Sprintf("%s has no column %s", d.file.Text, syntax.Brief(e.Key.Text)), listColumns(d.table))
			}
		}
	})
}

// measuredColumns adds a series for each quantity that the file has, and returns the sources of their values, or nil after a mistake.
func (r *reader) measuredColumns(d *dataFile, quantities []quantity, set *Dataset) (columns []cells) {
	for _, q := range quantities {
		var c cells
		switch name := r.columnOf(d, q.formula); {
		case hasKey(d.table.Columns, q.name):
			c = d.column(q.name)
		case q.tree != nil:
			if c = r.computedColumn(d, q.tree); c == nil {
				return nil
			}
		case name != "":
			c = d.column(name)
		default:
			continue
		}
		if !slices.ContainsFunc(set.Series, func(s Series) bool { return s.Formula == q.formula }) {
			set.Series, columns = append(set.Series, Series{Name: q.name, Formula: q.formula}), append(columns, c)
		}
	}
	if columns == nil {
		r.Fail(d.file.At, fmt.Sprintf("%s has no column for an unknown; %s", d.file.Text, listColumns(d.table)),
			"say what was measured with use, or give a column the name of an unknown with columns")
	}
	return columns
}

func (r *reader) listUnused(d *dataFile, set *Dataset) {
	set.Census.UnusedColumns = []string{}
	for i, name := range d.table.Bound {
		if symbol := r.scope.Find(name); !d.used[name] && d.table.Header[i] != "" &&
			(symbol == nil || symbol.Kind != scope.Axis && symbol.Kind != scope.Constant) {
			set.Census.UnusedColumns = append(set.Census.UnusedColumns, d.table.Header[i])
		}
	}
	if unused := set.Census.UnusedColumns; len(unused) > 0 && d.Get("use") == nil {
		r.Warn(d.file.At, fmt.Sprintf("%s has columns that are not used: %.200s", d.file.Text, words.List(unused)), "say what was measured with use")
	}
}
