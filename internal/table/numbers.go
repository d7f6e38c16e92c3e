package table

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// spelling turns other ways to write a number into Go's: a decimal comma, a typeset minus and Fortran's exponent.
var spelling = strings.NewReplacer(",", ".", "−", "-", "–", "-", "D", "e", "d", "e")

func parse(cell string) (value float64, ok bool) {
	for i := range len(cell) {
		if c := cell[i]; c == ',' || c == 'D' || c == 'd' || c >= utf8.RuneSelf {
			cell = spelling.Replace(cell)
			break
		}
	}
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

func isNumber(cell string) bool {
	_, ok := parse(cell)
	return ok
}

var thousands = regexp.MustCompile(`^[-+−–]?[1-9]\d{0,2},\d{3}$`)

// number returns the value of the i-th cell, and notes its decimal mark.
func (f *file) number(cells []string, i int) (float64, error) {
	cell := cells[i]
	if cell == "" {
		return math.NaN(), nil
	}
	value, ok := parse(cell)
	if !ok {
		return 0, f.mistake(i, fmt.Sprintf("%.40q is not a finite number", cell), numberRemedy(cell))
	}
	first := &f.point
	switch hasComma := strings.Contains(cell, ","); {
	case hasComma && f.comma == nil && (f.separator != ';' || len(cells) == 1) && thousands.MatchString(cell):
		first = &f.doubtful
	case hasComma:
		first = &f.comma
	case f.point != nil || f.ragged || !strings.Contains(cell, "."): // a sheet's own numbers have points, whatever it shows
		return value, nil
	}
	if *first == nil {
		*first = f.mistake(i, fmt.Sprintf("%.40q", cell), "write all decimals with a point, and no mark for thousands")
	}
	return value, nil
}

func numberRemedy(cell string) string {
	switch {
	case LooksLikeTime(cell):
		return "give dates and times as plain numbers, such as the seconds since the start"
	case strings.ContainsAny(cell, "×·^"):
		return "write it like 1.5e-3"
	case strings.ContainsAny(cell, "123456789"):
		return "write a plain number, with no unit, brackets or mark for thousands"
	}
	return "write a plain number, or leave the cell empty if it is missing"
}

var timePattern = regexp.MustCompile(`\d:\d|\d([-/]\d\d?[-/]|\.\d\d?\.)\d|\d[- ]\pL{3,}[- ]\d|^\d+-\pL{3}$|^\pL{3}-\d|\pL \d+, \d{4}|\d[年月]`)

// LooksLikeTime reports whether a cell shows a date or a time of day.
func LooksLikeTime(cell string) bool { return timePattern.MatchString(cell) }

// word returns the number that stands for the i-th cell.
func (f *file) word(cells []string, i int, words map[string]float64) (float64, error) {
	value, ok := words[cells[i]]
	switch {
	case cells[i] == "":
		return math.NaN(), nil
	case !ok:
		if other, isOpen := words[OtherWords]; isOpen {
			return other, nil
		}
		if number, ok := parse(cells[i]); ok && slices.Contains(slices.Collect(maps.Values(words)), number) {
			return number, nil // as eval writes it
		}
		return 0, f.mistake(i, fmt.Sprintf("%.40q is not a value of this column", cells[i]),
			fmt.Sprintf("use one of %.200s", strings.Join(slices.Sorted(maps.Keys(words)), ", ")))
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
