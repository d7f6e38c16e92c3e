package geometry

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/num"
)

// A file gives an error that names it, or a shape that can be stored and whose boundary lies within its bounds.
func FuzzShapeFile(f *testing.F) {
	formats := []string{".stl", ".csv", ".geojson", ".json", ".msh"}
	for name, c := range goodFiles() {
		f.Add(uint8(slices.Index(formats, strings.ToLower(filepath.Ext(name)))), []byte(c.text))
	}
	f.Fuzz(func(t *testing.T, format uint8, data []byte) {
		name := "f" + formats[int(format)%len(formats)]
		shape, regions, err := Read(name, bytes.NewReader(data))
		if err != nil {
			if e, ours := err.(*Error); !ours || !strings.HasPrefix(e.Cause, name) || e.Remedy == "" {
				t.Fatalf("incomplete error %#v", err)
			}
			return
		}
		for _, s := range append(regions, shape) {
			var stored Stored
			text, err := json.Marshal(s.Store())
			if err != nil || json.Unmarshal(text, &stored) != nil {
				t.Fatal("cannot store the shape:", err)
			}
			loaded, err := Load(stored)
			if err != nil {
				t.Fatal("cannot load the shape:", err)
			}
			if b, err := NewBody(loaded, frameOf(s.dim)); err == nil {
				checkBoundary(t, b)
			}
		}
	})
}

func checkBoundary(t *testing.T, b *Body) {
	bounds := b.Bounds()
	for i, patch := range b.Boundary() {
		point := at()
		if _, density := patch.Map(point, unitOf(i)); !num.Finite(density) || density < 0 {
			t.Fatalf("a point of the boundary has the density %g", density)
		}
		for axis, x := range point[:b.Shape.dim] {
			if slack := 1e-6 * max(bounds.Size(), x, -x); !(bounds.Lo[axis]-slack <= x && x <= bounds.Hi[axis]+slack) {
				t.Fatalf("the point %v of the boundary lies outside %v", point, bounds)
			}
		}
		b.Contains(point, 1e-9)
	}
}
