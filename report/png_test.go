package report

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg/draw"

	"github.com/gridless-pde/gridless"
)

// solveForms gives unknowns that their trial forms fix, whatever the weights.
func solveForms(t *testing.T, axes string, forms ...string) *gridless.Result {
	t.Helper()
	var unknowns, equations string
	for i, form := range forms {
		unknowns += fmt.Sprintf("  θ%d: {form: '%s + 1e-300*net'}\n", i, form)
		equations += fmt.Sprintf("  - θ%d = %s\n", i, form)
	}
	text := "title: " + strings.Repeat("Wärme $x^2$ ", 40) + "\n" + axes + "\nunknowns:\n" + unknowns + "equations:\n" + equations
	problem, err := gridless.Parse(text, "network.width=2", "train.points=16")
	if err != nil {
		t.Fatal(err)
	}
	result, err := gridless.Solve(t.Context(), problem, gridless.Options{Steps: 1})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func drawForms(t *testing.T, axes string, forms ...string) image.Image {
	t.Helper()
	var file bytes.Buffer
	if err := WritePNG(&file, solveForms(t, axes, forms...)); err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestMapIsUpright(t *testing.T) {
	picture := drawForms(t, "domain: {x: [0, 1], y: [0, 1]}", "(1 + tanh(99*(x - 0.5)))*(1 + tanh(99*(y - 0.5)))/4")
	for at, want := range map[image.Point]color.RGBA{{350, 130}: shade(1), {130, 130}: shade(0), {350, 380}: shade(0), {130, 380}: shade(0)} {
		if got := color.RGBAModel.Convert(picture.At(at.X, at.Y)); got != want {
			t.Errorf("the pixel %v is %v, not %v", at, got, want)
		}
	}
}

func TestLayouts(t *testing.T) {
	for _, c := range []struct {
		axes          string
		forms         []string
		columns, rows int
	}{
		{"domain: {x: [0, 1]}", []string{"0", "300", "1e-200*x", "1e9 + x"}, 2, 2},
		{"domain: {x: [0, 1]}", slices.Repeat([]string{"x"}, 20), 3, 2},
		{"domain: {t: [0, 1], x: [0, 1e-9]}", []string{"2", "x*t"}, 2, 2},
		{"domain: {x: [0, 1], y: [0, 1]}\nreference: {θ0: x}", []string{"x"}, 2, 1},
		{"domain: {x: [0, 1]}\nparameters: {k: {range: [1e-9, 1], log: true}}", []string{"k*x"}, 1, 1},
		{"domain: {x: {range: [0, 1], dim: 120}}", []string{"x1"}, 1, 1},
	} {
		size := drawForms(t, c.axes, c.forms...).Bounds().Size()
		if got := image.Pt(size.X/pixels(panelWidth, screenDots), size.Y/pixels(panelHeight, screenDots)); got != image.Pt(c.columns, c.rows) {
			t.Errorf("%s has %v panels", c.axes, got)
		}
	}
}

func TestWhatIsNotFiniteStaysBlank(t *testing.T) {
	values := []float64{1, 2, math.NaN(), 3, math.Inf(1)}
	if lo, hi := extent(values); lo != 1 || hi != 3 {
		t.Errorf("the extent is [%v, %v]", lo, hi)
	}
	picture := image.NewRGBA(image.Rect(0, 0, 4, 4))
	paint(picture, picture.Rect, func(x, _ float64) float64 { return math.Sqrt(x - 0.5) })
	if picture.RGBAAt(1, 0).A != 0 || picture.RGBAAt(2, 0).A == 0 {
		t.Errorf("painted %v", picture.Pix[:16])
	}
	p := newPlot("")
	addCurve(p, grid(gridless.Axis{Hi: 1}, len(values)), values, draw.LineStyle{})
	if p.X.Max != 0.75 || p.Y.Min != 1 || p.Y.Max != 3 {
		t.Errorf("the curve reaches x = %v, and spans [%v, %v]", p.X.Max, p.Y.Min, p.Y.Max)
	}
}

func TestTicks(t *testing.T) {
	for want, span := range map[string][2]float64{
		"-1 -0.5 0 0.5 1":                       {-1, 1},
		"0 0.1 0.2 0.3 0.4 0.5":                 {-0.02, 0.55},
		"299.999 299.9995 300 300.0005 300.001": {299.999, 300.001},
		"0 2e+19 4e+19 6e+19 8e+19 1e+20":       {0, 1e20},
	} {
		var labels []string
		for _, tick := range roundTicks(span[0], span[1], mostTicks) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%v is marked %s", span, got)
		}
	}
}
