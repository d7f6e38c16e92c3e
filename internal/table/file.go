package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// blanks is the separator that stands for any run of white space.
const blanks = ' '

// A file of one column has no separator to go by, and the first of these lets it have decimal commas.
var separators = []rune{';', '\t', ',', '|', blanks}

const longestLine = 4 << 20

// file is a table of text being read.
type file struct {
	name string
	// top holds the first lines, among which the data must start, and rest the others.
	top       []string
	rest      *bufio.Scanner
	skip      int // the lines above the data
	separator rune
	// lines and size measure all of the input, or are 0 if that can be read only once.
	lines, size int
	// ragged is set for a sheet, whose cells are in their columns however many a row has.
	ragged bool
	// labelled is set if the first column is not wanted, so that #2 may be a label there.
	labelled bool
	row      int
	// The first cells that show a decimal point, a decimal comma, and a comma that may mark thousands.
	point, comma, doubtful *Error
}

func open(name string, input io.Reader) (*file, error) {
	const topLines = 200
	f := &file{name: name, rest: bufio.NewScanner(transform.NewReader(input, unicode.BOMOverride(transform.Nop))), separator: separators[0]}
	f.rest.Buffer(make([]byte, 1<<16), longestLine)
	f.rest.Split(scanLines)
	f.lines, f.size = measure(input)
	for size := 0; len(f.top) < topLines && size < longestLine && f.rest.Scan(); size += len(f.rest.Bytes()) {
		f.top = append(f.top, f.rest.Text())
		if bytes.IndexByte(f.rest.Bytes(), 0) >= 0 {
			return nil, f.mistake(-1, "the file is not text", saveAsCSV)
		}
	}
	if err := f.rest.Err(); err != nil {
		return nil, f.unreadable(err)
	}
	f.unwrapCells()
	return f, nil
}

// wrappedCell matches a line that ends within a quoted cell.
var wrappedCell = regexp.MustCompile(`^(?:[^"]*"[^"]*")*(?:[^"]*[,;\t])?"[^"]*$`)

// unwrapCells joins the first lines where a cell, such as a name above its unit, goes on over a few of them. The rows keep their numbers.
func (f *file) unwrapCells() {
	const mostLines, longestHeader = 20, 1 << 16
	for i, joined := range f.top {
		if len(joined) > longestHeader || isComment(joined) || !wrappedCell.MatchString(joined) {
			continue
		}
		for end := i + 1; end < min(i+mostLines, len(f.top)); end++ {
			joined += " " + f.top[end]
			if strings.Count(joined, `"`)%2 == 0 {
				f.top[i] = joined
				clear(f.top[i+1 : end+1])
				break
			}
		}
	}
}

// scanLines is bufio.ScanLines that also takes a bare carriage return, as Excel for Mac writes it.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// next returns the next line, if there is one.
func (f *file) next() (line string, ok bool) {
	if len(f.top) > 0 {
		line, f.top = f.top[0], f.top[1:]
		return line, true
	}
	ok = f.rest.Scan()
	return f.rest.Text(), ok
}

const saveAsCSV = "save it as CSV in UTF-8"

// mistake points at a cell of the current row, counted from 0, or with -1 at the row.
func (f *file) mistake(cell int, cause, remedy string) *Error {
	return &Error{f.name, f.row, cell + 1, cause, remedy}
}

func (f *file) noRows() *Error { return f.mistake(-1, "there are no rows of numbers", "add the data") }

func (f *file) unreadable(err error) *Error {
	if errors.Is(err, bufio.ErrTooLong) {
		return f.mistake(-1, "a line is longer than 4 MiB", saveAsCSV)
	}
	if ours, ok := errors.AsType[*Error](err); ok {
		return ours
	}
	return f.mistake(-1, err.Error(), "check that the file can be read")
}

// splitCells appends the cells of a line, without the space around them. Only quotes need the slower reader of CSV.
func splitCells(cells []string, line string, separator rune) (_ []string, err error) {
	switch {
	case strings.Contains(line, `"`):
		if separator == blanks {
			line = strings.Join(strings.Fields(line), " ")
		}
		r := csv.NewReader(strings.NewReader(line))
		r.Comma, r.TrimLeadingSpace = separator, separator != '\t' // it would swallow empty cells
		if cells, err = r.Read(); err != nil {
			return nil, err
		}
	case separator == blanks:
		for cell := range strings.FieldsSeq(line) {
			if last := len(cells) - 1; last >= 0 && (cell[0] == '(' || cell[0] == '[') && !strings.ContainsAny(cells[last], "([") {
				cells[last] += " " + cell // a name's unit
			} else {
				cells = append(cells, cell)
			}
		}
	default:
		for end := strings.IndexByte(line, byte(separator)); end >= 0; end = strings.IndexByte(line, byte(separator)) {
			cells, line = append(cells, line[:end]), line[end+1:]
		}
		cells = append(cells, line)
	}
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells, nil
}

func trimEmpty(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// split returns the cells of a line up to the last that holds something. There are none if it is not CSV.
func split(line string, separator rune) []string {
	cells, _ := splitCells(nil, line, separator)
	return trimEmpty(cells)
}

// errorCell matches a row that starts with what a spreadsheet writes for a failed formula, such as #N/A or #DIV/0!.
var errorCell = regexp.MustCompile(`^#(N/A|NV|[\p{Lu}/0]+[!?]|#+[,;\t])`)

var numberedLabel = regexp.MustCompile(`^#\d+[,;\t]`)

func isComment(line string) bool {
	return strings.HasPrefix(line, "%") || strings.HasPrefix(line, "#") && !errorCell.MatchString(line)
}

// eachRow visits the rows of data.
func (f *file) eachRow(visit func(cells []string) error) error {
	f.top = f.top[f.skip:]
	var cells []string
	for lines := f.skip; ; {
		line, ok := f.next()
		lines++
		if !ok {
			break
		}
		if f.labelled && strings.HasPrefix(line, "#") && numberedLabel.MatchString(line) {
			f.row = lines
			return f.mistake(0, "the # may start a comment or a label", "put a space after it for a comment, or remove it")
		}
		if isComment(line) {
			continue
		}
		first := lines
		var err error
		if cells, err = splitCells(cells[:0], line, f.separator); errors.Is(err, csv.ErrQuote) {
			line = f.closeQuotes(line)
			lines += strings.Count(line, "\n")
			cells, err = splitCells(nil, line, f.separator)
		}
		if err != nil {
			f.row = first
			return f.mistake(-1, errors.Unwrap(err).Error(), "close or remove the quotes")
		}
		if len(trimEmpty(cells)) > 0 {
			f.row = first
			if err := visit(cells); err != nil {
				return err
			}
		}
	}
	if err := f.rest.Err(); err != nil {
		return f.unreadable(err)
	}
	return f.checkDecimals()
}

// closeQuotes adds the lines over which a quoted cell goes on.
func (f *file) closeQuotes(line string) string {
	joined := []byte(line)
	for quotes := strings.Count(line, `"`); quotes%2 == 1 && len(joined) < longestLine; quotes += strings.Count(line, `"`) {
		var ok bool
		if line, ok = f.next(); !ok {
			break
		}
		joined = append(append(joined, '\n'), line...)
	}
	return string(joined)
}
