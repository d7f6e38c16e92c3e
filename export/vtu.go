package export

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless"
)

// vtkCellTypes holds those of a vertex, a line, a quadrilateral and a hexahedron.
var vtkCellTypes = [...]byte{1, 3, 9, 12}

// vtuFile writes the arrays of a VTK XML file, in base 64. Its first error sticks.
type vtuFile struct {
	w io.Writer
	// raw holds the bytes of an array that wait to be encoded.
	raw, text []byte
	err       error
}

func (f *vtuFile) printf(format string, args ...any) {
	if f.err == nil {
		_, f.err = fmt.Fprintf(f.w, format, args...)
	}
}

// array writes one of so many bytes, which fill puts.
func (f *vtuFile) array(attributes string, size int, fill func()) {
	if f.printf(`<DataArray %s format="binary">`, attributes); f.err != nil {
		return
	}
	f.integer(size)
	fill()
	f.flush()
	f.printf("</DataArray>\n")
}

// chunkBytes is a multiple of 8, and of 3, so that only an array's last chunk is padded.
const chunkBytes = 3 << 16

func (f *vtuFile) flush() {
	if f.err == nil {
		f.text = base64.StdEncoding.AppendEncode(f.text[:0], f.raw)
		_, f.err = f.w.Write(f.text)
	}
	f.raw = f.raw[:0]
}

func (f *vtuFile) put(bits uint64) {
	if f.raw = binary.LittleEndian.AppendUint64(f.raw, bits); len(f.raw) == chunkBytes {
		f.flush()
	}
}

func (f *vtuFile) putByte(value byte) {
	if f.raw = append(f.raw, value); len(f.raw) == chunkBytes {
		f.flush()
	}
}

func (f *vtuFile) integer(value int)    { f.put(uint64(value)) }
func (f *vtuFile) number(value float64) { f.put(math.Float64bits(value)) }

// writeVTU writes an unstructured grid, which leaves out all that is not in the domain.
func writeVTU(w io.Writer, t *table) error {
	m, err := newMesh(t)
	if err != nil {
		return err
	}
	f := &vtuFile{w: w}
	f.printf(xml.Header + `<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">` + "\n")
	f.printf("<UnstructuredGrid>\n")
	f.fixedAxes(m)
	f.printf(`<Piece NumberOfPoints="%d" NumberOfCells="%d">`+"\n", m.pointCount, m.cellCount)
	f.points(m)
	f.cells(m)
	f.pointData(m)
	f.printf("</Piece>\n</UnstructuredGrid>\n</VTKFile>\n")
	return f.err
}

// fixedAxes gives time the name by which ParaView orders a series of files.
func (f *vtuFile) fixedAxes(m *mesh) {
	f.printf("<FieldData>\n")
	for axis, a := range m.axes {
		if a.Role == gridless.Time {
			a.Name = "TimeValue"
		}
		if m.counts[axis] == 1 {
			f.array(fmt.Sprintf(`type="Float64" Name="%s" NumberOfTuples="1"`, escape(a.Name)), 8, func() { f.number(m.points.Coordinate(axis, 0)) })
		}
	}
	f.printf("</FieldData>\n")
}

// coordinates puts some of each point inside, and zeros up to a count.
func (f *vtuFile) coordinates(m *mesh, axes []int, count int) {
	for number, point := range m.eachPoint() {
		if f.err != nil {
			return
		} else if !m.inside.has(number) {
			continue
		}
		for _, axis := range axes {
			f.number(point[axis])
		}
		for range count - len(axes) {
			f.number(0)
		}
	}
}

func (f *vtuFile) points(m *mesh) {
	f.printf("<Points>\n")
	f.array(`type="Float64" NumberOfComponents="3"`, 3*8*m.pointCount, func() { f.coordinates(m, m.position, 3) })
	f.printf("</Points>\n")
}

func (f *vtuFile) cells(m *mesh) {
	f.printf("<Cells>\n")
	f.array(`type="Int64" Name="connectivity"`, 8*len(m.corners)*m.cellCount, func() {
		for number := 0; number < m.points.Len() && f.err == nil; number++ {
			if m.cells.has(number) {
				for _, corner := range m.corners {
					f.integer(m.renumber(number + corner))
				}
			}
		}
	})
	f.array(`type="Int64" Name="offsets"`, 8*m.cellCount, func() {
		for cell := range m.cellCount {
			f.integer((cell + 1) * len(m.corners))
		}
	})
	f.array(`type="UInt8" Name="types"`, m.cellCount, func() {
		for range m.cellCount {
			f.putByte(vtkCellTypes[len(m.gridded)])
		}
	})
	f.printf("</Cells>\n")
}

// pointData has the columns, and the axes that vary but do not place a point.
func (f *vtuFile) pointData(m *mesh) {
	names := distinct(m.names())
	f.printf("<PointData Scalars=\"%s\">\n", escape(names[len(m.axes)]))
	for array, name := range names {
		attributes := fmt.Sprintf(`type="Float64" Name="%s"`, escape(name))
		if array < len(m.axes) {
			if m.counts[array] != 1 && !slices.Contains(m.position, array) {
				f.array(attributes, 8*m.pointCount, func() { f.coordinates(m, []int{array}, 1) })
			}
			continue
		}
		f.array(attributes, 8*m.pointCount, func() {
			f.err = m.stream(array, func(first int, values []float64) error {
				for i, value := range values {
					if m.inside.has(first + i) {
						f.number(value)
					}
				}
				return f.err
			})
		})
	}
	f.printf("</PointData>\n")
}

func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder cannot fail
	return escaped.String()
}
