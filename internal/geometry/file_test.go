package geometry

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

// cube returns the triangles of the unit cube, in mixed directions.
func cube() (triangles [][3]Vec) {
	for piece := range 6 {
		corner := func(u, v float64) Vec { return (&box{3, Extent{Hi: Vec{1, 1, 1}}}).spot(piece, [2]float64{u, v}).at }
		triangles = append(triangles, [3]Vec{corner(0, 0), corner(1, 0), corner(1, 1)}, [3]Vec{corner(0, 0), corner(0, 1), corner(1, 1)})
	}
	return triangles
}

func textSTL(name string, triangles [][3]Vec) string {
	text := "solid " + name + "\n"
	for _, t := range triangles {
		text += "facet normal 0 0 0\n outer loop\n"
		for _, v := range t {
			text += fmt.Sprintf("  vertex %g %g %g\n", v[0], v[1], v[2])
		}
		text += " endloop\nendfacet\n"
	}
	return text + "endsolid\n"
}

func binarySTL(triangles [][3]Vec) string {
	data := binary.LittleEndian.AppendUint32(fmt.Appendf(nil, "%-80s", "solid but binary"), uint32(len(triangles)))
	for _, t := range triangles {
		data = append(data, make([]byte, 12)...)
		for k := range 9 {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(t[k/3][k%3])))
		}
		data = append(data, 0, 0)
	}
	return string(data)
}

func fixture(name string) string { return string(must(os.ReadFile("testdata/" + name))) }

const frameJSON = `{"type": "Polygon", "coordinates": [[[0,0],[0,3],[3,3],[3,0],[0,0]], [[1,1],[1,2],[2,2],[2,1],[1,1]]]}`

type goodFile struct {
	text              string
	measure, boundary float64
}

func goodFiles() map[string]goodFile {
	rounded := cube()
	rounded[0][0][1] = -1e-8
	return map[string]goodFile{
		"text.stl":      {textSTL("", cube()), 1, 6},
		"parts.stl":     {strings.ReplaceAll(textSTL("inlet", cube()[:2])+textSTL("wall", cube()[2:]), "\n", "\r\n"), 1, 6},
		"rounded.stl":   {textSTL("a", rounded), 1, 6},
		"binary.STL":    {binarySTL(cube()), 1, 6},
		"open.csv":      {"name,Y,X\na,0,0\nb,0,4\nc,3,0\n", 6, 12},
		"bare.csv":      {"0;0\n3;0\n3;3\n0;3\n0;0\n1;1\n2;1\n2;2\n1;2\n1;1\n", 8, 16},
		"frame.geojson": {"\ufeff" + frameJSON, 8, 16},
		"features.json": {`{"type": "FeatureCollection", "features": [{"type": "Feature", "geometry": null}, {"type": "Feature", "geometry": ` + frameJSON + `},
			{"type": "Feature", "geometry": {"type": "MultiPolygon", "coordinates": [[[[3,0,7],[4,0,7],[4,3,7],[3,3,7]]], [[[5,0],[6,0],[6,1],[5,1]]]]}}]}`, 12, 22},
		"plate22.msh": {fixture("plate22.msh"), 2, 6},
		"plate41.msh": {fixture("plate41.msh"), 2, 6},
		"block41.msh": {fixture("block41.msh"), 2, 10},
	}
}

func TestFiles(t *testing.T) {
	for name, c := range goodFiles() {
		t.Run(name, func(t *testing.T) {
			shape, _, err := Read(name, strings.NewReader(c.text))
			if err != nil {
				t.Fatal(err)
			}
			checkBody(t, bodyOf(must(Load(shape.Store()))), known{shape, c.measure, c.boundary, 1e-7})
		})
	}
}

func TestFewSamplesCarryTheWholeArea(t *testing.T) {
	shape, _, _ := Read("cube.stl", strings.NewReader(binarySTL(cube())))
	sum := 0.0
	for i := range 5 {
		_, density := bodyOf(shape).Boundary()[0].Map(at(), unitOf(i))
		sum += density / 5
	}
	near(t, "the weight", sum, 6, 1e-12)
}

