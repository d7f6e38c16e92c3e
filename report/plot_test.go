package report

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"math"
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

func plotted(m *gridless.Model, name string, s gridless.Selection, expressions ...string) *bytes.Buffer {
	var file bytes.Buffer
	must(0, must(NewPlot(m, name, PlotOptions{Expressions: expressions, Points: s})).Write(&file))
	return &file
}

// patch returns the box around the pixels of a colour, and their number.
func patch(picture image.Image, want color.RGBA) (box image.Rectangle, count int) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() * 3 / 5 { // which leaves out the colour bar
			if color.RGBAModel.Convert(picture.At(x, y)) == want {
				box, count = box.Union(image.Rect(x, y, x+1, y+1)), count+1
			}
		}
	}
	return box, count
}

func TestMapOfSpaceIsTrueToScaleAndItsHoleIsEmpty(t *testing.T) {
	// A ring around the middle is 1, the rest 0, and the disk within has no value.
	const ring = "(x^2 + y^2 < 0.64) + 1e-300*sqrt(x^2 + y^2 - 0.16)"
	for _, domain := range []string{"{x: [-3, 3], y: [-1, 1]}", "{x: [-1, 1], y: [-2, 2]}"} {
		picture := must(png.Decode(plotted(solveForms(t, "domain: "+domain, "x").Model, "a.png", gridless.Selection{}, ring)))
		box, count := patch(picture, shade(1))
		if share := float64(count) / float64(box.Dx()*box.Dy()); math.Abs(float64(box.Dx())/float64(box.Dy())-1) > 0.03 || math.Abs(share-0.75*math.Pi/4) > 0.03 {
			t.Errorf("%s: the ring fills %.2f of %v", domain, share, box)
		}
		if middle := box.Min.Add(box.Max).Div(2); color.RGBAModel.Convert(picture.At(middle.X, middle.Y)) != (color.RGBA{255, 255, 255, 255}) {
			t.Errorf("%s: the hole is painted", domain)
		}
	}
}

