package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/runfolder"
)

const (
	mostExpressions     = 24
	leastDots, mostDots = 24, 600
	fineMapPoints       = 150_000
)

// PlotOptions say what a plot shows. The zero value shows the first six unknowns, laid out as in solution.png.
type PlotOptions struct {
	Expressions []string
	// Points need not give every axis. At fixes axes, and Grid names those to draw: one for lines, two for
	// maps, three for a row of maps. A Table is a path to draw along. Axes that are left over are held and named.
	Points gridless.Selection
	// DPI is the resolution of a PNG or a GIF, from 24 to 600. The defaults are 192 and 96.
	DPI int
}

// Plot is a picture whose options have been checked.
type Plot struct {
	title, extension string
	dots             int
	view             *view
	// frames is the axis that an animation runs along.
	frames int
	// path holds the choices of a plot along a table's points.
	path     []gridless.Choice
	warnings []string
}

// PlotFormats returns the extensions of the files that a plot can be.
func PlotFormats() []string { return []string{".png", ".svg", ".pdf", ".gif"} }

// NewPlot prepares a picture in the format that a file's name ends in. A GIF is an animation
// along time, or if that is fixed, along the last axis that is not.
func NewPlot(m *gridless.Model, name string, o PlotOptions) (*Plot, error) {
	p := &Plot{title: m.Title(), extension: strings.ToLower(filepath.Ext(name)), frames: none}
	if !slices.Contains(PlotFormats(), p.extension) {
		return nil, mistake("%q names no format; end it in one of %s", name, strings.Join(PlotFormats(), " "))
	}
	if o.DPI != 0 && (p.extension == ".svg" || p.extension == ".pdf") {
		return nil, mistake("--dpi is for .png and .gif files only; leave it out")
	}
	if p.dots = cmp.Or(o.DPI, printDots); p.extension == ".gif" {
		p.dots = cmp.Or(o.DPI, screenDots)
	}
	if p.dots < leastDots || p.dots > mostDots {
		return nil, mistake("a picture cannot have %d dots an inch; use %d to %d", o.DPI, leastDots, mostDots)
	}
	choices, err := m.Choices(o.Points)
	if err != nil {
		return nil, err
	}
	if p.view, err = newView(m, o.Expressions, fineMapPoints); err != nil {
		return nil, err
	}
	if count := len(p.view.labels); count > mostExpressions {
		return nil, mistake("a plot shows at most %d expressions, and these have %d components", mostExpressions, count)
	}
	if err := p.view.hold(choices); err != nil {
		return nil, err
	}
	if p.warnings = p.view.columns.Warnings(); m.IsRemote(p.view.point...) {
		p.warnings = append(p.warnings, "--at lies far outside the region that was solved, so the picture is a guess")
	}
	if o.Points.Table != nil {
		return p, p.followPath(choices)
	}
	return p, p.arrange(choices, o.Points.Grid != "")
}

// hold takes up what the choices say of each axis.
func (v *view) hold(choices []gridless.Choice) error {
	for i, c := range choices {
		v.counts[i] = c.Count
		if !c.Fixed {
			continue
		}
		a := v.axes[i]
		lo, hi := a.Limits()
		nearest := min(max(c.Value, lo), hi)
		if a.Values != nil {
			nearest = a.Values.Numbers[a.Values.Nearest(c.Value)]
		}
		if math.Abs(c.Value-nearest) > 1e-6*(a.Hi-a.Lo) {
			return mistake("--at %s=%g lies outside the domain, so there is nothing to draw; the nearest value is %s", a.Name, c.Value, valueText(a, nearest))
		}
		v.point[i] = nearest
	}
	return nil
}

func (p *Plot) arrange(choices []gridless.Choice, hasGrid bool) error {
	const mostAxes = 3
	v := p.view
	free := v.ordered(func(axis int) bool { return choices[axis].Count > 0 || !hasGrid && !choices[axis].Fixed })
	if rest := slices.DeleteFunc(slices.Clone(free), v.isSpace); !hasGrid && len(rest) > 0 && v.leaveOutSpace() {
		free = rest
	}
	switch {
	case len(free) == 0:
		return mistake("--at fixes every axis, which leaves nothing to draw along; leave one out")
	case hasGrid && len(free) > mostAxes:
		return mistake("--grid has %d axes, and a plot shows at most %d; fix the others with --at", len(free), mostAxes)
	case p.extension != ".gif":
		v.arrange(free)
		return nil
	}
	if time := v.timeAxis(); time != none && len(free) < mostAxes && !choices[time].Fixed && !slices.Contains(free, time) {
		free = append(free, time)
	}
	if p.frames = v.framesAxis(free); len(free) < 2 {
		return mistake("an animation needs an axis to draw along, and another to run along; fix fewer axes, or write a still picture")
	} else if v.counts[p.frames] > mostFrames {
		return mistake("an animation has at most %d frames; lower the count of %s in --grid", mostFrames, v.axes[p.frames].Name)
	}
	v.arrange(slices.DeleteFunc(free, func(axis int) bool { return axis == p.frames }))
	if v.slices, v.mapPoints = none, quickMapPoints; v.up != none {
		v.levels = none
	}
	return nil
}

// Save writes the picture to a file. If that fails, an earlier file stays whole.
func (p *Plot) Save(path string) error { return runfolder.Replace(path, p.Write) }

// Warnings says why the picture may be less accurate than the solution.
func (p *Plot) Warnings() []string { return p.warnings }

func mistake(format string, args ...any) error {
	return gridless.AsMistake(fmt.Errorf(format, args...))
}

// Write draws the picture.
func (p *Plot) Write(w io.Writer) (err error) {
	v, caption := p.view, p.view.caption(&gridless.Result{})
	var still page
	switch {
	case p.frames != none:
		views, err := v.along(p.frames, v.steps(p.frames, usualFrames, mostFrames))
		if err != nil {
			return err
		}
		return writeGIF(w, p.title, caption, views, p.dots)
	case p.path != nil:
		still = page{title: p.title, caption: caption, columns: rowLength(len(v.labels))}
		still.panels, err = v.pathPanels(p.path)
	default:
		still, err = v.page(p.title, caption)
	}
	switch {
	case err != nil:
		return err
	case p.extension == ".svg":
		return still.writeSVG(w)
	case p.extension == ".pdf":
		return still.writePDF(w)
	}
	return still.writePNG(w, p.dots)
}
