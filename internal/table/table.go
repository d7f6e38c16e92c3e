package table

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// MaxRows is the most rows that a table may have.
const MaxRows = 50_000_000

// Table holds the wanted columns that a file has.
type Table struct {
	// Header is every column's name, as the file spells it.
	Header []string
	// Columns holds Rows numbers for each wanted name that was found. An empty cell is NaN.
	Columns map[string][]float64
	Rows    int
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

// Read returns those of the wanted columns that the file has, which must be at
// least one. Other columns may hold anything. A header in another letter case
// counts where that is unambiguous. The name labels errors, which are *Error.
func Read(name string, input io.Reader, wanted []string) (*Table, error) {
	f, err := open(name, input)
	if err != nil {
		return nil, err
	}
	names := newMatcher(wanted)
	header, err := f.findHeader(names)
	if err != nil {
		return nil, err
	}
	t := &Table{Header: header, Columns: map[string][]float64{}}
	bound := names.bind(header)
	for i, name := range bound {
		if _, twice := t.Columns[name]; twice {
			return nil, f.mistake(i, "a second column is named "+name, "rename one")
		} else if name != "" {
			t.Columns[name] = nil
		}
	}
	columns := make([][]float64, len(bound))
	err = f.eachRow(func(cells []string) error {
		if len(cells) < len(header) || len(trimEmpty(cells)) > len(header) {
			return f.mistake(-1, fmt.Sprintf("the header has %d cells, but this row has %d", len(header), len(cells)), "give each column one cell, and write decimals with a point")
		}
		if t.Rows++; t.Rows > MaxRows {
			return f.mistake(-1, "the table has more than 50 million rows", "thin it out")
		}
		for i, name := range bound {
			if name != "" {
				value, err := f.number(cells, i)
				if err != nil {
					return err
				}
				columns[i] = append(columns[i], value)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i, name := range bound {
		if name != "" {
			t.Columns[name] = columns[i]
		}
	}
	return t, nil
}

// ReadMatrix returns the rows of a file that holds up to most numbers and no
// empty cell. Lines of text above the numbers are skipped.
func ReadMatrix(name string, input io.Reader, most int) ([][]float64, error) {
	f, err := open(name, input)
	if err != nil {
		return nil, err
	}
	f.findNumbers()
	var rows [][]float64
	err = f.eachRow(func(cells []string) error {
		cells = trimEmpty(cells)
		if len(rows) > 0 && len(cells) != len(rows[0]) {
			return f.mistake(-1, fmt.Sprintf("the first row has %d cells, but this row has %d", len(rows[0]), len(cells)), "give each row as many")
		}
		if (len(rows)+1)*len(cells) > most {
			return f.mistake(-1, fmt.Sprintf("the file has more than %d numbers", most), "use a smaller matrix")
		}
		row := make([]float64, len(cells))
		for i := range row {
			var err error
			if row[i], err = f.number(cells, i); err != nil {
				return err
			} else if math.IsNaN(row[i]) {
				return f.mistake(i, "the cell is empty", "write 0 if that is meant")
			}
		}
		rows = append(rows, row)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// matcher binds the cells of a header to wanted names.
type matcher struct {
	wanted []string
	folded map[string][]string
}

func newMatcher(wanted []string) matcher {
	m := matcher{wanted, map[string][]string{}}
	for _, name := range wanted {
		if lower := strings.ToLower(name); !slices.Contains(m.folded[lower], name) {
			m.folded[lower] = append(m.folded[lower], name)
		}
	}
	return m
}

// bind returns the wanted name of each cell, or nothing for a cell that is not wanted.
func (m matcher) bind(header []string) []string {
	present := map[string]bool{}
	for _, cell := range header {
		present[cell] = true
	}
	bound := make([]string, len(header))
	for i, cell := range header {
		if like := m.folded[strings.ToLower(cell)]; slices.Contains(like, cell) {
			bound[i] = cell
		} else if len(like) == 1 && !present[like[0]] {
			bound[i] = like[0]
		}
	}
	return bound
}
