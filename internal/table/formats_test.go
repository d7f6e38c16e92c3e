package table

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func outcome(t *Table, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(t.Columns)
}

func TestFilesAsLaboratoriesSaveThem(t *testing.T) {
	const clean = "map[u:[-1.25 3] x:[0.5 1]]"
	wanted, all := Request{Wanted: []string{"x", "t", "u"}}, Request{}
	for _, c := range []struct {
		request    Request
		text, want string
	}{
		{wanted, "Profile of u along x at t\n  x     u\n 0.5  -1.25\n 1     3\n", clean},
		{wanted, "# x,u\n5.0D-01 -1.25\n1 3\n", clean},
		{wanted, "x (m)  U [m/s]\n0.5 -1.25\n1 3\n", clean},
		{wanted, "x;u\nm;1/s\n0,5;-1,25\n1;3\n", clean},
		{wanted, "x|u\n-|-\n0.5|-1.25\n1|3\n", clean},
		{wanted, "x,note,u\n0.5,\"two\nlines\",-1.25\n1,,?\n", `row 4, column 3: "?" is not`},
		{wanted, "x,u\nNaN,NaN\n1,3\n", `row 2, column 1: "NaN" is not`},
		{wanted, "x,u\nm,K\n", "there are no rows"},
		{wanted, "x u\n1 2\n3\n", "row 3: the header has 2 cells, but this row has 1"},
		{Request{Wanted: wanted.Wanted, Rename: map[string]string{"depth, m": "x", "3": "u"}}, "x;\"depth, m\";v\n9;0.5;-1.25\n9;1;3\n", clean},
		{Request{Wanted: wanted.Wanted, Rename: map[string]string{"1": "x", "2": "u"}}, "Run 3\n0.5 -1.25\n1 3\n", clean},
		{Request{Wanted: wanted.Wanted, Words: map[string]map[string]float64{"x": {"A": 0.5, "B": 1}}}, "x,u\nA,-1.25\nB,3\n", clean},
		{Request{Wanted: wanted.Wanted, Words: map[string]map[string]float64{"x": {"A": 0.5}}}, "x,u\nA,-1.25\nC,3\n", `row 3, column 1: "C" is not a value`},
		{all, "Inflow, as measured, in May\n# a, b\nx,u\nm,K\n0.5,-1.25\n1,3\n", clean},
		{all, ",x,u\n0,0.5,-1.25\n1,1,3\n", clean},
		{all, "0.5,-1.25\n1,3\n", "map[1:[0.5 1] 2:[-1.25 3]]"},
	} {
		if got := outcome(c.request.Read("f.txt", strings.NewReader(c.text))); !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

// NumPy wrote the files, with testdata/arrays.py.
func TestArrays(t *testing.T) {
	const grid = "map[t:[0 1 2 0 1 2] u:[1 2 3 4 NaN 6] x:[-1 -1 -1 1 1 1]]"
	request := Request{Wanted: []string{"x", "t", "u"}}
	for name, want := range map[string]string{
		"vectors.npz": grid, "broadcast.npz": grid, "records.npy": grid, "fortran.npy": grid,
		"square.npz":  "x could run along more than one axis",
		"objects.npz": "cannot use u: it holds Python objects",
	} {
		content, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		if request.Rename = nil; name == "fortran.npy" {
			request.Rename = map[string]string{"1": "x", "2": "t", "3": "u"}
		}
		if got := outcome(request.Read(name, bytes.NewReader(content))); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
		for length := range content {
			if _, err := request.Read(name, bytes.NewReader(content[:length])); err == nil {
				t.Errorf("%s is read when cut to %d bytes", name, length)
			}
		}
	}
}

func BenchmarkTenMillionRows(b *testing.B) {
	var block []byte
	for range 10_000 {
		block = fmt.Appendf(block, "%v,%v,%v\n", rand.Float64(), rand.Float64(), rand.NormFloat64())
	}
	text := append([]byte("x,t,u\n"), bytes.Repeat(block, 1000)...)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if t, err := Read("f.csv", bytes.NewReader(text), []string{"x", "t", "u"}); err != nil || t.Rows != 10_000_000 {
			b.Fatal(err)
		}
	}
}

func TestMatrixWithNamedRows(t *testing.T) {
	for text, want := range map[string]string{
		",a,b\na,1,0.3\nb,0.3,1\n": "[[1 0.3] [0.3 1]]",
		"a,1,0.3\nb,,1\n":          "row 2, column 2: the cell is empty",
		"1,0.3\nb,1\n":             `row 2, column 1: "b" is not`,
	} {
		if got := fmt.Sprint(ReadMatrix("m.csv", strings.NewReader(text), 4)); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
