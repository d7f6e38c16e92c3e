package report

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"testing"

	"github.com/gridless-pde/gridless"
)

func TestMapsShowAnExpressionOverTheirOwnAxes(t *testing.T) {
	p, err := gridless.Parse("domain: {x: [0, 1], t: [0, 1]}\nparameters: {k: [0, 1]}\nunknowns: [u]\nequations: [u = x]\nnetwork: {width: 2}")
	if err != nil {
		t.Fatal(err)
	}
	r, err := gridless.Solve(t.Context(), p, gridless.Options{Steps: 1})
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	through := []float64{0, 1, 0}
	if err := WriteMapsPNG(&file, r.Model, "", []Map{{"t*(k > 0.5)*(x > 0.5)", "k", "x", through, nil}}, 3); err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	for at, want := range map[image.Point]color.RGBA{{350, 74}: shade(1), {130, 74}: shade(0), {350, 224}: shade(0)} {
		if got := color.RGBAModel.Convert(picture.At(at.X, at.Y)); got != want {
			t.Errorf("the pixel %v is %v, want %v", at, got, want)
		}
	}
	for _, maps := range [][]Map{nil, {{"u", "x", "x", through, nil}}, {{"u", "x", "y", through, nil}}, {{"u", "x", "t", nil, nil}}, {{"v", "x", "t", through, nil}}, {{"[u, u]", "x", "t", through, nil}}} {
		if WriteMapsPNG(io.Discard, r.Model, "", maps, 1) == nil {
			t.Errorf("%v is drawn", maps)
		}
	}
}
