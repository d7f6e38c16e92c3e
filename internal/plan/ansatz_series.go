package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// In a window, a solution that is smooth along a periodic axis may be a Fourier
// series. Its coefficients are the outputs of one linear layer, whose inputs are
// polynomials in time. That reaches more digits than a chaotic problem leaves a deep network time for.

// seriesDegree is that of the polynomials. A higher one allows longer windows, at about the same cost for a unit of time.
const seriesDegree = 10

// SeriesAxis returns the axis along which the unknowns may be series, or -1.
func (pl *Plan) SeriesAxis() int {
	p := pl.Problem
	if len(p.Axes) != 2 || p.HasMaterials() || pl.Horizon == (Window{}) || len(pl.fronts) > 0 ||
		len(p.Network.Keys) > 0 || len(groupUnknowns(p)) > 1 || p.Unknowns[0].Of != nil {
		return -1
	}
	return slices.IndexFunc(p.Axes, func(a problem.Axis) bool { return a.Periodic })
}

// WithSeries returns the setting with so many harmonics, or with the first network if there are none.
func (pl *Plan) WithSeries(setting Setting, harmonics int) Setting {
	setting.Harmonics, setting.Layers, setting.Width = harmonics, 0, seriesDegree
	if harmonics == 0 {
		setting.Layers, setting.Width = pl.Start.Layers, pl.Start.Width
	}
	return setting
}

// SeriesWeights returns how many weights a setting with a series has.
func (pl *Plan) SeriesWeights(setting Setting) int {
	return (2*setting.Harmonics + 1) * len(pl.Problem.Unknowns) * (setting.Width + 1)
}

// polynomials returns those of Chebyshev in the window's time, from degree 1 to the width.
func (f *formulator) polynomials() []*expr.Node {
	t := problem.TimeAxis(f.Axes)
	return f.g.Chebyshev(f.Axes[t].Centered(f.g, t), f.Width)
}

// output returns what the network gives for an unknown. Its outputs are ordered by
// term of the series and then by unknown, so that a longer series can inherit them.
func (f *formulator) output(unknown int) *expr.Node {
	if f.Problem.Unknowns[unknown].Pieces != nil {
		return f.piecewise(unknown)
	}
	g, unknowns, a := f.g, len(f.Problem.Unknowns), f.SeriesAxis()
	terms := []*expr.Node{g.Field(f.outlets[unknown].field, "")}
	for k := 1; k <= f.Harmonics; k++ {
		phase := g.Scale(float64(k)*math.Pi/halfLength(f.Axes[a]), g.Sub(g.Axis(a), g.Const(f.Axes[a].Lo)))
		for _, name := range []string{"cos", "sin"} {
			terms = append(terms, g.Mul(g.Call(name, phase), g.Field(len(terms)*unknowns+unknown, "")))
		}
	}
	return g.Sum(terms...)
}
