package table

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

// npyHeader describes the array of an npy file, in version 1, 2 or 3 of the format.
type npyHeader struct {
	fields  []field
	shape   []int
	fortran bool
}

// field is one member of the records of a file. A plain array has one, with no name.
type field struct {
	name   string
	size   int
	decode func([]byte) float64 // nil for what is no number
}

// The header is a dictionary of Python, whose keys may come in any order and with any spacing.
const (
	pythonText = `('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")`
	typeCode   = `['"]([<>|=]?)([a-zA-Z])(\d*)(?:\[\w+\])?['"]`
)

var (
	descriptionKey = regexp.MustCompile(`['"]descr['"]\s*:\s*(\[.*\]|` + pythonText + `)`)
	fortranKey     = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeKey       = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\dL,\s]*)\)`)
	// fieldPattern matches a title if there is one, the name, the type and a shape if there is one.
	fieldPattern = regexp.MustCompile(`\((?:\(` + pythonText + `, *)?` + pythonText + `\)?, *` + typeCode + `(?:, *\(([\d, ]*)\))?\)`)

	errDamagedHeader = errors.New("its header is damaged")
)

func readHeader(input io.Reader) (header npyHeader, err error) {
	text, err := readHeaderText(input)
	if err != nil {
		return header, err
	}
	description, rest := descriptionKey.FindStringSubmatch(text), descriptionKey.ReplaceAllString(text, "")
	fortran, shape := fortranKey.FindStringSubmatch(rest), shapeKey.FindStringSubmatch(rest)
	if description == nil || fortran == nil || shape == nil {
		return header, errDamagedHeader
	}
	header.shape, header.fortran = lengthsIn(shape[1]), fortran[1] == "True"
	header.fields, err = fieldsOf(description[1])
	return header, err
}

func readHeaderText(input io.Reader) (string, error) {
	const magic, longestHeader = "\x93NUMPY", 1 << 20
	var start [len(magic) + 2]byte
	if _, err := io.ReadFull(input, start[:]); err != nil || string(start[:len(magic)]) != magic {
		return "", errors.New("it does not start as a file of NumPy does")
	}
	version := start[len(magic)]
	if version < 1 || version > 3 {
		return "", fmt.Errorf("it has version %d of the format, and only 1 to 3 are known", version)
	}
	var size [4]byte
	_, err := io.ReadFull(input, size[:2*min(version, 2)])
	length := binary.LittleEndian.Uint32(size[:])
	if err != nil || length > longestHeader {
		return "", errDamagedHeader
	}
	text := make([]byte, length)
	if _, err := io.ReadFull(input, text); err != nil {
		return "", errDamagedHeader
	}
	if version == 3 {
		return string(text), nil
	}
	return charmap.ISO8859_1.NewDecoder().String(string(text))
}

// lengthsIn returns those of a tuple. One that is too large for an int is the largest.
func lengthsIn(tuple string) (lengths []int) {
	for digits := range strings.FieldsFuncSeq(tuple, func(r rune) bool { return r < '0' || r > '9' }) {
		length, _ := strconv.Atoi(digits)
		lengths = append(lengths, length)
	}
	return lengths
}

func fieldsOf(description string) (fields []field, err error) {
	const largestRecord = 1 << 24
	records := description
	if description[0] != '[' {
		records = "[('', " + description + ")]"
	}
	matches, room := fieldPattern.FindAllStringSubmatch(records, -1), largestRecord
	if matches == nil || strings.Trim(fieldPattern.ReplaceAllString(records, ""), "[], ") != "" {
		return nil, fmt.Errorf("its type %.40s is unknown or nested", description)
	}
	for _, match := range matches {
		name, order, kind, shape := match[2][1:len(match[2])-1], match[3], match[4], lengthsIn(match[6])
		if kind == "O" {
			return nil, errors.New("it holds Python objects")
		}
		size, _ := strconv.Atoi(match[5])
		f := field{name: name, size: 1}
		if shape == nil {
			f.decode = decoder(kind, size, order == ">")
		}
		if kind == "U" {
			shape = append(shape, 4) // the bytes of a character
		}
		for _, factor := range append(shape, size) {
			if factor < 1 || factor > room/f.size {
				return nil, fmt.Errorf("its type %.40s is empty or too large", description)
			}
			f.size *= factor
		}
		fields, room = append(fields, f), room-f.size
	}
	return fields, nil
}

func decoder(kind string, size int, bigEndian bool) func([]byte) float64 {
	bits := func(b []byte) uint64 {
		var padded [8]byte
		copy(padded[:], b[:size])
		if bigEndian {
			slices.Reverse(padded[:size])
		}
		return binary.LittleEndian.Uint64(padded[:])
	}
	switch {
	case kind == "f" && size == 8:
		return func(b []byte) float64 { return math.Float64frombits(bits(b)) }
	case kind == "f" && size == 4:
		return func(b []byte) float64 { return float64(math.Float32frombits(uint32(bits(b)))) }
	case kind == "f" && size == 2:
		return func(b []byte) float64 { return fromHalf(bits(b)) }
	case kind == "i" && size <= 8:
		return func(b []byte) float64 { return float64(int64(bits(b)<<(64-8*size)) >> (64 - 8*size)) }
	case (kind == "u" || kind == "b") && size <= 8:
		return func(b []byte) float64 { return float64(bits(b)) }
	}
	return nil
}

// fromHalf moves the bits of a float16 to their places in a float64, and then mends the exponent's bias.
func fromHalf(bits uint64) float64 {
	const exponent = 0x7c00
	wide := bits>>15<<63 | bits&0x7fff<<42
	if bits&exponent == exponent {
		return math.Float64frombits(wide | 0x7ff<<52)
	}
	return math.Ldexp(math.Float64frombits(wide), 1023-15)
}
