package export

import (
	"encoding/binary"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// The tags and types of the classic NetCDF format.
const (
	ncChar, ncDouble                     = 2, 6
	ncDimension, ncVariable, ncAttribute = 10, 11, 12
)

// writeNetCDF writes the classic format with 64-bit offsets, which every reader of NetCDF takes.
func writeNetCDF(w io.Writer, t *table) error {
	const mostPoints = math.MaxUint32 / 8
	if t.points.Len() > mostPoints {
		return mistake("a NetCDF variable holds at most %d numbers, and there are %d points; export .npz", mostPoints, t.points.Len())
	}
	// The header holds the offsets of the data, which follow it.
	if _, err := w.Write(t.netCDFHeader(len(t.netCDFHeader(0)))); err != nil {
		return err
	}
	for _, array := range t.arrays() {
		if err := t.write(w, array, true); err != nil {
			return err
		}
	}
	return nil
}

type netCDFHeader []byte

func (h *netCDFHeader) numbers(values ...int) {
	for _, value := range values {
		*h = binary.BigEndian.AppendUint32(*h, uint32(value))
	}
}

func (h *netCDFHeader) text(text string) {
	h.numbers(len(text))
	*h = append(append(*h, text...), make([]byte, -len(text)&3)...)
}

// list starts one. An empty list has no tag.
func (h *netCDFHeader) list(tag, count int) { h.numbers(tag*min(count, 1), count) }

// attributes writes the pairs of name and text whose text is not empty.
func (h *netCDFHeader) attributes(pairs ...[2]string) {
	pairs = slices.DeleteFunc(pairs, func(pair [2]string) bool { return pair[1] == "" })
	h.list(ncAttribute, len(pairs))
	for _, pair := range pairs {
		h.text(pair[0])
		h.numbers(ncChar)
		h.text(pair[1])
	}
}

func (t *table) netCDFHeader(offset int) netCDFHeader {
	arrays, typed, names := t.arrays(), t.names(), t.names()
	for i, name := range names {
		// The format demands names whose accents are composed.
		if names[i] = norm.NFC.String(name); i >= len(t.axes) {
			names[i] = plainName(names[i])
		}
	}
	names = distinct(append(names, "point"))
	// An axis that is no dimension is a coordinate by being named in an attribute.
	var dimensions, coordinates []string
	for axis, name := range names[:len(t.axes)] {
		if t.counts[axis] > 1 {
			dimensions = append(dimensions, name)
		} else if slices.Contains(arrays, axis) {
			coordinates = append(coordinates, name)
		}
	}
	if t.listed {
		dimensions = names[len(typed):]
	}

	h := netCDFHeader("CDF\x02")
	h.numbers(0) // records
	h.list(ncDimension, len(dimensions))
	for i, size := range t.shape(len(t.axes)) {
		h.text(dimensions[i])
		h.numbers(size)
	}
	h.attributes([2]string{"title", t.model.Title()}, [2]string{"source", "Gridless"})
	h.list(ncVariable, len(arrays))
	for _, array := range arrays {
		h.text(names[array])
		rank, first, others := len(t.shape(array)), max(slices.Index(t.gridded, array), 0), ""
		h.numbers(rank)
		for i := range rank {
			h.numbers(first + i)
		}
		if array >= len(t.axes) {
			others = strings.Join(coordinates, " ")
		}
		h.attributes([2]string{"long_name", typed[array]}, [2]string{"coordinates", others})
		h.numbers(ncDouble, 8*t.size(array))
		h = binary.BigEndian.AppendUint64(h, uint64(offset))
		offset += 8 * t.size(array)
	}
	return h
}
