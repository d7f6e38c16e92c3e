package report

import (
	"bytes"
	"image/color"
	"image/png"
	"testing"

	"github.com/gridless-pde/gridless"
)

// resembles allows for the smoothing of thin lines.
func resembles(pixel, colour color.Color) bool {
	const tolerance = 0x1800
	r, g, b, _ := pixel.RGBA()
	wantR, wantG, wantB, _ := colour.RGBA()
	return max(max(r, wantR)-min(r, wantR), max(g, wantG)-min(g, wantG), max(b, wantB)-min(b, wantB)) < tolerance
}

func TestComparisonShowsEachMethodAndItsError(t *testing.T) {
	problem, err := gridless.Parse(`
domain: {x: {range: [0, 1], periodic: true}, t: [0, 1]}
unknowns: [u, v]
equations: [u_t + u_x = 0, v_t = 0]
conditions: {t = 0: [u = sin(6*pi*x), v = 1]}
reference: {u: sin(6*pi*(x - t))}`)
	if err != nil {
		t.Fatal(err)
	}
	// Each grid damps the wave by another amount, so no line hides another.
	var o gridless.CompareOptions
	for i := range lineColours {
		o.Schemes = append(o.Schemes, gridless.Scheme{Method: "fv1", Cells: 20 << i})
	}
	compared, err := gridless.Compare(t.Context(), problem, o)
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := WriteComparisonPNG(&file, compared); err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	// The left part of each panel of the first row is clear of the legend.
	for column := range 2 {
		seen := map[color.Color]bool{}
		for y := pixels(2*lineHeight, screenDots); y < pixels(2*lineHeight+panelHeight, screenDots); y++ {
			for x := range pixels(panelWidth*2/3, screenDots) {
				for _, colour := range lineColours[:len(compared.Contenders)] {
					seen[colour] = seen[colour] || resembles(picture.At(column*pixels(panelWidth, screenDots)+x, y), colour)
				}
			}
		}
		for i, colour := range lineColours[:len(compared.Contenders)] {
			if !seen[colour] {
				t.Errorf("column %d lacks the line of %s", column, compared.Contenders[i].Name)
			}
		}
	}
}
