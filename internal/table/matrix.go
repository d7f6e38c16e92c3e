package table

import (
	"fmt"
	"io"
	"math"
)

// ReadMatrix returns the rows of a file that holds up to most numbers and no
// empty cell. Lines of text above the numbers are skipped, and so are the rows' names.
func ReadMatrix(name string, input io.Reader, most int) (rows [][]float64, err error) {
	if extension(name) == ".npy" {
		return readArrayRows(name, input, most)
	}
	_, err = eachSheet(name, input, "", func(f *file) (found bool, err error) {
		f.findNumbers()
		rows, err = f.readMatrix(most)
		return true, err
	})
	return rows, err
}

// hasNamedRows reports whether the first two rows begin with a name. One alone may be a slip.
func (f *file) hasNamedRows() bool {
	isNamed := func(line string) bool {
		cells := split(line, f.separator)
		return len(cells) > 1 && cells[0] != "" && !attemptedNumber.MatchString(cells[0])
	}
	return f.skip+1 < len(f.top) && isNamed(f.top[f.skip]) && isNamed(f.top[f.skip+1])
}

func (f *file) readMatrix(most int) (rows [][]float64, err error) {
	names := 0
	if f.hasNamedRows() {
		names = 1
	}
	err = f.eachRow(func(cells []string) error {
		cells = trimEmpty(cells)
		if len(rows) > 0 && len(cells) != names+len(rows[0]) {
			return f.mistake(-1, fmt.Sprintf("the first row has %d cells, but this row has %d", names+len(rows[0]), len(cells)),
				"give each row as many")
		}
		if (len(rows)+1)*(len(cells)-names) > most {
			return f.mistake(-1, fmt.Sprintf("the file has more than %d numbers", most), "use a smaller matrix")
		}
		row := make([]float64, len(cells)-names)
		for i := range row {
			var err error
			if row[i], err = f.number(cells, names+i); err != nil {
				return err
			}
			if math.IsNaN(row[i]) {
				return f.mistake(names+i, "the cell is empty", "write 0 if that is meant")
			}
		}
		rows = append(rows, row)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if rows == nil {
		return nil, f.noRows()
	}
	return rows, nil
}
