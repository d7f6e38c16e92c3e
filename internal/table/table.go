package table

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// OtherWords stands, among those of a column, for all that are not listed.
const OtherWords = "\n"

// Table holds the wanted columns that a file has.
type Table struct {
	// Header is every column's name, as the file spells it. Without a header they are 1, 2 and so on.
	Header []string
	// Bound is the name under which Columns has each of them, or nothing for one that is not wanted.
	Bound []string
	// Columns holds Rows numbers for each wanted name that was found. An empty cell is NaN.
	Columns map[string][]float64
	Rows    int
	// Units counts the rows of text between the header and the numbers.
	Units int
	// Notes say what else the file holds that may have been meant.
	Notes []*Error
}

// Error is a mistake in a file. Row is the file's line and Column the cell in it, from 1, or 0 where none applies.
type Error struct {
	File          string
	Row, Column   int
	Cause, Remedy string
}

func (e *Error) Error() string { return e.Where() + ": " + e.Cause + "; " + e.Remedy }

// Where names the file, row and column.
func (e *Error) Where() string {
	where := e.File
	if e.Row > 0 {
		where += fmt.Sprintf(", row %d", e.Row)
	}
	if e.Column > 0 {
		where += fmt.Sprintf(", column %d", e.Column)
	}
	return where
}

// Request says what to read from a file.
type Request struct {
	// Wanted names the columns, of which the file must have at least one. The others may hold anything.
	// A header counts in another letter case, or with a unit in brackets, where that is unambiguous. Nil wants all that have a name and numbers.
	Wanted []string
	// Cased lists those of them that do not count in another letter case.
	Cased []string
	// Rename gives a wanted name to a column, by its header or its number from 1.
	Rename map[string]string
	// Words gives, for a wanted column that holds words, the number that stands for each.
	Words map[string]map[string]float64
	// Sheet names that of a workbook. By default it is the first with a header.
	Sheet string
	// MostRows, unless it is 0, takes the place of MaxRows. RowBytes is the memory that the caller will need for each row.
	MostRows, RowBytes int
}

// Read is Request.Read for some wanted columns.
func Read(name string, input io.Reader, wanted []string) (*Table, error) {
	return Request{Wanted: wanted}.Read(name, input)
}

// Read returns those of the wanted columns that the file has. The name selects the format and labels errors, which are *Error.
func (q Request) Read(name string, input io.Reader) (*Table, error) {
	switch extension(name) {
	case ".npy", ".npz":
		return q.readArrays(name, input)
	}
	var t *Table
	notes, err := eachSheet(name, input, q.Sheet, func(f *file) (found bool, err error) {
		header, err := f.findHeader(newMatcher(q))
		if err != nil {
			return false, err
		}
		t, err = q.readRows(f, header)
		return true, err
	})
	if err != nil {
		return nil, err
	}
	t.Notes = append(t.Notes, notes...)
	return t, nil
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// newTable binds a header. It returns the place of a column that repeats another's name, or -1.
func (q Request) newTable(header []string) (t *Table, repeated int) {
	t = &Table{Header: header, Bound: newMatcher(q).bind(header), Columns: map[string][]float64{}}
	for i, name := range t.Bound {
		if _, twice := t.Columns[name]; twice {
			return t, i
		}
		if name != "" {
			t.Columns[name] = nil
		}
	}
	return t, -1
}

func (q Request) readRows(f *file, header []string) (*Table, error) {
	t, repeated := q.newTable(header)
	if repeated >= 0 {
		return nil, f.mistake(repeated, "a second column is named "+t.Bound[repeated], "rename one")
	}
	if q.Wanted == nil {
		t.leaveOut(f.name, f.textColumns(len(header)))
	}
	f.labelled = t.Bound[0] == "" && header[0] != ""
	columns, words := make([][]float64, len(header)), make([]map[string]float64, len(header))
	if err := q.checkSize(f.lines-f.skip, len(t.Columns)); err != nil {
		return nil, f.mistake(-1, err.Error(), thinOut)
	}
	for i, name := range t.Bound {
		words[i] = q.Words[name]
		if name != "" {
			columns[i] = make([]float64, 0, min(f.lines, f.size/len(header))) // blank lines are no rows
		}
	}
	err := f.eachRow(func(cells []string) error {
		if t.Rows == 0 && t.Units < mostUnitRows && areUnits(cells, t.Bound, words) {
			t.Units++
			return nil
		}
		for f.ragged && len(cells) < len(header) {
			cells = append(cells, "")
		}
		if len(cells) < len(header) || !f.ragged && len(trimEmpty(cells)) > len(header) {
			return f.mistake(-1, fmt.Sprintf("the header has %d cells, but this row has %d", len(header), len(cells)),
				"give each column one cell, and write decimals with a point")
		}
		t.Rows++
		if err := q.checkSize(t.Rows, len(t.Columns)); err != nil {
			return f.mistake(-1, err.Error(), thinOut)
		}
		return f.appendRow(columns, cells, t.Bound, words)
	})
	if err != nil {
		return nil, err
	}
	if t.Rows == 0 {
		return nil, f.noRows()
	}
	for i, name := range t.Bound {
		if name != "" {
			t.Columns[name] = columns[i]
		}
	}
	return t, nil
}

// appendRow adds the value of each wanted cell to its column.
func (f *file) appendRow(columns [][]float64, cells, bound []string, words []map[string]float64) (err error) {
	for i, name := range bound {
		var value float64
		switch {
		case name == "":
			continue
		case words[i] != nil:
			value, err = f.word(cells, i, words[i])
		default:
			value, err = f.number(cells, i)
		}
		if err != nil {
			return err
		}
		columns[i] = append(columns[i], value)
	}
	return nil
}

// leaveOut drops columns of text, unless they are all that has a name.
func (t *Table) leaveOut(file string, columns []int) {
	if columns = slices.DeleteFunc(columns, func(i int) bool { return t.Bound[i] == "" }); len(columns) == len(t.Columns) {
		return
	}
	for _, i := range columns {
		t.Notes = append(t.Notes,
			&Error{file, 0, i + 1, fmt.Sprintf("%.40s holds text, and is left out", t.Bound[i]), "remove it, or name the columns that count"})
		delete(t.Columns, t.Bound[i])
		t.Bound[i] = ""
	}
}
