package export

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// golden has two time windows, the axes x in [-1, 1] and t in [0, 2], and the unknowns u and p.
func golden() *gridless.Model {
	return must(gridless.Open("../internal/model/testdata/format1.safetensors"))
}

func TestMistakesLeaveTheEarlierFile(t *testing.T) {
	riemann := []string{"riemann_p(x/t, 1.4, 1, 0, 1, 0.125, 0, 0.1)"}
	for _, c := range []struct {
		file, want string
		Options
	}{
		{"a.xls", "names no format", Options{}},
		{"a.npz", "unknown name", Options{Expressions: []string{"q"}}},
		{"a.nc", "no value for t", Options{Points: gridless.Selection{Grid: "x=3"}}},
		{"a.nc", "a NetCDF variable holds", Options{Points: gridless.Selection{Grid: "x=3e4,t=3e4"}}},
		{"a.py", "holds no points", Options{Points: gridless.Selection{At: "x=0"}}},
		{"a.go", "no identifier", Options{Name: "func"}},
		{"a.csv", "for .c and .go", Options{Name: "a"}},
		{"a.c", "riemann_p has no form in C", Options{Expressions: riemann}},
		{"a.go", "a derivative of gamma has no form in Go", Options{Expressions: []string{"dx(gamma(p))"}}},
		{"a.onnx", "besselj has no form in ONNX", Options{Expressions: []string{"besselj(0, x)"}}},
	} {
		path := filepath.Join(t.TempDir(), c.file)
		if err := os.WriteFile(path, []byte("earlier"), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := File(t.Context(), path, golden(), c.Options); !gridless.IsMistake(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives %v, not %q", c.file, err, c.want)
		}
		if string(must(os.ReadFile(path))) != "earlier" || len(must(os.ReadDir(filepath.Dir(path)))) != 1 {
			t.Errorf("%s: the folder has changed", c.want)
		}
	}
}

// fullDisk fails after so many bytes.
type fullDisk int

var errFull = errors.New("the disk is full")

func (d *fullDisk) Write(data []byte) (int, error) {
	if *d -= fullDisk(len(data)); *d < 0 {
		return 0, errFull
	}
	return len(data), nil
}

func TestFailedWritesAreReportedAndLeaveNothing(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, format := range Formats() {
		var whole bytes.Buffer
		must(Write(t.Context(), &whole, format, golden(), Options{}))
		for _, room := range []fullDisk{0, fullDisk(whole.Len() / 2), fullDisk(whole.Len() - 1)} {
			if _, err := Write(t.Context(), &room, format, golden(), Options{}); !errors.Is(err, errFull) || gridless.IsMistake(err) {
				t.Errorf("%s on a full disk gives %v", format, err)
			}
		}
		if _, err := File(cancelled, filepath.Join(folder, "a"+format), golden(), Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s, cancelled, gives %v", format, err)
		}
	}
	if left := must(os.ReadDir(folder)); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestMemoryDoesNotGrowWithThePoints(t *testing.T) {
	allocated := func(format, grid string) int {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		must(Write(t.Context(), io.Discard, format, golden(), Options{Points: gridless.Selection{Grid: grid}}))
		runtime.ReadMemStats(&after)
		return int(after.TotalAlloc - before.TotalAlloc)
	}
	for _, format := range []string{".npz", ".nc", ".vtu"} {
		if more := allocated(format, "x=300,t=3000") - allocated(format, "x=300,t=1000"); more > 600_000 {
			t.Errorf("%s takes %d more bytes for 600,000 more points", format, more)
		}
	}
}

func TestAxesThatNothingDependsOnMayBeLeftOut(t *testing.T) {
	o := Options{Expressions: []string{"integral(x^2*t)"}, Points: gridless.Selection{Grid: "t=3"}}
	var table, printed, archive, netCDF bytes.Buffer
	must(Write(t.Context(), &table, ".csv", golden(), o))
	columns := must(golden().Columns(o.Expressions...))
	if must(columns.WriteCSV(&printed, must(columns.Points(o.Points)))); table.String() != printed.String() {
		t.Errorf("the file has %q, and eval prints %q", &table, &printed)
	}
	must(Write(t.Context(), &archive, ".npz", golden(), o))
	if members := must(zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))).File; len(members) != 2 || members[0].Name != "t.npy" {
		t.Errorf("the archive has %d members, from %s", len(members), members[0].Name)
	}
	must(Write(t.Context(), &netCDF, ".nc", golden(), o))
	last := math.Float64frombits(binary.BigEndian.Uint64(netCDF.Bytes()[netCDF.Len()-8:]))
	if bytes.Contains(netCDF.Bytes(), []byte("\x01x\x00")) || math.Abs(last-4.0/3) > 1e-12 {
		t.Errorf("the NetCDF file is %q", &netCDF)
	}
	if _, err := Write(t.Context(), io.Discard, ".vtu", golden(), o); !gridless.IsMistake(err) {
		t.Errorf("a mesh without x gives %v", err)
	}
}

func TestGoPackageCanBeImportedWhateverItsFile(t *testing.T) {
	for file, want := range map[string]string{"heat-2": "heat_2", "main": "solution", "init": "solution", "func": "solution"} {
		if got := must(symbolName("", file, ".go")); got != want {
			t.Errorf("%s.go has the package %s", file, got)
		}
	}
}
