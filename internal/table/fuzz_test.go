package table

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// A file gives an error that names it, or a table of finite numbers that survives being saved as CSV, in memory that follows its size.
func FuzzTable(f *testing.F) {
	for _, text := range []string{
		"x,u\n0.5,-1.25\n1,\n", "\ufeffx;u\r\nm;1/s\r\n0,5;−1,250\r\n1;3\r\n", "\xff\xfex\x00\n\x001\x00", "Profile of u\n# x,u\n5.0D-01 -1.25\n1 3\n",
		"x (m)\tnote\tU [m/s]\r0.5\t\"two\nlines\"\t1\r#N/A\t\t\r", "x|t|u\n-|-|-\n0.5|A|1\n", ",a,b\na,1,2\nb,3,4\n", "0.5,-1.25\n1,3\n",
	} {
		f.Add([]byte(text))
	}
	paths, _ := filepath.Glob("testdata/*.np?")
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		f.Add(data)
	}
	requests := []Request{{}, {Wanted: []string{"x", "t", "u"}, Rename: map[string]string{"3": "u"}, Words: map[string]map[string]float64{"t": {"A": 1}}}}
	f.Fuzz(func(t *testing.T, data []byte) {
		name := "f.csv"
		if bytes.HasPrefix(data, []byte("\x93NUMPY")) {
			name = "f.npy"
		} else if bytes.HasPrefix(data, []byte("PK")) {
			name = "f.npz"
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for _, q := range requests {
			if table, err := q.Read(name, bytes.NewReader(data)); isAccepted(t, name, err) {
				checkTable(t, table)
			}
		}
		const most = 20
		if rows, err := ReadMatrix(name, bytes.NewReader(data), most); isAccepted(t, name, err) && (len(rows[0]) == 0 || len(rows)*len(rows[0]) > most) {
			t.Fatalf("accepted the matrix %v", rows)
		}
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > uint64(32<<20+len(data)<<15) {
			t.Fatalf("%d bytes took %d", len(data), after.TotalAlloc-before.TotalAlloc)
		}
	})
}

func isAccepted(t *testing.T, name string, err error) bool {
	if e, ours := err.(*Error); err != nil && (!ours || e.File != name || e.Cause == "" || e.Remedy == "") {
		t.Fatalf("incomplete error %#v", err)
	}
	return err == nil
}

func checkTable(t *testing.T, table *Table) {
	if table.Rows < 1 || len(table.Columns) == 0 || len(table.Bound) != len(table.Header) {
		t.Fatalf("accepted %+v", table)
	}
	var column []float64
	for _, name := range table.Bound {
		if name == "" {
			continue
		} else if column = table.Columns[name]; len(column) != table.Rows {
			t.Fatalf("the column %s has %d of %d rows", name, len(column), table.Rows)
		}
	}
	text := []byte("row,v\n0,0\n")
	for row, value := range column {
		if text = fmt.Appendf(text, "%d,", row); !math.IsNaN(value) {
			text = fmt.Append(text, value)
		}
		text = append(text, '\n')
	}
	again, err := Read("again.csv", bytes.NewReader(text), []string{"v"})
	if err != nil || fmt.Sprint(again.Columns["v"][1:]) != fmt.Sprint(column) {
		t.Fatalf("%v is read again as %v, %v", column, again, err)
	}
}
