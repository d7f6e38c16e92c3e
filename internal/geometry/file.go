package geometry

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gridless-pde/gridless/internal/machine"
)

// The limits of a file.
const (
	MaxFileBytes = 1 << 30
	MaxFacets    = 5_000_000
)

// Read returns the shape in a GeoJSON, CSV, STL or Gmsh file, whose name tells the format and labels errors.
// Regions are the named parts of the interior, which only a Gmsh file has.
func Read(name string, input io.Reader) (shape *Shape, regions []*Shape, err error) {
	data, fault := readAll(input)
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case fault != nil:
	case extension == ".geojson" || extension == ".json":
		shape, fault = readGeoJSON(decoded(data))
	case extension == ".csv" || extension == ".tsv" || extension == ".txt" || extension == ".dat":
		return readOutlines(name, data)
	case extension == ".stl":
		shape, fault = readSTL(data)
	case extension == ".msh":
		shape, regions, fault = readGmsh(decoded(data))
	default:
		fault = &Error{"the name does not tell the format", "use a .geojson, .csv, .stl or .msh file"}
	}
	if fault != nil {
		return nil, nil, fault.in(name)
	}
	return shape, regions, nil
}

// readAll refuses a file that is too large before it reads any of it.
func readAll(input io.Reader) ([]byte, *Error) {
	var data bytes.Buffer
	if file, ok := input.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			if fault := checkSize(info.Size()); fault != nil {
				return nil, fault
			}
			data.Grow(int(info.Size()) + bytes.MinRead)
		}
	}
	size, err := data.ReadFrom(io.LimitReader(input, MaxFileBytes+1))
	if err != nil {
		return nil, &Error{err.Error(), "check that the file can be read"}
	}
	return data.Bytes(), checkSize(size)
}

func checkSize(size int64) *Error {
	const fewerPoints, growth = "save it with fewer points", 7 // from a binary STL file to an indexed mesh
	if size > MaxFileBytes {
		return &Error{"the file is larger than 1 GiB", fewerPoints}
	} else if growth*size > machine.Memory() {
		return &Error{"the shape would need " + machine.Shortage(growth*size), fewerPoints}
	}
	return nil
}

func (e *Error) in(where string) *Error { return &Error{where + ": " + e.Cause, e.Remedy} }

var tooManyFacets = &Error{"there are more than 5 million segments or triangles", "save the shape with fewer"}

// decoded returns text as UTF-8 without a byte order mark. Bytes that cannot be decoded are replaced, so it never fails.
func decoded(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text
}

// lines reads a text of words, and keeps the first fault in it. After that, all lines are empty and all numbers 0.
type lines struct {
	rest, line []byte
	number     int
	fault      *Error
}

// next moves to the next line that has words, and reports whether there is one.
func (l *lines) next() bool {
	for l.line = nil; len(l.line) == 0 && len(l.rest) > 0 && l.fault == nil; l.number++ {
		end := bytes.IndexAny(l.rest, "\r\n")
		if end < 0 {
			end = len(l.rest)
		}
		l.line = bytes.TrimSpace(l.rest[:end])
		l.rest = bytes.TrimPrefix(bytes.TrimPrefix(l.rest[end:], []byte("\r")), []byte("\n"))
	}
	return len(l.line) > 0
}

// need is next where the file may not end, and reports whether all is well.
func (l *lines) need() bool {
	if !l.next() {
		l.fail("the file ends too soon")
	}
	return l.fault == nil
}

func (l *lines) fail(cause string) {
	if l.fault == nil {
		l.fault = &Error{fmt.Sprintf("line %d: %s", l.number, cause), "the file is damaged, so export it again"}
	}
}

func (l *lines) word() []byte {
	end := bytes.IndexAny(l.line, " \t")
	if end < 0 {
		end = len(l.line)
	}
	word := l.line[:end]
	l.line = bytes.TrimSpace(l.line[end:])
	return word
}

func (l *lines) real() float64 {
	word := l.word()
	x, err := strconv.ParseFloat(string(word), 64)
	if err != nil || !(math.Abs(x) < largest) {
		l.fail(fmt.Sprintf("%.40q is not a finite number", word))
		return 0
	}
	return x
}

func (l *lines) whole() int {
	word := l.word()
	n, err := strconv.Atoi(string(word))
	if err != nil {
		l.fail(fmt.Sprintf("%.40q is not a whole number", word))
		return 0
	}
	return n
}

func (l *lines) vec() Vec { return Vec{l.real(), l.real(), l.real()} }
