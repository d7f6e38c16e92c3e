package problem

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
)

var sourceKeys = document.Section{Name: "a source", Keys: []document.Key{
	{Name: "penalty", Help: "The weight of its mean square, beside the mean square misfit of each quantity; default chosen from the data"},
	{Name: "of", Help: "The only axes along which it varies, such as `[x]`"},
	{Name: "min", Help: "A lower bound"},
	{Name: "max", Help: "An upper bound"},
}}

// declareSources makes each source an unknown, on a network apart from the fields.
func (r *reader) declareSources() []unknownEntry {
	first := len(r.Unknowns)
	entries := r.declareEach(r.file.Get("sources"), scope.Unknown, sourceKeys)
	for k := first; k < len(r.Unknowns); k++ {
		r.Unknowns[k].Source, r.Unknowns[k].Group = true, "sources"
	}
	return entries
}

func (r *reader) hasData() bool { return r.file.Get("data") != nil }

// Measured returns the unknowns and derivatives that the data hold.
func (p *Problem) Measured() []*expr.Node {
	var formulas []*expr.Node
	for _, set := range p.Data {
		for _, s := range set.Series {
			formulas = append(formulas, s.Formula)
		}
	}
	return expr.Leaves(expr.Field, formulas...)
}

// groupCoefficients gives the unknowns that are not measured a network of their own, if the equations are
// too few to determine them. They are then coefficients, whose smoothness is all that the data leave to go by.
func (r *reader) groupCoefficients() {
	fields := slices.DeleteFunc(slices.Clone(r.Unknowns), func(u Unknown) bool { return u.Of != nil || u.Source })
	if len(r.Data) == 0 || len(fields) <= len(r.terms[0].statements) {
		return
	}
	measured := r.Measured()
	for k, u := range r.Unknowns {
		if !slices.ContainsFunc(measured, func(leaf *expr.Node) bool { return leaf.Index == k }) &&
			u.Group == "" && u.Of == nil && r.Partner(k) == k {
			r.Unknowns[k].Group = "coefficients"
		}
	}
}

// checkData looks for what needs data and has none, and for data that leave nothing to fit.
func (r *reader) checkData() {
	for _, key := range []string{"sources", "candidates"} {
		if r.file.Get(key) != nil && !r.hasData() && !r.file.Doubtful {
			r.Fail(r.sectionPosition(key), "there are no data to find "+key+" from", "add the key data")
		}
	}
	if r.soundData && r.hasData() && !slices.ContainsFunc(r.Data, func(set Dataset) bool { return set.Fitted > 0 }) {
		r.Fail(r.sectionPosition("data"), "all rows are held out", "leave some to fit, or move the file to reference")
	}
}

// leniently runs a check of whether the equations and conditions determine one solution. Data can stand in for them, so beside data it only warns.
func (r *reader) leniently(check func()) {
	if !r.hasData() {
		check()
		return
	}
	if len(r.terms[0].statements) == 0 || r.AsWarnings(check, "; the data may do in its place") {
		r.Incomplete = true
	}
}
