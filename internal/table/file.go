package table

import (
	"bufio"
	"bytes"
	"cmp"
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
	rest      *bufio.Scanner
	skip      int // the lines above the data
	pending   []byte
	separator rune
	row       int
	// The first cells that show a decimal point, a decimal comma, and a comma that may mark thousands.
	point, comma, doubtful *Error
}

func open(name string, input io.Reader) (*file, error) {
	const topLines, longestLine = 200, 4 << 20
	f := &file{name: name, rest: bufio.NewScanner(transform.NewReader(input, unicode.BOMOverride(transform.Nop))), separator: separators[0]}
	f.rest.Buffer(nil, longestLine)
	f.rest.Split(scanLines)
	for size := 0; len(f.top) < topLines && size < longestLine && f.rest.Scan(); size += len(f.rest.Bytes()) {
		if f.top = append(f.top, f.rest.Text()); bytes.IndexByte(f.rest.Bytes(), 0) >= 0 {
			return nil, f.mistake(-1, "the file is not text", saveAsCSV)
		}
	}
	if err := f.rest.Err(); err != nil {
		return nil, f.unreadable(err)
	}
	return f, nil
}

// scanLines is bufio.ScanLines that also takes a bare carriage return, as Excel for Mac writes it.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// Read gives the text from the first row of data, with comments blanked out.
func (f *file) Read(buffer []byte) (int, error) {
	if len(f.pending) == 0 {
		var line string
		if len(f.top) > 0 {
			line, f.top = f.top[0], f.top[1:]
		} else if f.rest.Scan() {
			line = f.rest.Text()
		} else {
			return 0, cmp.Or(f.rest.Err(), io.EOF)
		}
		if isComment(line) {
			line = ""
		}
		f.pending = []byte(line + "\n")
	}
	n := copy(buffer, f.pending)
	f.pending = f.pending[n:]
	return n, nil
}

const saveAsCSV = "save it as CSV in UTF-8"

// mistake points at a cell of the current row, counted from 0, or with -1 at the row.
func (f *file) mistake(cell int, cause, remedy string) *Error {
	return &Error{f.name, f.row, cell + 1, cause, remedy}
}

func (f *file) unreadable(err error) *Error {
	if errors.Is(err, bufio.ErrTooLong) {
		return f.mistake(-1, "a line is longer than 4 MiB", saveAsCSV)
	}
	return f.mistake(-1, err.Error(), "check that the file can be read")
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

// errorCell matches a row that starts with what a spreadsheet writes for a failed formula, such as #N/A or #DIV/0!.
var errorCell = regexp.MustCompile(`^#(N/A|NV|[\p{Lu}/0]+[!?]|#+[,;\t])`)

func isComment(line string) bool {
	return strings.HasPrefix(line, "%") || strings.HasPrefix(line, "#") && !errorCell.MatchString(line)
}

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
		return nil, f.mistake(-1, fmt.Sprintf("no header names any of the columns %.200s", strings.Join(names.wanted, ", ")),
			"put a row of names above the numbers, separated by commas")
	}
	f.row = f.skip
	return header, nil
}

// findNumbers picks the first line that has a number in a cell of its own.
func (f *file) findNumbers() {
	for i, line := range f.top {
		for _, separator := range separators {
			if !isComment(line) && (separator == ',' || strings.ContainsRune(line, separator)) && slices.ContainsFunc(split(line, separator), isNumber) {
				f.separator, f.skip = separator, i
				return
			}
		}
	}
}

// eachRow visits the rows of data, of which there must be some.
func (f *file) eachRow(visit func(cells []string) error) error {
	f.top = f.top[f.skip:]
	r := newReader(f, f.separator)
	for seen := false; ; {
		cells, err := r.Read()
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			f.row = f.skip + malformed.StartLine
			return f.mistake(-1, malformed.Err.Error(), "close or remove the quotes")
		}
		switch {
		case err == io.EOF && !seen:
			return f.mistake(-1, "there are no rows of numbers", "add the data")
		case err == io.EOF:
			return f.checkDecimals()
		case err != nil:
			return f.unreadable(err)
		case len(trimEmpty(trimCells(cells))) == 0:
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
		return 0, f.mistake(i, fmt.Sprintf("%.40q is not a finite number", cell), "write a plain number, or leave the cell empty if it is missing")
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
		*first = f.mistake(i, fmt.Sprintf("%.40q", cell), "write all decimals with a point, and no mark for thousands")
	}
	return value, nil
}

func (f *file) checkDecimals() error {
	switch {
	case f.comma != nil && f.point != nil:
		f.comma.Cause += fmt.Sprintf(" has a decimal comma, but %s in row %d has a point", f.point.Cause, f.point.Row)
		return f.comma
	case f.doubtful != nil && f.comma == nil:
		f.doubtful.Cause += " may have a decimal comma or a mark for thousands"
		return f.doubtful
	}
	return nil
}
