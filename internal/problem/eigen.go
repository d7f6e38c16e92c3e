package problem

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/scope"
)

// The limits of an eigenproblem, beyond which the survey that orders its modes cannot be trusted.
const maxModes, maxEigenAxes, maxEigenFields = 20, 3, 4

// eigenByHand is the remedy for what eigen cannot do.
const eigenByHand = "declare the eigenvalue under fit instead, and add a condition such as domain: integral(u^2) = 1"

// Eigen holds the keys of eigen. The last axis is then mode, and the last unknown is the eigenvalue, fitted for each mode.
type Eigen struct {
	Position Position
	// Value is the index of the eigenvalue among the unknowns.
	Value, Modes int
}

// Restated returns another problem that is trained as this one is, with its annealed constants at their final values.
func (p *Problem) Restated(axes []Axis, unknowns []Unknown, terms []Term) *Problem {
	restated := &Problem{
		Title: p.Title, Axes: axes, Annealed: slices.Clone(p.Annealed), Unknowns: unknowns, Terms: terms,
		Network: p.Network, Train: p.Train, Names: p.Names, Warnings: p.Warnings, lines: p.lines, identity: p.identity,
	}
	for i, a := range p.Annealed {
		restated.Annealed[i].From = a.Value
	}
	return restated
}

// declareEigen declares the eigenvalue, and the axis mode.
func (r *reader) declareEigen(axes []axisEntry, unknowns []unknownEntry) ([]axisEntry, []unknownEntry) {
	it := r.file.Get("eigen")
	if it == nil {
		return axes, unknowns
	}
	o, at := r.Options(it, eigenKeys), r.sectionPosition("eigen")
	r.Eigen = &Eigen{Position: at, Value: len(r.Unknowns)}
	mode := axisEntry{Entry: document.Entry{Key: document.Text(at, "mode")}, symbol: &scope.Symbol{Name: "mode", Kind: scope.Axis}, role: Parameter}
	mode.values = func() *Discrete { return r.readModes(o.Get("modes")) }
	if r.declare(mode.Key, mode.symbol) {
		axes = append(axes, mode)
	}
	if name := r.Require(o, "value", "lam"); r.Expect(name, "a name, such as lam", document.Scalar) {
		symbol := &scope.Symbol{Name: name.Text, Kind: scope.Fitted, Value: scope.Scalar(r.g.Field(len(r.Unknowns), ""))}
		if r.declare(name, symbol) {
			r.Unknowns = append(r.Unknowns, Unknown{Name: name.Text, Position: name.At, Min: math.Inf(-1), Max: math.Inf(1), Fitted: true})
			return axes, append(unknowns, unknownEntry{Options: document.Options{Given: map[string]document.Entry{"of": {Value: mode.Key}}}})
		}
	}
	r.soundUnknowns = false
	return axes, unknowns
}

func (r *reader) readModes(it *document.Item) *Discrete {
	d := &Discrete{}
	r.Eigen.Modes = max(1, r.count(it, "modes", maxModes))
	for k := range r.Eigen.Modes {
		d.Numbers = append(d.Numbers, float64(k+1))
	}
	return d
}

// checkEigen refuses what cannot go with eigen.
func (r *reader) checkEigen() {
	if r.Eigen == nil || !r.soundDomain || !r.soundUnknowns {
		return
	}

	for _, key := range []string{"parameters", "fit", "data", "sources", "minimize"} {
		if r.file.Get(key) != nil {
			r.Unsupported(r.sectionPosition(key), "eigen together with "+key, eigenByHand)
			return
		}
	}
	if body := BodyOf(r.Axes); body != nil && body.Varies() {
		r.Unsupported(r.Eigen.Position, "eigen on a shape that changes along another axis", "state it as one shape of all the axes")
	}
	if slices.ContainsFunc(r.Axes, Axis.IsUnbounded) {
		r.Unsupported(r.Eigen.Position, "eigen on an unbounded axis", "end the range where the modes have died away, and set them to 0 there")
	}
	if r.cuts != nil {
		r.Unsupported(r.Eigen.Position, "eigen together with several materials", smoothMaterials+"; or "+eigenByHand)
	}
	mode := r.g.Axis(len(r.Axes) - 1)
	if mode.Index > maxEigenAxes || r.Eigen.Value > maxEigenFields {
		r.Unsupported(r.Eigen.Position, fmt.Sprintf("eigen with more than %d axes or %d real unknowns", maxEigenAxes, maxEigenFields), eigenByHand)
	}
	for _, u := range r.Unknowns[:r.Eigen.Value] {
		if u.Guess != nil || u.Form != nil || u.Of != nil || num.Finite(u.Min) || num.Finite(u.Max) {
			r.Fail(u.Position, "the unknown of an eigenproblem takes no option but complex", "remove the others; the modes need no guess")
		}
	}
	r.checkEigenFormulas(mode)
}

// checkEigenFormulas refuses the equations, conditions and features that the search for modes cannot take.
func (r *reader) checkEigenFormulas(mode *expr.Node) {
	formulas := slices.Clone(r.Network.Features)
	for _, t := range r.terms {
		if t.Place.Test != nil {
			formulas = append(formulas, t.Place.Test)
		}
		for _, st := range t.statements {
			formulas = append(formulas, st.Residual)
			if st.Residual.IsNonlocal() || st.Inequality {
				r.Unsupported(st.Position, "eigen together with an integral, an inequality or a value at another place",
					"remove it, since the modes are normalised already; or "+eigenByHand)
			}
		}
	}
	if slices.Contains(expr.Leaves(expr.Axis, formulas...), mode) {
		r.Fail(r.Eigen.Position, "the equations, conditions and features cannot depend on mode", "use mode in a reference or in eval only")
	}
}
