package table

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A file of one column has no separator to go by, and the first of these lets it have decimal commas.
var separators = []rune{';', '\t', ','}

// file is a table being read.
type file struct {
	name string
	// top holds the first lines, among which the data must start, and rest the others.
	top       []string
	rest      io.Reader
	skip      int // the lines above the data
	separator rune
	row       int
	// The first cells that show a decimal point, a decimal comma, and a comma that may mark thousands.
	point, comma, doubtful *Error
}

func open(name string, input io.Reader) (*file, error) {
	const topLines, topBytes = 200, 4 << 20
	text := transform.NewReader(input, unicode.BOMOverride(transform.Nop))
	top := bufio.NewReader(io.LimitReader(text, topBytes))
	f := &file{name: name, rest: io.MultiReader(top, text), separator: separators[0]}
	for len(f.top) < topLines {
		line, err := top.ReadString('\n')
		if strings.ContainsRune(line, 0) {
			return nil, f.mistake(-1, "the file is not text; save it as CSV in UTF-8")
		} else if strings.Contains(strings.TrimSpace(line), "\r") {
			return nil, f.mistake(-1, "lines end in a bare carriage return; save the file as CSV in UTF-8")
		}
		f.top = append(f.top, line)
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, f.mistake(-1, "%v", err)
		}
	}
	return f, nil
}

// mistake points at a cell of the current row, counted from 0, or with -1 at the row.
func (f *file) mistake(cell int, format string, args ...any) *Error {
	return &Error{f.name, f.row, cell + 1, fmt.Sprintf(format, args...)}
}

func newReader(text io.Reader, separator rune) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = separator, -1, true
	r.TrimLeadingSpace = separator != '\t' // it would swallow empty cells
	return r
}

func trimCells(cells []string) []string {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}

func trimEmpty(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// split returns the cells of a line, of which there are none if it is not CSV.
func split(line string, separator rune) []string {
	cells, err := newReader(strings.NewReader(line), separator).Read()
	if err != nil {
		return nil
	}
	return trimEmpty(trimCells(cells))
}

func isComment(line string) bool { return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "%") }

func parse(cell string) (value float64, ok bool) {
	value, err := strconv.ParseFloat(strings.ReplaceAll(strings.Replace(cell, ",", ".", 1), "−", "-"), 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

func isNumber(cell string) bool {
	_, ok := parse(cell)
	return ok
}

// findHeader picks, of the lines above the numbers, the one with the most wanted names. It may be a comment.
func (f *file) findHeader(names matcher) ([]string, error) {
	var header []string
	most := 0
	for i, line := range f.top {
		if header != nil && !isComment(line) && slices.ContainsFunc(split(line, f.separator), isNumber) {
			break
		}
		for _, separator := range separators {
			cells := split(strings.TrimLeft(line, "#%"), separator)
			found := len(slices.DeleteFunc(names.bind(cells), func(name string) bool { return name == "" }))
			if found > most && !slices.ContainsFunc(cells, isNumber) {
				header, most, f.separator, f.skip = cells, found, separator, i+1
			}
		}
	}
	if header == nil {
		return nil, f.mistake(-1, "no header names any of the columns %.200s; put a row of names above the numbers, separated by commas",
			strings.Join(names.wanted, ", "))
	}
	f.row = f.skip
	return header, nil
}

// findNumbers picks the first line that starts with a number.
func (f *file) findNumbers() {
	for i, line := range f.top {
		for _, separator := range separators {
			if cells := split(line, separator); len(cells) > 0 && isNumber(cells[0]) && (separator == ',' || strings.ContainsRune(line, separator)) {
				f.separator, f.skip = separator, i
				return
			}
		}
	}
}

// eachRow visits the rows of data, of which there must be some.
func (f *file) eachRow(visit func(cells []string) error) error {
	r := newReader(io.MultiReader(strings.NewReader(strings.Join(f.top[f.skip:], "")), f.rest), f.separator)
	r.Comment = '#'
	for seen := false; ; {
		cells, err := r.Read()
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			f.row = f.skip + malformed.StartLine
			return f.mistake(-1, "%v; close or remove the quotes", malformed.Err)
		}
		switch {
		case err == io.EOF && !seen:
			return f.mistake(-1, "there are no rows of numbers")
		case err == io.EOF:
			return f.checkDecimals()
		case err != nil:
			return f.mistake(-1, "%v", err)
		case len(trimEmpty(trimCells(cells))) == 0 || isComment(cells[0]):
			continue
		}
		line, _ := r.FieldPos(0)
		f.row, seen = f.skip+line, true
		if err := visit(cells); err != nil {
			return err
		}
	}
}

var thousands = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2},\d{3}$`)

// number returns the value of the i-th cell, and notes its decimal mark.
func (f *file) number(cells []string, i int) (float64, error) {
	cell := cells[i]
	if cell == "" {
		return math.NaN(), nil
	}
	value, ok := parse(cell)
	if !ok {
		return 0, f.mistake(i, "%.40q is not a finite number; write a plain number, or leave the cell empty if it is missing", cell)
	}
	first := &f.point
	switch hasComma := strings.Contains(cell, ","); {
	case hasComma && f.separator != ';' && thousands.MatchString(cell):
		first = &f.doubtful
	case hasComma:
		first = &f.comma
	case !strings.Contains(cell, "."):
		return value, nil
	}
	if *first == nil {
		*first = f.mistake(i, "%.40q", cell)
	}
	return value, nil
}

func (f *file) checkDecimals() error {
	switch {
	case f.comma != nil && f.point != nil:
		f.comma.Cause += fmt.Sprintf(" has a decimal comma, but %s in row %d has a point; use one mark, and none for thousands", f.point.Cause, f.point.Row)
		return f.comma
	case f.doubtful != nil && f.comma == nil:
		f.doubtful.Cause += " may have a decimal comma or a mark for thousands; write decimals with a point, and no mark for thousands"
		return f.doubtful
	}
	return nil
}
