package problem

import (
	"math"
	"math/bits"
	"sort"

	"github.com/gridless-pde/gridless/internal/expr"
)

// Dataset is the rows of one entry of data.
type Dataset struct {
	File     string
	Position Position
	// Points holds len(Axes) coordinates for each row. The first Fitted rows are in an order that Boxes divides, and the rest are held out.
	Points []float64
	Fitted int
	Series []Series
	// Columns holds those that candidates use, by index into Problem.Columns, or nil for one that this file lacks.
	Columns [][]float64
	Census  Census

	codes []uint64
}

// Series is the measurements of one quantity.
type Series struct {
	Name    string
	Formula *expr.Node
	// Values has a number for each row, or NaN.
	Values []float64
	// Noise is a value's standard deviation, or 0 if the file gives none.
	// Where Weights is not nil, that of a row is Noise over the root of its weight.
	Noise   float64
	Weights []float64
}

// Weight returns how much a row counts: about 1, and 0 if it has no value.
func (s *Series) Weight(row int) float64 {
	switch {
	case math.IsNaN(s.Values[row]):
		return 0
	case s.Weights != nil:
		return s.Weights[row]
	}
	return 1
}

// Census accounts for all rows and columns of a file.
type Census struct {
	// Rows counts those with numbers. They are not chosen by where or a constant, outside the domain, without any value, held out, or used.
	Rows     int `json:"rows"`
	Unchosen int `json:"unchosen"`
	Outside  int `json:"outside"`
	Empty    int `json:"empty"`
	HeldOut  int `json:"held_out"`
	Used     int `json:"used"`
	// UnitRows counts those of text below the header.
	UnitRows      int      `json:"unit_rows"`
	UnusedColumns []string `json:"unused_columns"`
}

// Boxes visits runs of the fitted rows that fill boxes, each halved for as long as it is too large.
func (d *Dataset) Boxes(first, end int, tooLarge func(first, end int) bool, visit func(first, end int)) {
	if end-first > 1 && tooLarge(first, end) {
		middle := d.split(first, end)
		d.Boxes(first, middle, tooLarge, visit)
		d.Boxes(middle, end, tooLarge, visit)
	} else if first < end {
		visit(first, end)
	}
}

// split divides two or more of the fitted rows, which fill a box, where that box is halved.
func (d *Dataset) split(first, end int) (middle int) {
	differing := d.codes[first] ^ d.codes[end-1]
	if differing == 0 {
		return (first + end) / 2
	}
	bit := bits.Len64(differing) - 1
	return first + sort.Search(end-first, func(i int) bool { return d.codes[first+i]>>bit&1 == 1 })
}
