package table

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// spelling turns other ways to write a number into Go's: a decimal comma, a typeset minus and Fortran's exponent.
var spelling = strings.NewReplacer(",", ".", "−", "-", "D", "e", "d", "e")

func parse(cell string) (value float64, ok bool) {
	if strings.ContainsAny(cell, ",Dd") || strings.Contains(cell, "−") {
		cell = spelling.Replace(cell)
	}
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

func isNumber(cell string) bool {
	_, ok := parse(cell)
	return ok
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
	case hasComma && f.comma == nil && f.separator != ';' && thousands.MatchString(cell):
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

// word returns the number that stands for the i-th cell.
func (f *file) word(cells []string, i int, words map[string]float64) (float64, error) {
	value, ok := words[cells[i]]
	switch {
	case cells[i] == "":
		return math.NaN(), nil
	case !ok:
		return 0, f.mistake(i, fmt.Sprintf("%.40q is not a value of this column", cells[i]), fmt.Sprintf("use one of %.200s", strings.Join(slices.Sorted(maps.Keys(words)), ", ")))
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
