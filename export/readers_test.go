package export

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless"
)

// pythonVariable names a Python that has numpy, scipy, xarray, netcdf4, meshio, safetensors and onnxruntime.
const pythonVariable = "GRIDLESS_PYTHON"

// reading is what testdata/read.py finds in a file. Numbers are text, since JSON has no NaN.
type reading struct {
	Points, Values, Title string
	Labels                []string
	// Measure is the total length, area or volume of the cells.
	Measure float64
	Time    string
}

type request struct {
	Path   string `json:"path"`
	Axes   int    `json:"axes"`
	Points string `json:"points"`
}

func read(t *testing.T, requests []request) (readings []reading) {
	t.Helper()
	if err := json.Unmarshal([]byte(run(t, ".", string(must(json.Marshal(requests))), os.Getenv(pythonVariable), "-B", "testdata/read.py")), &readings); err != nil {
		t.Fatal(err)
	}
	return readings
}

func needsPython(t *testing.T) {
	if os.Getenv(pythonVariable) == "" {
		t.Skip("set " + pythonVariable)
	}
}

func TestPythonAndONNXEvaluate(t *testing.T) {
	needsPython(t)
	var requests []request
	var asked []*sample
	for format, list := range map[string][]*sample{".py": withSpecialFunctions(), ".onnx": samples()} {
		for _, s := range list {
			path, axes := s.export(t, t.TempDir(), format, gridless.Selection{}), len(s.model.Axes())
			// With one point, some time windows get none.
			requests = append(requests, request{path, axes, numbersText(s.probes())}, request{path, axes, numbersText(s.probes()[axes:][:axes])})
			asked = append(asked, s, s)
		}
	}
	for i, got := range read(t, requests) {
		s := asked[i]
		s.compare(t, filepath.Ext(requests[i].Path), parseNumbers(requests[i].Points), parseNumbers(got.Values))
		if got.Title != s.model.Title() || !slices.Equal(got.Labels, must(s.model.Columns(s.expressions...)).Labels()) {
			t.Errorf("%s has the title %q and the columns %q", requests[i].Path, got.Title, got.Labels)
		}
	}
}

// listed returns the probes as a table of points.
func (s *sample) listed() gridless.Selection {
	var names []string
	for _, a := range s.model.Axes() {
		names = append(names, a.Name)
	}
	text := strings.Join(names, ",")
	for point := range slices.Chunk(s.probes()[len(names):], len(names)) {
		text += "\n" + strings.ReplaceAll(numbersText(point), " ", ",")
	}
	return gridless.Selection{Table: strings.NewReader(text)}
}

func TestReadersGetWhatEvalPrints(t *testing.T) {
	needsPython(t)
	var requests []request
	var asked []*sample
	var selected [][]float64
	for _, format := range []string{".csv", ".npz", ".nc", ".vtu"} {
		for _, s := range samples() {
			for _, selection := range []func() gridless.Selection{s.selection, s.listed} {
				points := must(s.model.Points(selection()))
				requests = append(requests, request{Path: s.export(t, t.TempDir(), format, selection()), Axes: len(s.model.Axes())})
				asked, selected = append(asked, s), append(selected, points.Append(nil, 0, points.Len()))
			}
		}
	}
	for i, got := range read(t, requests) {
		s, path, points := asked[i], requests[i].Path, selected[i]
		if filepath.Ext(path) == ".vtu" {
			points = slices.Concat(slices.DeleteFunc(slices.Collect(slices.Chunk(points, requests[i].Axes)), func(p []float64) bool { return !s.model.Contains(p...) })...)
		} else if !slices.Equal(parseNumbers(got.Points), points) {
			t.Errorf("%s has the points %s", path, got.Points)
		}
		s.compare(t, filepath.Ext(path), points, parseNumbers(got.Values))
		if filepath.Ext(path) == ".nc" && (got.Title != s.model.Title() || !slices.Equal(got.Labels, must(s.model.Columns(s.expressions...)).Labels())) {
			t.Errorf("%s has the title %q and the columns %q", path, got.Title, got.Labels)
		}
	}
}

func TestCellsFillTheDomain(t *testing.T) {
	needsPython(t)
	cases := []struct {
		sample, grid, at string
		measure          float64
	}{
		{"windows", "x=4", "t=1", 2},
		{"windows", "x=4,t=7", "", 4},
		{"vector", "x1=3,x2=4,x3=5", "", 1},
		// Of the cells of side 1/4, the four by four around the origin lose a corner to the hole.
		{"hole", "x=17,y=13", "", 12 - 16.0/16},
		{"vector", "x1=3,x3=5", "x2=0.5", 1},
	}
	var requests []request
	for _, c := range cases {
		s := samples()[slices.IndexFunc(samples(), func(s *sample) bool { return s.name == c.sample })]
		requests = append(requests, request{Path: s.export(t, t.TempDir(), ".vtu", gridless.Selection{Grid: c.grid, At: c.at}), Axes: len(s.model.Axes())})
	}
	for i, got := range read(t, requests) {
		if c := cases[i]; math.Abs(got.Measure-c.measure) > 1e-12 {
			t.Errorf("the cells of %v measure %g", c, got.Measure)
		} else if time, fixed := strings.CutPrefix(c.at, "t="); fixed && !slices.Equal(parseNumbers(got.Time), parseNumbers(time)) {
			t.Errorf("%v has the time %q", c, got.Time)
		}
	}
}

func TestSafetensorsReadsTheModel(t *testing.T) {
	needsPython(t)
	var file strings.Builder
	if err := golden().Save(&file); err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	writeText(t, folder, "model.safetensors", file.String())
	s := sample{name: "golden", model: golden()}
	points := []float64{-0.5, 0.25, 0.5, 1, 0.75, 1.5}
	s.compare(t, "safetensors", points, parseNumbers(read(t, []request{{filepath.Join(folder, "model.safetensors"), 2, numbersText(points)}})[0].Values))
}
