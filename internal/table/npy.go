package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

// array is numbers of some shape, with the last index running fastest.
type array struct {
	name   string
	shape  []int
	values []float64
	// unfit says why the array has no numbers, which matters only if it is wanted.
	unfit error
}

// readNPY returns an array for each field of a file, if it has up to most numbers and admit
// passes its header. Memory grows with what is read, and not with what the header claims.
func readNPY(input io.Reader, most int, admit func(npyHeader) error) ([]array, error) {
	buffered := bufio.NewReaderSize(input, 1<<16)
	header, err := readHeader(buffered)
	if err != nil {
		return nil, err
	}
	count, shape, fields := 1, header.shape, header.fields
	for _, length := range shape {
		if length < 1 {
			return nil, errors.New("it is empty")
		}
		if length > most/count/len(fields) {
			return nil, fmt.Errorf("it has more than %d numbers", most)
		}
		count *= length
	}
	if err := admit(header); err != nil {
		return nil, err
	}
	arrays, size := make([]array, len(fields)), 0
	for i, f := range fields {
		arrays[i], size = (array{name: f.name, shape: shape}), size+f.size
		if f.decode == nil {
			arrays[i].unfit = errors.New("it holds no whole numbers or floats of up to 64 bits")
		}
	}
	record := make([]byte, size)
	for range count {
		if _, err := io.ReadFull(buffered, record); err != nil {
			return nil, fmt.Errorf("it is cut short: %w", err)
		}
		at := 0
		for i, f := range fields {
			if f.decode != nil {
				arrays[i].values = append(arrays[i].values, f.decode(record[at:]))
			}
			at += f.size
		}
	}
	for i, a := range arrays {
		if header.fortran && a.unfit == nil {
			strides := make([]int, len(shape))
			for axis, stride := 0, 1; axis < len(shape); axis, stride = axis+1, stride*shape[axis] {
				strides[axis] = stride
			}
			arrays[i].values = gather(a.values, shape, strides)
		}
	}
	return arrays, nil
}

// gather lists the elements of a shape that lie in values at the strides, with the last index running fastest.
func gather(values []float64, shape, strides []int) []float64 {
	gathered := make([]float64, sizeOf(shape))
	for i := range gathered {
		at := 0
		for axis, rest := len(shape)-1, i; axis >= 0; axis, rest = axis-1, rest/shape[axis] {
			at += rest % shape[axis] * strides[axis]
		}
		gathered[i] = values[at]
	}
	return gathered
}

func sizeOf(shape []int) int {
	size := 1
	for _, length := range shape {
		size *= length
	}
	return size
}
