package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/num"
)

// mostNumbers bounds those of one file of NumPy.
const mostNumbers = 8 * MaxRows

const saveNamed = "save an array of numbers for each column, as in np.savez(file, x=x, u=u)"

// readArrays reads the columns of a matrix, the fields of a record array, or the arrays of an archive. NaN is a missing value.
func (q Request) readArrays(name string, input io.Reader) (*Table, error) {
	fail := func(cause, remedy string) (*Table, error) {
		return nil, &Error{File: name, Cause: cause, Remedy: remedy}
	}
	arrays, err := q.loadArrays(name, input)
	if _, tooLarge := err.(sizeError); tooLarge {
		return fail(err.Error(), thinOut)
	}
	if err != nil {
		return fail("cannot read the array: "+err.Error(), saveNamed)
	}
	var header []string
	for _, a := range arrays {
		header = append(header, a.name)
	}
	t, repeated := q.newTable(header)
	if repeated >= 0 {
		return fail("a second array is named "+t.Bound[repeated], "rename one")
	}
	if len(t.Columns) == 0 {
		return fail(fmt.Sprintf("none of its columns, %.200s, is one of %.200s", strings.Join(header, ", "), strings.Join(q.Wanted, ", ")), saveNamed)
	}
	var grid []int
	for i, a := range arrays {
		switch {
		case t.Bound[i] == "":
		case a.unfit != nil:
			return fail(fmt.Sprintf("cannot use %.40s: %v", a.name, a.unfit), saveNamed)
		case q.Words[t.Bound[i]] != nil:
			return fail(fmt.Sprintf("%.40s cannot hold the words that it needs", a.name), "save a file for each of them, or "+saveAsCSV)
		case len(a.values) > t.Rows:
			t.Rows, grid = len(a.values), a.shape
		}
	}
	for i, a := range arrays {
		if t.Bound[i] == "" {
			continue
		}
		if row := slices.IndexFunc(a.values, func(value float64) bool { return math.IsInf(value, 0) }); row >= 0 {
			return nil, &Error{name, row + 1, i + 1, fmt.Sprintf("%.40s is infinite", a.name), "write NaN if it is missing"}
		}
		if t.Columns[t.Bound[i]], err = a.spreadOver(grid); err != nil {
			return fail(err.Error(), "give each array the same shape, as np.meshgrid does")
		}
	}
	return t, nil
}

func (q Request) loadArrays(name string, input io.Reader) ([]array, error) {
	if extension(name) == ".npz" {
		return q.readArchive(input)
	}
	arrays, err := readNPY(input, mostNumbers, q.admitAlone)
	if err == nil && len(arrays) == 1 && arrays[0].name == "" {
		return columnsOf(arrays[0])
	}
	return arrays, err
}

// admitAlone checks the size of an npy file, which is a matrix that is held twice while it is split, or else records.
func (q Request) admitAlone(h npyHeader) error {
	if len(h.fields) == 1 && len(h.shape) == 2 {
		return q.checkSize(h.shape[0], 2*h.shape[1])
	}
	return q.checkSize(sizeOf(h.shape), len(h.fields))
}

// readArchive returns the arrays of an npz file. Those that are not wanted have only their names.
func (q Request) readArchive(input io.Reader) ([]array, error) {
	content, err := io.ReadAll(input)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	var names []string
	for _, member := range archive.File {
		names = append(names, strings.TrimSuffix(member.Name, ".npy"))
	}
	arrays, room := make([]array, len(names)), mostNumbers
	matcher := newMatcher(q)
	columns := matcher.count(names) // each of which is spread over the largest
	admit := func(h npyHeader) error { return q.checkSize(sizeOf(h.shape), columns) }
	for i, bound := range matcher.bind(names) {
		if bound != "" {
			arrays[i] = readMember(archive.File[i], room, admit)
		}
		if err, tooLarge := arrays[i].unfit.(sizeError); tooLarge {
			return nil, err
		}
		arrays[i].name, room = names[i], room-len(arrays[i].values)
	}
	return arrays, nil
}

func readMember(member *zip.File, most int, admit func(npyHeader) error) array {
	input, err := member.Open()
	if err != nil {
		return array{unfit: err}
	}
	defer input.Close()
	fields, err := readNPY(input, most, admit)
	if err == nil && len(fields) > 1 {
		err = errors.New("it holds records")
	}
	if err != nil {
		return array{unfit: err}
	}
	return fields[0]
}

// columnsOf splits a matrix into columns that are named by their numbers.
func columnsOf(a array) (columns []array, err error) {
	const mostColumns = 100_000
	rows, width, err := a.asMatrix()
	if err != nil {
		return nil, err
	}
	if width > mostColumns {
		return nil, fmt.Errorf("it has %d columns, and may need transposing", width)
	}
	for i, name := range numbered(width) {
		columns = append(columns, array{name: name, shape: []int{rows}, values: gather(a.values[i:], []int{rows}, []int{width})})
	}
	return columns, nil
}

func (a array) asMatrix() (rows, columns int, err error) {
	if len(a.shape) > 2 {
		return 0, 0, fmt.Errorf("it has the shape %v, and is no matrix", a.shape)
	}
	shape := append(slices.Clone(a.shape), 1, 1)
	return shape[0], shape[1], a.unfit
}

// spreadOver returns a value for each element of a grid. The array has the grid's shape with some
// lengths 1, as in NumPy's broadcasting, or it is a vector as long as just one of the grid's axes.
func (a array) spreadOver(grid []int) ([]float64, error) {
	long := func(shape []int) []int {
		return slices.DeleteFunc(slices.Clone(shape), func(length int) bool { return length == 1 })
	}
	if slices.Equal(long(a.shape), long(grid)) {
		return a.values, nil
	}
	strides, fits := make([]int, len(grid)), len(a.shape) == len(grid)
	for axis, stride := len(grid)-1, 1; fits && axis >= 0; axis, stride = axis-1, stride*a.shape[axis] {
		if a.shape[axis] > 1 {
			strides[axis], fits = stride, a.shape[axis] == grid[axis]
		}
	}
	if !fits {
		clear(strides)
		switch axis := slices.Index(grid, len(a.values)); {
		case len(a.values) == 1:
		case axis < 0 || len(long(a.shape)) > 1:
			return nil, fmt.Errorf("%.40s has the shape %v, which does not fit %v", a.name, a.shape, grid)
		case slices.Contains(grid[axis+1:], len(a.values)):
			return nil, fmt.Errorf("%.40s could run along more than one axis of the shape %v", a.name, grid)
		default:
			strides[axis] = 1
		}
	}
	return gather(a.values, grid, strides), nil
}

// readArrayRows is ReadMatrix for an npy file.
func readArrayRows(name string, input io.Reader, most int) ([][]float64, error) {
	arrays, err := readNPY(input, most, Request{}.admitAlone)
	width := 0
	if err == nil {
		_, width, err = arrays[0].asMatrix()
	}
	if err == nil && (len(arrays) > 1 || slices.ContainsFunc(arrays[0].values, num.NotFinite)) {
		err = errors.New("it holds more than finite numbers")
	}
	if err != nil {
		return nil, &Error{File: name, Cause: "cannot read the array: " + err.Error(), Remedy: "save one matrix of numbers"}
	}
	return slices.Collect(slices.Chunk(arrays[0].values, width)), nil
}
