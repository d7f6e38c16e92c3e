package report

import (
	"image"
	"strings"
	"unicode"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

// pdfCanvas adds what vgpdf lacks: letters beyond ASCII, such as Greek names, and upright images.
type pdfCanvas struct{ *vgpdf.Canvas }

// FillString draws such letters as outlines.
func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		c.Canvas.FillString(face, at, text)
		return
	}
	const em = 1000
	var buffer sfnt.Buffer
	var path vg.Path
	for _, letter := range text {
		// A letter that the font lacks is left out.
		glyph, _ := face.Face.GlyphIndex(&buffer, letter)
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, fixed.I(em), nil)
		for _, s := range segments {
			var points [len(s.Args)]vg.Point
			for i, p := range s.Args {
				points[i] = at.Add(vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)}.Scale(face.Font.Size / vg.Length(fixed.I(em))))
			}
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(points[0])
			case sfnt.SegmentOpLineTo:
				path.Line(points[0])
			case sfnt.SegmentOpQuadTo:
				last := path[len(path)-1].Pos
				path.CubeTo(last.Add(points[0].Scale(2)).Scale(1.0/3), points[1].Add(points[0].Scale(2)).Scale(1.0/3), points[1])
			case sfnt.SegmentOpCubeTo:
				path.CubeTo(points[0], points[1], points[2])
			}
		}
		at.X += face.Width(string(letter))
	}
	c.Fill(path)
}

// DrawImage undoes the mirroring of the page.
func (c pdfCanvas) DrawImage(r vg.Rectangle, picture image.Image) {
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{Y: r.Min.Y + r.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(r, picture)
}
