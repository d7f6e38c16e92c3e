package report

import (
	"fmt"
	"io"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/gridless-pde/gridless"
)

const (
	mostUnknowns = 6
	// quickMapPoints keeps the writing of a run folder short.
	quickMapPoints = 36_000
)

// WritePNG draws the picture of a run's solution.png: lines for one axis, and else a map of each
// unknown, with profiles if there is time or a reference. Further axes are held fixed. It shows
// the first six unknowns, and the reference if the result has its Problem.
func WritePNG(w io.Writer, r *gridless.Result) error {
	v, err := newView(r.Model, nil, quickMapPoints)
	if err != nil {
		return err
	}
	v.problem = r.Problem
	v.arrange(v.ordered(func(int) bool { return true }))
	p, err := v.page(r.Model.Title(), v.caption(r))
	if err != nil {
		return err
	}
	return p.writePNG(w, screenDots)
}

func (v *view) page(title, caption string) (p page, err error) {
	p = page{title: title, caption: caption}
	if v.up != none && v.aspect() > 0 {
		// A map that is true to scale fills the width of its panel.
		const mapWidth, labelRoom, flattest = 260, 65, 0.4
		p.rowHeight = vg.Length(mapWidth*min(max(v.aspect(), flattest), 1) + labelRoom)
		if v.levels != none {
			p.rowHeight = max(p.rowHeight, panelHeight)
		}
	}
	p.panels, p.columns, err = v.panels()
	return p, err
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
	if all := len(v.columns.Labels()); all > len(v.labels) {
		parts = append(parts, fmt.Sprintf("the first %d of %d unknowns", len(v.labels), all))
	}
	return strings.Join(parts, ", ")
}
