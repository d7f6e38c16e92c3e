package gridless

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// golden has the axes x in [-1, 1] and t in [0, 2], and the unknowns u and p.
func golden() *Model { return must(Open("internal/model/testdata/format1.safetensors")) }

// must is for steps that a test does not examine.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSmallCallsAllocateNothing(t *testing.T) {
	f := must(golden().Func("u_x*p"))
	points, values := slices.Repeat([]float64{0.5, 0.5, 0, 1.5, 7, 7}, 1000), make([]float64, 3000)
	if count := testing.AllocsPerRun(20, func() {
		if f.Eval(values, points) != nil || f.At(0, 1.5) != values[1] {
			t.Error("At and Eval differ")
		}
	}); count != 0 {
		t.Errorf("%v allocations", count)
	}
}

func TestMisusedFunc(t *testing.T) {
	m := golden()
	f := must(m.Func("u"))
	if !math.IsNaN(f.At(0.5)) || !math.IsNaN(f.At(0, 0, 0)) || m.Contains(0) {
		t.Error("a point of the wrong size has a value")
	}
	_, vector := m.Func("[u, p]")
	_, unknown := m.Func("q")
	for i, err := range []error{vector, unknown, f.Eval(make([]float64, 1), make([]float64, 3)), f.Eval(make([]float64, 1), make([]float64, 4))} {
		if !IsMistake(err) {
			t.Errorf("misuse %d: %v", i, err)
		}
	}
}

func TestTablesKeepEveryDigitAndTheOrder(t *testing.T) {
	m := golden()
	columns, points := must(m.Columns("u", "1e-9*p", "1e17*p")), must(m.Points(Selection{Grid: "t=201,x=301"}))
	coordinates, values := points.Append(nil, 0, points.Len()), make([]float64, 3*points.Len())
	var asCSV, asJSON bytes.Buffer
	must(0, columns.Eval(values, coordinates))
	must(columns.WriteCSV(&asCSV, points))
	must(columns.WriteJSON(&asJSON, points))
	var table struct{ Rows [][]float64 }
	must(0, json.Unmarshal(asJSON.Bytes(), &table))
	records := must(csv.NewReader(&asCSV).ReadAll())[1:]
	if len(records) != 201*301 || len(table.Rows) != len(records) {
		t.Fatalf("%d and %d rows", len(records), len(table.Rows))
	}
	for i, record := range records {
		for k, want := range slices.Concat(coordinates[2*i:][:2], values[3*i:][:3]) {
			if must(strconv.ParseFloat(record[k], 64)) != want || table.Rows[i][k] != want {
				t.Fatalf("row %d is %v and %v; cell %d should be %v", i, record, table.Rows[i], k, want)
			}
		}
	}
}

// smallDisk takes so many writes.
type smallDisk int

func (d *smallDisk) Write(text []byte) (int, error) {
	if *d--; *d < 0 {
		return 0, syscall.ENOSPC
	}
	return len(text), nil
}

func TestLargestGridIsStreamed(t *testing.T) {
	m := golden()
	points := must(m.Points(Selection{Grid: "x=1e5,t=1e4"}))
	if last := points.Append(nil, MaxGridPoints-1, math.MaxInt); !slices.Equal(last, []float64{1, 2}) {
		t.Errorf("the last point is %v", last)
	}
	if _, err := must(m.Columns()).WriteCSV(new(smallDisk(5)), points); err != syscall.ENOSPC {
		t.Error(err)
	}
}

func TestSelections(t *testing.T) {
	p := must(Spec{
		Domain:     []Interval{{Name: "x", Hi: 1, Dim: 2}, {Name: "t", Hi: 2}},
		Parameters: []Interval{{Name: "k", Lo: 1e-3, Hi: 10, Log: true}},
		Constants:  map[string]any{"L": 0.5},
		Unknowns:   []string{"u"}, Equations: []string{"u_t = k"}, Conditions: map[string]any{"t = 0": "u = 0"},
	}.Problem())
	m := must(Solve(t.Context(), p, Options{Steps: 1})).Model
	table := func(text string) io.Reader { return strings.NewReader(text) }
	for _, c := range []struct {
		Selection
		want  []float64
		cause string
	}{
		{Selection: Selection{At: "k=1, t = max(1, 2), x=L/2"}, want: []float64{0.25, 0.25, 2, 1}},
		{Selection: Selection{At: "x=[0,1],t=0", Grid: "k=3"}, want: []float64{0, 1, 0, 1e-3, 0, 1, 0, 0.1, 0, 1, 0, 10}},
		{Selection: Selection{At: "x=[L,0.75],t=0,k=1", Grid: "x1=2"}, want: []float64{0, 0.75, 0, 1, 1, 0.75, 0, 1}},
		{Selection: Selection{At: "t=0,k=1", Grid: "x=2"}, want: []float64{0, 0, 0, 1, 0, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 1}},
		{Selection: Selection{At: "k=2", Table: table("t,note,x2,x1\n1,a,0.2,0.1\n")}, want: []float64{0.1, 0.2, 1, 2}},
		{Selection: Selection{At: "x=0"}, cause: "no value for t, k"},
		{Selection: Selection{At: "z=0"}, cause: `no axis "z"`},
		{Selection: Selection{At: "t"}, cause: "AXIS=VALUE"},
		{Selection: Selection{At: "t=u"}, cause: "finite number"},
		{Selection: Selection{At: "x=[1,2,3]"}, cause: "3 numbers"},
		{Selection: Selection{At: "x=0", Grid: "x=3"}, cause: "twice"},
		{Selection: Selection{At: "t=0", Table: table("t\n1\n")}, cause: "twice"},
		{Selection: Selection{Grid: "t=1"}, cause: "whole number from 2"},
		{Selection: Selection{Grid: "t=2.5"}, cause: "whole number from 2"},
		{Selection: Selection{Grid: "x=1e9,t=1e9,k=1e9"}, cause: "more than 1e9"},
		{Selection: Selection{Grid: "t=2", Table: table("t\n1\n")}, cause: "cannot be combined"},
		{Selection: Selection{Table: table("t,k\n1\n"), TableName: "a.csv"}, cause: "a.csv, row 2"},
	} {
		points, err := m.Points(c.Selection)
		if err != nil && (c.cause == "" || !IsMistake(err) || !strings.Contains(err.Error(), c.cause)) {
			t.Errorf("%+v: %v", c.Selection, err)
		} else if err == nil && !slices.Equal(points.Append(nil, 0, points.Len()), c.want) {
			t.Errorf("%+v gives %v", c.Selection, points.Append(nil, 0, points.Len()))
		}
	}
	if got := m.DefaultPoints().Append(nil, 1, 2); !slices.Equal(got, []float64{0, 0, 2.0 / 30, 0.1}) {
		t.Errorf("the default slice has the point %v", got)
	}
}

func BenchmarkAt(b *testing.B) {
	f := must(must(Solve(b.Context(), must(Load("examples/burgers.yaml")), Options{})).Model.Func("u"))
	for b.Loop() {
		f.At(0.5, 0.1)
	}
}
