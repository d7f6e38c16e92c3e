package table

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"

	"codeberg.org/sbinet/npyio/npy"
)

// array is numbers of some shape, with the last index running fastest.
type array struct {
	name   string
	shape  []int
	values []float64
	// unfit says why the array has no numbers, which matters only if it is wanted.
	unfit error
}

// field is one member of the records of a file. A plain array has one, with no name.
type field struct {
	name   string
	size   int
	decode func([]byte) float64 // nil for what is no number
}

var fieldPattern = regexp.MustCompile(`(?:\('([^']*)', *)?'([<>|=])([a-zA-Z])(\d*)[^']*'(, *\()?`)

func fieldsOf(description string) (fields []field, err error) {
	const largestField = 1 << 16
	for _, match := range fieldPattern.FindAllStringSubmatch(description, -1) {
		size, _ := strconv.Atoi(match[4])
		if size == 0 || size > largestField || match[5] != "" {
			return nil, errors.New("it holds Python objects or nested arrays")
		}
		if match[3] == "U" {
			size *= 4
		}
		fields = append(fields, field{match[1], size, decoder(match[3], size, match[2] == ">")})
	}
	if fields == nil {
		return nil, fmt.Errorf("its type %.40s is unknown", description)
	}
	return fields, nil
}

func decoder(kind string, size int, bigEndian bool) func([]byte) float64 {
	bits := func(b []byte) uint64 {
		var padded [8]byte
		if copy(padded[:], b[:size]); bigEndian {
			slices.Reverse(padded[:size])
		}
		return binary.LittleEndian.Uint64(padded[:])
	}
	switch {
	case kind == "f" && size == 8:
		return func(b []byte) float64 { return math.Float64frombits(bits(b)) }
	case kind == "f" && size == 4:
		return func(b []byte) float64 { return float64(math.Float32frombits(uint32(bits(b)))) }
	case kind == "i" && size <= 8:
		return func(b []byte) float64 { return float64(int64(bits(b)<<(64-8*size)) >> (64 - 8*size)) }
	case (kind == "u" || kind == "b") && size <= 8:
		return func(b []byte) float64 { return float64(bits(b)) }
	}
	return nil
}

// readHeader turns the library's panic at a damaged header into an error.
func readHeader(input io.Reader) (header npy.Header, err error) {
	const longestHeader = 1 << 20
	defer func() {
		if recover() != nil {
			err = errors.New("its header is damaged")
		}
	}()
	r, err := npy.NewReader(io.LimitReader(input, longestHeader))
	if err != nil {
		return header, err
	}
	return r.Header, nil
}

// readNPY returns an array for each field of a file. Memory grows with what is read, and not with what the header claims.
func readNPY(input io.Reader, most int) ([]array, error) {
	buffered := bufio.NewReaderSize(input, 1<<16)
	header, err := readHeader(buffered)
	if err != nil {
		return nil, err
	}
	fields, err := fieldsOf(header.Descr.Type)
	if err != nil {
		return nil, err
	}
	count, shape := 1, header.Descr.Shape
	for _, length := range shape {
		if length < 1 {
			return nil, errors.New("it is empty")
		} else if length > most/count/len(fields) {
			return nil, fmt.Errorf("it has more than %d numbers", most)
		}
		count *= length
	}
	arrays, size := make([]array, len(fields)), 0
	for i, f := range fields {
		if arrays[i], size = (array{name: f.name, shape: shape}), size+f.size; f.decode == nil {
			arrays[i].unfit = errors.New("it holds no real numbers")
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
		if header.Descr.Fortran && a.unfit == nil {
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
