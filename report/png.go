package report

import (
	"fmt"
	"image"
	"image/png"
	"io"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/gridless-pde/gridless"
)

// Sizes, in points.
const (
	panelWidth, panelHeight = 390, 230
	headingHeight, margin   = 42, 8
	dotsPerInch             = 96
	mostUnknowns            = 6
)

// panel draws itself in its part of the picture.
type panel func(area draw.Canvas, picture *image.RGBA)

// WritePNG draws the picture of a run's solution.png: lines for one axis, and else a map of each
// unknown, with profiles if there is time or a reference. Further axes are held fixed. It shows
// the first six unknowns, and the reference if the result has its Problem.
func WritePNG(w io.Writer, r *gridless.Result) error {
	v := newView(r)
	panels, columns, err := v.panels()
	if err != nil {
		return err
	}
	return writePage(w, r.Model.Title(), v.caption(r), panels, columns)
}

// writePage lays out panels, row by row, below a title and a caption.
func writePage(w io.Writer, title, caption string, panels []panel, columns int) error {
	rows := (len(panels) + columns - 1) / columns
	size := image.Rect(0, 0, pixels(vg.Length(columns*panelWidth)), pixels(vg.Length(rows*panelHeight+headingHeight)))
	canvas := vgimg.NewWith(vgimg.UseImage(image.NewRGBA(size)), vgimg.UseDPI(dotsPerInch))
	page, picture := draw.New(canvas), canvas.Image().(*image.RGBA)

	heading(page, 0, 14, title)
	heading(page, 20, 10, caption)
	page = draw.Crop(page, 0, 0, 0, -headingHeight)
	for i, p := range panels {
		p(draw.Crop(draw.Tiles{Rows: rows, Cols: columns}.At(page, i%columns, i/columns), margin, -margin, margin, -margin/2), picture)
	}
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture)
}

func pixels(length vg.Length) int { return int(length.Dots(dotsPerInch) + 0.5) }

// heading writes one line, cut to the width of the page.
func heading(page draw.Canvas, below, size vg.Length, text string) {
	const longest = 200
	style := draw.TextStyle{Color: ink, Font: sans(size), YAlign: draw.YTop, Handler: plot.DefaultTextHandler}
	line := []rune(strings.Join(strings.Fields(text), " "))
	for len(line) > longest || style.Width(string(line)) > page.Size().X-2*margin {
		line = append(line[:min(len(line)-2, longest-1)], '…')
	}
	page.FillText(style, vg.Point{X: page.Min.X + margin, Y: page.Max.Y - margin/2 - below}, string(line))
}

// caption keeps a picture from passing for better than the run was.
func (v *view) caption(r *gridless.Result) string {
	var parts []string
	if r.Status != "" {
		parts = append(parts, string(r.Status))
	}
	if len(r.EstimatedError) > 0 {
		worst := 0.0
		for _, estimate := range r.EstimatedError {
			worst = max(worst, estimate)
		}
		parts = append(parts, fmt.Sprintf("estimated error %.1e", worst))
	}
	if all := len(r.Model.Unknowns()); all > len(v.unknowns) {
		parts = append(parts, fmt.Sprintf("the first %d of %d unknowns", len(v.unknowns), all))
	}
	return strings.Join(parts, ", ")
}
