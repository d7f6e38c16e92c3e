package report

import (
	"bytes"
	"encoding/json"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

// visit is what testdata/visitor.js finds on a page.
type visit struct {
	Title, Heading, FirstSection string
	// Markup counts the elements that the title would make, and Requests what the page has fetched.
	Markup, Requests int
	// Fractions holds the height of each, over that of its numerator.
	Fractions []float64
	// Colours counts the coloured pixels of each figure, by its caption.
	Colours map[string]int
	// Moved lists, for each slider's new text, the figures that it changed.
	Moved map[string][]string
	// Readout is the text for the pointer in the middle of the first figure.
	Readout string
}

// browse opens a result's report in Chromium, with no network and with the visitor's script after the page's own.
func browse(t *testing.T, r *gridless.Result) (v visit) {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil && slow.Wanted() {
		t.Fatal("the whole suite needs chromium on PATH")
	} else if err != nil {
		t.Skip("chromium is not on PATH")
	}
	var page, console bytes.Buffer
	must(0, WriteHTML(&page, r))
	page.WriteString("<script>" + string(must(os.ReadFile("testdata/visitor.js"))) + "</script>")
	// Chromium's helpers may outlive it for a moment, and would keep a folder of the test from being removed.
	folder := must(os.MkdirTemp("", "gridless-browser-"))
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "report.html")
	must(0, os.WriteFile(path, page.Bytes(), 0o666))
	flags := strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --enable-logging=stderr --window-size=1280,900 --dump-dom`)
	flags = append(flags, "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir="+filepath.Join(folder, "profile"))
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	process := exec.CommandContext(t.Context(), chromium, append(flags, path)...)
	process.Stderr = &console
	output, err := process.Output()
	found := regexp.MustCompile(`<pre id="visit">(.*)</pre>`).FindSubmatch(output)
	// The visitor logs one line, which shows that the console is heard.
	if err != nil || found == nil || strings.Count(console.String(), ":CONSOLE") != 1 {
		t.Fatalf("%v: %s", err, &console)
	}
	must(0, json.Unmarshal([]byte(html.UnescapeString(string(found[1]))), &v))
	return v
}

func (v visit) expectDrawn(t *testing.T, captions ...string) {
	t.Helper()
	for _, caption := range captions {
		if v.Colours[caption] < 20 {
			t.Errorf("%q is not drawn; the figures have so many coloured pixels: %v", caption, v.Colours)
		}
	}
}

func TestPageDrawsFollowsItsSlidersAndKeepsMarkupAsText(t *testing.T) {
	const title = `</title></script><img src=x onerror="console.log(1)"><b class=markup>&amp; <!-- {{.}}`
	problem := must(gridless.Parse(`
domain: {x: [0, 1], t: [0, 1]}
parameters: {k: [1, 3]}
unknowns: {u: {form: k*x*t + 1e-3*net}}
equations: {'</script><b class=markup>': u_t = k*x/1}
conditions: {t = 0: u = 0}
outputs: [u_x, integral(u)]
network: {layers: 2, width: 4}`, "title='"+title+"'"))
	v := browse(t, must(gridless.Solve(t.Context(), problem, gridless.Options{Steps: 3, Tolerance: 1e-12, Threads: 1})))
	if v.Title != title || v.Heading != title || v.Markup > 0 || v.Requests > 0 || v.FirstSection != "verdict" {
		t.Errorf("%+v", v)
	}
	if len(v.Fractions) != 1 || v.Fractions[0] < 1.5 {
		t.Errorf("the fractions are not stacked: %v", v.Fractions)
	}
	v.expectDrawn(t, "u", "u at t = 1", "u_x", "integral(u) at k = 2", "Estimated error of u", "</script><b class=markup>", "Loss")
	if moved := v.Moved["k = 1"]; len(moved) != 5 || !slices.Contains(v.Moved["t = 0"], "u at t = 0") || slices.Contains(v.Moved["t = 0"], "Loss") {
		t.Errorf("the sliders change %q", v.Moved)
	}
	// At k = 2 the middle of the map is near 2*0.5*0.5.
	if !regexp.MustCompile(`^x = 0\.(49|5)\d*, t = 0\.(49|5)\d*: 0\.(49|5)`).MatchString(v.Readout) {
		t.Errorf("the pointer reads %q", v.Readout)
	}
}

func TestPageSetsDataBesideTheFit(t *testing.T) {
	data := filepath.Join(t.TempDir(), "decay.csv")
	must(0, os.WriteFile(data, []byte("t,u\n0.2,0.67\n0.4,0.45\n0.5,\n0.6,0.30\n0.8,0.20\n1,0.14\n"), 0o666))
	problem := must(gridless.Parse("{domain: {t: [0, 1]}, unknowns: [u], fit: {k: 1}, equations: [u_t = -k*u], conditions: {t = 0: u = 1}, network: {layers: 2, width: 4}}",
		"data=[{file: '"+data+"', holdout: t > 0.9}]"))
	r := must(gridless.Solve(t.Context(), problem, gridless.Options{Steps: 20, Threads: 1}))
	charts := must(dataCharts(r))
	if s := charts[0].Series; len(charts) != 2 || len(s) != 3 || len(s[1].X) != 4 || !slices.Equal(s[2].Y, numbers{0.14}) || slices.Max(charts[1].Series[0].Y) > 0.01 {
		t.Errorf("%+v", charts)
	}
	browse(t, r).expectDrawn(t, "u", "Estimated error of u", "u in "+data, "Measured u less the fit")
}
