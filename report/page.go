package report

import (
	"bytes"
	"cmp"
	"image"
	"image/png"
	"io"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Sizes, in points.
const (
	panelWidth, panelHeight = 390, 230
	lineHeight, margin      = 21, 8
)

// The dots per inch of a picture for the screen, and of one for print.
const screenDots, printDots = 96, 192

// panel draws itself in its part of the page.
type panel func(area draw.Canvas, fill painter)

// painter colours a rectangle by a level from 0 to 1, at shares of its width and height. It skips the spots that have none.
type painter func(r vg.Rectangle, level func(x, y float64) float64)

// page is panels, row by row, below a title and a caption.
type page struct {
	title, caption string
	panels         []panel
	columns        int
	// rowHeight is panelHeight if it is 0.
	rowHeight vg.Length
}

func (p page) rows() int { return (len(p.panels) + p.columns - 1) / p.columns }

func (p page) headings() (lines []string) {
	for _, line := range []string{p.title, p.caption} {
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (p page) size() (width, height vg.Length) {
	return vg.Length(p.columns * panelWidth), vg.Length(p.rows())*cmp.Or(p.rowHeight, panelHeight) + vg.Length(len(p.headings())*lineHeight)
}

func (p page) draw(canvas vg.CanvasSizer, fill painter) {
	area := draw.New(canvas)
	for _, line := range p.headings() {
		size := vg.Length(10)
		if line == p.title {
			size = 14
		}
		heading(area, 0, size, line)
		area = draw.Crop(area, 0, 0, 0, -lineHeight)
	}
	tiles := draw.Tiles{Rows: p.rows(), Cols: p.columns}
	for i, panel := range p.panels {
		panel(draw.Crop(tiles.At(area, i%p.columns, i/p.columns), margin, -margin, margin, -margin/2), fill)
	}
}

// heading writes one line, cut to the width of the page.
func heading(area draw.Canvas, below, size vg.Length, text string) {
	const longest = 200
	style := draw.TextStyle{Color: ink, Font: sans(size), YAlign: draw.YTop, Handler: plot.DefaultTextHandler}
	line := []rune(oneLine(text))
	for len(line) > longest || style.Width(string(line)) > area.Size().X-2*margin {
		line = append(line[:min(len(line)-2, longest-1)], '…')
	}
	area.FillText(style, vg.Point{X: area.Min.X + margin, Y: area.Max.Y - margin/2 - below}, string(line))
}

// oneLine also drops control characters, which XML cannot hold.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }), " ")
}

// raster sets the pixels of maps itself, which is many times faster than having the canvas scale an image.
func (p page) raster(dots int) *image.RGBA {
	width, height := p.size()
	canvas := vgimg.NewWith(vgimg.UseImage(image.NewRGBA(image.Rect(0, 0, pixels(width, dots), pixels(height, dots)))), vgimg.UseDPI(dots))
	picture := canvas.Image().(*image.RGBA)
	p.draw(canvas, func(r vg.Rectangle, level func(x, y float64) float64) {
		bottom := picture.Rect.Max.Y
		paint(picture, image.Rect(pixels(r.Min.X, dots), bottom-pixels(r.Max.Y, dots), pixels(r.Max.X, dots), bottom-pixels(r.Min.Y, dots)), level)
	})
	return picture
}

func pixels(length vg.Length, dots int) int { return int(length.Dots(float64(dots)) + 0.5) }

func paint(picture *image.RGBA, r image.Rectangle, level func(x, y float64) float64) {
	for j := range r.Dy() {
		for i := range r.Dx() {
			if share := level((float64(i)+0.5)/float64(r.Dx()), (float64(j)+0.5)/float64(r.Dy())); drawable(share) {
				picture.SetRGBA(r.Min.X+i, r.Max.Y-1-j, shade(share))
			}
		}
	}
}

func (p page) writePNG(w io.Writer, dots int) error {
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, p.raster(dots))
}

// drawVectors keeps lines and text sharp, and embeds each map as an image.
func (p page) drawVectors(canvas vg.CanvasSizer) {
	p.draw(canvas, func(r vg.Rectangle, level func(x, y float64) float64) {
		picture := image.NewRGBA(image.Rect(0, 0, max(1, pixels(r.Size().X, printDots)), max(1, pixels(r.Size().Y, printDots))))
		paint(picture, picture.Rect, level)
		canvas.DrawImage(r, picture)
	})
}

func (p page) writeSVG(w io.Writer) error {
	canvas := vgsvg.New(p.size())
	p.drawVectors(canvas)
	var text bytes.Buffer
	if _, err := canvas.WriteTo(&text); err != nil {
		return err
	}
	// The canvas calls its PNG images JPEG, which only browsers forgive.
	_, err := w.Write(bytes.ReplaceAll(text.Bytes(), []byte(`href="data:image/jpg;`), []byte(`href="data:image/png;`)))
	return err
}

func (p page) writePDF(w io.Writer) error {
	canvas := pdfCanvas{vgpdf.New(p.size())}
	p.drawVectors(canvas)
	_, err := canvas.WriteTo(w)
	return err
}