func TestPhysicalNames(t *testing.T) {
	for _, name := range []string{"plate22.msh", "plate41.msh", "block41.msh"} {
		shape, regions, _ := Read(name, strings.NewReader(fixture(name)))
		if len(regions) != 2 || regions[0].Name() != "copper" || !slices.Equal(shape.Groups(), []string{"inlet"}) {
			t.Fatalf("%s has %d regions and the groups %v", name, len(regions), shape.Groups())
		}
		inlet := slices.DeleteFunc(bodyOf(shape).Boundary(), func(p *Patch) bool { return p.Group != "inlet" })
		near(t, "the inlet", measureOf(inlet[0].Flat(0, 0, true)), 1, 1e-9)
		near(t, "copper", bodyOf(regions[0]).Measure(nil), 1, 1e-9)
		near(t, "the interface", measureOf(Interface(bodyOf(regions[0]), bodyOf(regions[1]))...), 1, 1e-9)
	}
}

func TestBadFiles(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.stl", binarySTL(cube()[1:]), "a.stl: the surface is not closed: the edge from ("},
		{"a.stl", binarySTL(cube())[:500], "12 triangles take 684 bytes, but the file has 500"},
		{"a.stl", strings.Replace(textSTL("", cube()), "vertex 0 1 0", "vertex 0 x 0", 1), `line 5: "x" is not a finite number`},
		{"a.stl", "", "no triangles"},
		{"a.csv", "x,y\n0,0\n1,1\n1,0\n0,1\n", "crosses or touches itself at (0.5, 0.5)"},
		{"a.csv", "x,y\n0,0\n1,one\n1,0\n", "a.csv, row 3, column 2"},
		{"a.csv", "0,0,0\n1,0,0\n1,1,0\n", "two columns"},
		{"a.json", strings.Replace(frameJSON, "[2,2]", "[4,2]", 1), "polygon 1: outlines"},
		{"a.json", `{"type": "Polygon", "coordinates": [[[0,0],[1,0],[0,1]], [[5,5],[6,5],[5,6]]]}`, "outline 2, at (5, 5), is out of place"},
		{"a.json", "{\n\"type\": ]", "line 2: this is not GeoJSON"},
		{"a.json", `{"type": "LineString", "coordinates": [[0,0],[1,1]]}`, "no Polygon"},
		{"a.msh", fixture("plate41.msh")[:650], "a.msh: line"},
		{"a.msh", "$MeshFormat\n4.1 1 8\n", "binary"},
		{"a.obj", "", "does not tell the format"},
	} {
		if _, _, err := Read(c.name, strings.NewReader(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestHugeFileIsRefusedUnread(t *testing.T) {
	file := must(os.Create(t.TempDir() + "/a.stl"))
	defer file.Close()
	if err := file.Truncate(MaxFileBytes + 1); err != nil {
		t.Fatal(err)
	}
	_, _, err := Read("a.stl", file)
	if err == nil || !strings.Contains(err.Error(), "larger than 1 GiB") || must(file.Seek(0, io.SeekCurrent)) > 0 {
		t.Errorf("got %v, or read the file", err)
	}
}

func TestDamagedFilesGiveAShapeOrAnError(t *testing.T) {
	for name, c := range goodFiles() {
		random := rand.New(rand.NewPCG(3, 4))
		for range 100 {
			data := []byte(c.text)
			data[random.IntN(len(data))] = "0129-. \n,]e"[random.IntN(11)]
			shape, _, err := Read(name, strings.NewReader(string(data[:len(data)-random.IntN(2)*random.IntN(len(data))])))
			if _, typed := err.(*Error); typed == (shape != nil) {
				t.Fatalf("%s gives %v and %v", name, shape, err)
			}
		}
	}
}
