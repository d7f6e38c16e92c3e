package report

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridless-pde/gridless"
)

// value decodes one as the page's script does.
func (l layer) value(i int) float64 {
	code := binary.LittleEndian.Uint16(l.Codes[2*i:])
	value := l.Lo + (l.Hi-l.Lo)*float64(code)/(noValue-1)
	switch {
	case code == noValue:
		return math.NaN()
	case l.Knee != 0:
		return l.Knee * math.Sinh(value)
	}
	return value
}

func TestErrorLayerKeepsItsDigitsBesideAnOutlier(t *testing.T) {
	rng, values := rand.New(rand.NewPCG(1, 2)), make([]float64, 1000)
	for i := range values {
		values[i] = 1e-7 * rng.NormFloat64()
	}
	values[0], values[1] = 1e5, math.NaN()
	l := errorLayer(slices.Clone(values))
	for i, want := range values {
		if got := l.value(i); math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-3*(math.Abs(want)+1e-7) {
			t.Errorf("%g comes back as %g", want, got)
		}
	}
}

func TestPageShowsTheTrueErrorAndResidual(t *testing.T) {
	const decay = "{domain: {t: [0, 2]}, constants: {k: {value: 1, anneal_from: 1.2}}, unknowns: [u], equations: [u_t = -k*u], conditions: {t = 0: u = 1}}"
	r := must(gridless.Solve(t.Context(), must(gridless.Parse(decay)), gridless.Options{Threads: 1, Tolerance: 1e-2}))
	d, _, err := newDrawing(r)
	if err != nil {
		t.Fatal(err)
	}
	if drawn := d.History[1].Series[0].Y; drawn[len(drawn)-1] != r.EstimatedError["u"] {
		t.Errorf("the history of the estimate is %v, and the verdict says %v", drawn, r.EstimatedError)
	}
	u, residual := must(r.Model.Func("u")), must(r.Model.Func("u_t + u"))
	for name, c := range map[string]struct {
		layer     layer
		want      func(t float64) float64
		tolerance float64
	}{
		"field":    {d.Fields[0], func(t float64) float64 { return u.At(t) }, 1e-4},
		"error":    {d.Errors[0], func(t float64) float64 { return u.At(t) - math.Exp(-t) }, 0.1},
		"residual": {d.Residuals[0], func(t float64) float64 { return residual.At(t) }, 1e-3},
	} {
		var gap, size float64
		for i, at := range grid(r.Model.Axes()[0], c.layer.Columns) {
			gap, size = math.Hypot(gap, c.layer.value(i)-c.want(at)), math.Hypot(size, c.want(at))
		}
		if !(gap < c.tolerance*size) {
			t.Errorf("the %s is off by %.1e of itself", name, gap/size)
		}
	}
}

func TestPageStaysSmallInManyDimensions(t *testing.T) {
	for axes, sliders := range map[string]string{
		"domain: {x: {range: [0, 1], dim: 120}, t: [0, 1]}":                                        "t x3",
		"domain: {x: [0, 1]}\nparameters: {a: [0, 1], b: [0, 1], c: [0, 1], d: [0, 1], e: [0, 1]}": "b c d",
		"domain: {x: [0, 1]}\nparameters: {run: {values: [A, B]}}":                                 "run",
	} {
		r := solveForms(t, axes, "1", "2", "3")
		var page bytes.Buffer
		must(0, WriteHTML(&page, r))
		d, _, _ := newDrawing(r)
		var names []string
		for _, s := range d.Sliders {
			names = append(names, s.Name)
		}
		if strings.Join(names, " ") != sliders || page.Len() > 2<<20 {
			t.Errorf("%s has the sliders %v in %d bytes", axes, names, page.Len())
		}
	}
}

func TestFormulasReadAsOnPaper(t *testing.T) {
	// Each element that lays out others shows as its name and brackets.
	plain := strings.NewReplacer(
		"<mfrac>", "frac[", "<msup>", "sup[", "<msub>", "sub[", "<msubsup>", "both[", "<msqrt>", "root[", "<mtr>", "case[", "\u00a0", " ",
		"</mfrac>", "]", "</msup>", "]", "</msub>", "]", "</msubsup>", "]", "</msqrt>", "]", "</mtr>", "]")
	set := typesetter{axes: map[string]bool{"x": true}}
	for text, want := range map[string]string{
		"u_t + u*u_x = nu*u_xx":           "sub[ut]+usub[ux]=νsub[uxx]",
		"a - (b - c) + -2*d":              "a−(b−c)+(−2d)",
		"(a*b)^2*3 - -a^2":                "sup[(ab)2]⋅3−(−sup[a2])",
		"-(a + b)*c/(2*rho1)":             "frac[−(a+b)c2sub[ρ1]]",
		"dx(k*u) + dy(u) + lap(u)^2":      "sub[∂x](ku)+dy(u)+sup[(Δu)2]",
		"dx(u)^2 + 2.5e-03^a":             "sup[(sub[∂x]u)2]+sup[(2.5×sup[10−3])a]",
		"0 < x <= 1 and (a or not b)":     "0&lt;x≤1 and (a or not b)",
		"if(x < 0, 1, if(x < 1, 2, 3))":   "{case[1if x&lt;0]case[2if x&lt;1]case[3otherwise]",
		"sqrt(abs(v[2])) + diff(u, x, 4)": "root[|sub[v2]|]+both[∂x4]u",
		"integral(u, s, 0, t)":            "both[∫0t]uds",
		"<b>plate</b> left":               "&lt;b&gt;plate&lt;/b&gt; left",
	} {
		markup := string(set.formula(text))
		if got := regexp.MustCompile("<[^>]*>").ReplaceAllString(plain.Replace(markup), ""); got != want {
			t.Errorf("%s reads %s, not %s", text, got, want)
		}
		if err := xml.Unmarshal([]byte("<p>"+markup+"</p>"), new(struct{})); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func BenchmarkRunFolder(b *testing.B) {
	for _, name := range []string{"burgers", "sod", "sod-gamma"} {
		b.Run(name, func(b *testing.B) {
			problem := must(gridless.Parse(must(gridless.FindExample(name)).Text))
			writing := 0.0
			for b.Loop() {
				o := gridless.Options{Steps: 5, Output: b.TempDir(), Plot: WritePNG, Report: WriteHTML, Start: time.Now()}
				trained := must(gridless.Solve(b.Context(), problem, o)).Seconds
				writing += time.Since(o.Start).Seconds() - trained
			}
			b.ReportMetric(writing/float64(b.N), "s/folder")
		})
	}
}
