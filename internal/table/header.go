package table

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// headerCells returns those of a line that may be a header, as they look: without invisible marks, odd spaces, or quotes that CSV does not know.
func headerCells(line string, separator rune) []string {
	cells := split(strings.TrimLeft(line, "#%"), separator)
	for i, cell := range cells {
		cells[i] = strings.Map(func(r rune) rune {
			switch {
			case unicode.IsSpace(r) || unicode.IsControl(r):
				return ' '
			case unicode.Is(unicode.Cf, r):
				return -1
			}
			return r
		}, cell)
		if strings.IndexAny(cells[i], openingQuotes) == 0 {
			cells[i] = strings.Trim(cells[i], openingQuotes+"”’")
		}
	}
	return cells
}

const openingQuotes = "'“‘„"

// numbered returns the header of a table that has none.
func numbered(columns int) []string {
	header := make([]string, columns)
	for i := range header {
		header[i] = strconv.Itoa(i + 1)
	}
	return header
}

// findHeader picks, of the lines above the numbers, the one with the most wanted names, and of
// those the first with a cell for each column. It may be a comment. Columns that are wanted by number need no header.
func (f *file) findHeader(names matcher) ([]string, error) {
	var header []string
	// Where columns are wanted whatever their names, any line would do for a header.
	const manyColumns = 100
	best, anyNames := 0, names.count(numbered(manyColumns)) > 0
	for i, line := range f.top {
		if !isComment(line) && (header != nil || anyNames) && f.startsData(i) {
			break
		}
		for _, separator := range separators {
			cells := headerCells(line, separator)
			found := names.count(cells)
			if 2*found+1 < best || found == 0 || slices.ContainsFunc(cells, isNumber) {
				continue
			}
			dataSeparator, fits := f.separatorBelow(i, separator, len(cells))
			score := 2 * found
			if fits {
				score++
			} else if separator == blanks || anyNames {
				continue // a title
			}
			// Names stand above their units, but below a comment.
			if score > best || score == best && isComment(f.top[f.skip-1]) && f.skip <= i {
				header, best, f.separator, f.skip = cells, score, dataSeparator, i+1
			}
		}
	}
	if header == nil && f.findNumbers() {
		header = numbered(len(split(f.top[f.skip], f.separator)))
	}
	if names.count(header) == 0 {
		if names.Wanted == nil {
			return nil, f.noRows()
		}
		return nil, f.mistake(-1, fmt.Sprintf("no header names any of the columns %.200s", strings.Join(names.Wanted, ", ")),
			"put a row of names above the numbers, separated by commas")
	}
	f.row = f.skip
	return header, nil
}

// startsData reports whether a line has a number in a cell, or before a header is found, in most cells.
func (f *file) startsData(line int) bool {
	if f.skip > 0 {
		return slices.ContainsFunc(split(f.top[line], f.separator), isNumber)
	}
	return slices.ContainsFunc(separators, func(separator rune) bool { return mostlyNumbers(split(f.top[line], separator)) })
}

func mostlyNumbers(cells []string) bool {
	cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
	all := len(cells)
	return 2*len(slices.DeleteFunc(cells, isNumber)) < all
}

// separatorBelow returns the separator that gives the first numbers below a header as many cells as it
// has, or else the header's own. NumPy writes blanks between numbers, whatever the header that it is given.
func (f *file) separatorBelow(header int, own rune, columns int) (separator rune, fits bool) {
	for _, separator := range []rune{own, blanks} {
		for _, line := range f.top[header+1:] {
			if cells, _ := splitCells(nil, line, separator); !isComment(line) && slices.ContainsFunc(cells, isNumber) {
				if len(cells) < columns && !f.ragged || len(trimEmpty(cells)) > columns {
					break
				}
				return separator, true
			}
		}
	}
	return own, false
}

// findNumbers picks the first line that has a number in a cell of its own, or only numbers between blanks.
func (f *file) findNumbers() bool {
	for i, line := range f.top {
		for _, separator := range separators {
			cells := split(line, separator)
			switch {
			case isComment(line) || !slices.ContainsFunc(cells, isNumber):
			case separator == ',' || separator == blanks && mostlyNumbers(cells) || separator != blanks && strings.ContainsRune(line, separator):
				f.separator, f.skip = separator, i
				return true
			}
		}
	}
	return false
}

// mostUnitRows bounds the rows of units and remarks below a header.
const mostUnitRows = 3

// attemptedNumber matches a cell that was meant as a number, as <0.1 and $5 were, and 1/s and [1] were not.
var attemptedNumber = regexp.MustCompile(`(?i)^[-+−]?(nan$|inf|[.,]?\d[^/]*$)|^#|^n/?a$|^[^\pL\[]*\p{Nd}\PL*$`)

// areUnits reports whether the wanted cells of a row hold text, and nothing like a number.
func areUnits(cells, bound []string, words []map[string]float64) (text bool) {
	for i, cell := range cells[:min(len(cells), len(bound))] {
		if _, isWord := words[i][cell]; bound[i] != "" && (isWord || attemptedNumber.MatchString(cell) || LooksLikeTime(cell)) {
			return false
		}
		text = text || cell != ""
	}
	return text
}

// textColumns returns those in which the first lines of data have text, and nothing like a number.
func (f *file) textColumns(count int) (columns []int) {
	hasText, hasNumber := make([]bool, count), make([]bool, count)
	for _, line := range f.top[f.skip:] {
		if cells := split(line, f.separator); !isComment(line) && slices.ContainsFunc(cells, isNumber) {
			for i, cell := range cells[:min(len(cells), count)] {
				hasText[i], hasNumber[i] = hasText[i] || cell != "", hasNumber[i] || attemptedNumber.MatchString(cell)
			}
		}
	}
	for i := range count {
		if hasText[i] && !hasNumber[i] {
			columns = append(columns, i)
		}
	}
	return columns
}
