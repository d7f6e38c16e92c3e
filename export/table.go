package export

import (
	"encoding/binary"
	"io"
	"iter"
	"math"
	"os"
	"slices"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/num"
)

// blockNumbers bounds what is in memory at once.
const blockNumbers = 1 << 18

// table hands out the arrays of an export: one for each axis, and then one for each column.
//
// The formats want one column after another, but one pass through the network gives them all.
// So the first is written as it is computed, and the others wait in a scratch file.
type table struct {
	model   *gridless.Model
	columns *gridless.Columns
	points  *gridless.Points
	axes    []gridless.Axis
	labels  []string
	// counts is Points.Counts. Gridded lists the axes of the grid, and listed is set if there is a list of points instead.
	counts, gridded []int
	listed          bool

	folder  string
	scratch *os.File
	outside int
}

func newTable(m *gridless.Model, columns *gridless.Columns, points *gridless.Points, folder string) *table {
	t := &table{model: m, columns: columns, points: points, axes: m.Axes(), labels: columns.Labels(), counts: points.Counts(), folder: folder}
	for axis, count := range t.counts {
		if t.listed = t.listed || count == 0; count > 1 {
			t.gridded = append(t.gridded, axis)
		}
	}
	return t
}

func (t *table) close() {
	if t.scratch != nil {
		t.scratch.Close()
		os.Remove(t.scratch.Name())
	}
}

// names returns those of the arrays, as typed.
func (t *table) names() (names []string) {
	for _, a := range t.axes {
		names = append(names, a.Name)
	}
	return append(names, t.labels...)
}

// arrays returns the numbers of all but the axes that the points leave out.
func (t *table) arrays() (arrays []int) {
	omitted := t.points.Omitted()
	for array, name := range t.names() {
		if array >= len(t.axes) || !slices.Contains(omitted, name) {
			arrays = append(arrays, array)
		}
	}
	return arrays
}

// shape returns the sizes of an array's dimensions. A fixed axis has none.
func (t *table) shape(array int) (sizes []int) {
	switch isAxis := array < len(t.axes); {
	case isAxis && t.counts[array] == 1:
		return nil
	case t.listed:
		return []int{t.points.Len()}
	case isAxis:
		return []int{t.counts[array]}
	}
	for _, axis := range t.gridded {
		sizes = append(sizes, t.counts[axis])
	}
	return sizes
}

func (t *table) size(array int) int {
	size := 1
	for _, count := range t.shape(array) {
		size *= count
	}
	return size
}

// stream hands an array to use, a block at a time. The first column must be asked for before the others.
func (t *table) stream(array int, use func(first int, values []float64) error) error {
	column := array - len(t.axes)
	if column == 0 {
		return t.evaluate(use)
	}
	size := t.size(array)
	values := make([]float64, min(size, blockNumbers))
	raw := make([]byte, 8*len(values))
	for first := 0; first < size; first += len(values) {
		values = values[:min(len(values), size-first)]
		if column < 0 {
			for i := range values {
				values[i] = t.points.Coordinate(array, first+i)
			}
		} else if err := t.readWaiting(values, raw[:8*len(values)], t.waitingAt(column, first)); err != nil {
			return err
		}
		if err := use(first, values); err != nil {
			return err
		}
	}
	return nil
}

// readWaiting fills values from the scratch file, by way of raw.
func (t *table) readWaiting(values []float64, raw []byte, offset int64) error {
	_, err := t.scratch.ReadAt(raw, offset)
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i:]))
	}
	return err
}

func (t *table) waitingAt(column, row int) int64 {
	return 8 * (int64(column-1)*int64(t.points.Len()) + int64(row))
}

func (t *table) evaluate(use func(first int, values []float64) error) (err error) {
	width := len(t.labels)
	if width > 1 {
		if t.scratch, err = os.CreateTemp(t.folder, ".gridless-*.tmp"); err != nil {
			return err
		}
	}
	var values, column []float64
	var raw []byte
	for first, points := range t.eachBlock(width) {
		rows := len(points) / len(t.axes)
		values = num.Resized(values, rows*width)
		if err := t.columns.Eval(values, points); err != nil {
			return err
		}
		for k := width - 1; ; k-- {
			column = column[:0]
			for at := k; at < len(values); at += width {
				column = append(column, values[at])
			}
			if k == 0 {
				break
			}
			raw = appendNumbers(raw[:0], column, false)
			if _, err := t.scratch.WriteAt(raw, t.waitingAt(k, first)); err != nil {
				return err
			}
		}
		for row, value := range column {
			if math.IsNaN(value) && !t.model.Contains(points[row*len(t.axes):][:len(t.axes)]...) {
				t.outside++
			}
		}
		if err := use(first, column); err != nil {
			return err
		}
	}
	return nil
}

// eachBlock yields runs of points with the number of the first, and leaves room for some more numbers with each.
func (t *table) eachBlock(more int) iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		var points []float64
		for first, rows := 0, max(1, blockNumbers/(len(t.axes)+more)); first < t.points.Len(); first += rows {
			if points = t.points.Append(points[:0], first, first+rows); !yield(first, points) {
				return
			}
		}
	}
}

// write writes an array as doubles, with the last dimension running fastest.
func (t *table) write(w io.Writer, array int, bigEndian bool) error {
	var raw []byte
	return t.stream(array, func(_ int, values []float64) error {
		raw = appendNumbers(raw[:0], values, bigEndian)
		_, err := w.Write(raw)
		return err
	})
}

func appendNumbers(raw []byte, values []float64, bigEndian bool) []byte {
	for _, value := range values {
		if bits := math.Float64bits(value); bigEndian {
			raw = binary.BigEndian.AppendUint64(raw, bits)
		} else {
			raw = binary.LittleEndian.AppendUint64(raw, bits)
		}
	}
	return raw
}

func writeCSV(w io.Writer, t *table) (err error) {
	t.outside, err = t.columns.WriteCSV(w, t.points)
	return err
}