func TestSelectionChoosesThePanels(t *testing.T) {
	m := solveForms(t, "domain: {t: [0, 1], x: [0, 1], y: [0, 1]}\nparameters: {run: {values: [A, B, C]}}", "x*t").Model
	const time, x, y, run = 0, 1, 2, 3
	for s, want := range map[gridless.Selection][4]int{
		{}:                                 {x, y, none, run},
		{At: "run=B"}:                      {x, y, time, none},
		{At: "y=0,t=1"}:                    {x, none, run, none},
		{Grid: "y=50"}:                     {y, none, none, none},
		{Grid: "x=50,t=5"}:                 {x, none, time, none},
		{Grid: "x=50,t=50"}:                {x, time, none, none},
		{Grid: "x=9,y=9,t=9", At: "run=1"}: {x, y, none, time},
		{At: "x=0,y=0,t=0"}:                {run, none, none, none},
	} {
		p := must(NewPlot(m, "a.SVG", PlotOptions{Points: s}))
		if v := p.view; [4]int{v.across, v.up, v.levels, v.slices} != want {
			t.Errorf("%+v: across %d, up %d, levels %d, slices %d", s, v.across, v.up, v.levels, v.slices)
		}
		p.view.mapPoints = 100
		must(0, p.Write(io.Discard))
	}
	for cause, s := range map[string]gridless.Selection{
		"leaves nothing to draw": {At: "x=0,y=0,t=0,run=A"},
		"the nearest value is 1": {At: "t=2"},
		"the nearest value is B": {At: "run=2.2"},
		"has 4 axes":             {Grid: "x=2,y=2,t=2,run=3"},
		"another to run along":   {At: "y=0,t=0,run=A"},
		"at most 500 frames":     {Grid: "x=9,t=501"},
		"cannot follow --points": {Table: strings.NewReader("x\n0\n1\n")},
		"there is no axis":       {Grid: "z=5"},
	} {
		if _, err := NewPlot(m, "a.gif", PlotOptions{Points: s}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func TestSVGIsSoundAndKeepsTextAsText(t *testing.T) {
	problem := must(gridless.Parse("title: \"<b>&\\\"\\x01</svg>\"\ndomain: {x: [0, 1], t: [0, 1]}\nunknowns: [θ]\nequations: [θ = x]\nnetwork: {width: 2}"))
	m := must(gridless.Solve(t.Context(), problem, gridless.Options{Steps: 1})).Model
	for name, s := range map[string]gridless.Selection{"t": {Grid: "x=9,t=9"}, "row": {Table: strings.NewReader("x,t\n0,0\n1,1\n")}} {
		var picture struct {
			Texts []string `xml:"g>text"`
		}
		file := plotted(m, "a.svg", s, "θ < 1")
		must(0, xml.Unmarshal(file.Bytes(), &picture))
		texts := "|" + strings.Join(picture.Texts, "|") + "|"
		if !strings.Contains(texts, `|<b>&" </svg>|θ < 1|`) || !strings.Contains(file.String(), ">"+name+"</text>") || strings.Contains(file.String(), "image/jpg") {
			t.Errorf("the texts are %s", texts)
		}
	}
	if file := plotted(m, "a.pdf", gridless.Selection{Grid: "x=9,t=9"}).String(); !strings.HasPrefix(file, "%PDF-") || !strings.Contains(file, "/Image") || !strings.HasSuffix(file, "%%EOF\n") {
		t.Error("the PDF is not whole")
	}
}

func TestAnimationKeepsItsColoursWhileTimeRuns(t *testing.T) {
	m := solveForms(t, "domain: {x: [0, 1], y: [0, 1], t: [0, 1]}", "t").Model
	animation := must(gif.DecodeAll(plotted(m, "a.gif", gridless.Selection{Grid: "x=9,y=9,t=3"})))
	if len(animation.Image) != 3 {
		t.Fatalf("there are %d frames", len(animation.Image))
	}
	for i, frame := range animation.Image {
		if got, want := frame.At(200, 200), frame.Palette.Convert(shade(float64(i)/2)); got != want {
			t.Errorf("frame %d has the colour %v, not %v", i, got, want)
		}
	}
}

func TestAnimationKeepsItsMapWhereAFieldIsLevelAlongOneAxis(t *testing.T) {
	const text = "domain: {x: [0, 1], y: [0, 1], t: [0, 1]}\nunknowns: [u]\nequations: [u_t = y]\nconditions: {t = 0: u = x}"
	r := must(gridless.Solve(t.Context(), must(gridless.Parse(text, "network.width=2", "train.points=16")), gridless.Options{Steps: 1}))
	p := must(NewPlot(r.Model, "a.gif", PlotOptions{}))
	for i, frame := range must(p.view.along(p.frames, []float64{0, 1})) {
		if frame.asLine(0) != nil {
			t.Errorf("frame %d is a line", i)
		}
	}
}

func TestIntegralIsDrawnAlongTime(t *testing.T) {
	// The middle of the box lies in the hole.
	m := solveForms(t, "domain: {'x, y': plate - hole, t: [0, 1]}\nshapes: {plate: 'box([-1, -1], [1, 1])', hole: 'disk([0, 0], 0.5)'}", "t").Model
	v := must(NewPlot(m, "a.png", PlotOptions{Expressions: []string{"integral(t)"}})).view
	charts := must(v.curves(v.across))
	if curve := charts[0].Series[0]; v.across != v.timeAxis() || v.up != none || charts[0].Title != "integral(t)" || !(math.Abs(curve.Y[len(curve.Y)-1]-4+math.Pi/4) < 1e-4) {
		t.Errorf("across %d, up %d: %+v", v.across, v.up, charts)
	}
}

func TestUnknownOfOneAxisIsALineBesideMaps(t *testing.T) {
	const text = "domain: {x: [0, 1], t: [0, 1]}\nunknowns: {u: {}, s: {of: [t]}}\nequations: [u_t = s, s_t = 1]\nconditions: {t = 0: [u = x, s = 0]}"
	r := must(gridless.Solve(t.Context(), must(gridless.Parse(text)), gridless.Options{Steps: 1}))
	v := must(NewPlot(r.Model, "a.svg", PlotOptions{})).view
	line := v.asLine(1)
	if panels, _, err := v.panels(); err != nil || len(panels) != 3 || v.asLine(0) != nil || line == nil || line.title("s", line.across) != "s" {
		t.Errorf("got %d panels, the error %v and the line %+v", len(panels), err, line)
	}
}
