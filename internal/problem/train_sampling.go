package problem

import (
	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// Sampling says how a term's points are drawn. The zero value is adaptive.
type Sampling struct {
	// Method is empty or one of the names below.
	Method string
	// Density, if not nil, is a formula of the axes that takes the place of a method. The term's loss is a mean under it.
	Density *expr.Node
}

// The methods of sampling.
const (
	Adaptive = "adaptive"
	Sobol    = "sobol"
	Uniform  = "uniform"
)

// IsAdaptive reports whether the points follow the solution.
func (s Sampling) IsAdaptive() bool {
	return s.Density == nil && (s.Method == "" || s.Method == Adaptive)
}

// typedSampling is a Sampling with the text of its density.
type typedSampling struct {
	Sampling
	tree  *syntax.Node
	trace *scope.Trace
}

func (r *reader) readSamplings(o document.Options) {
	it := o.Get("sampling")
	if it.Is(document.Mapping) {
		for _, e := range r.Entries(it, "equations: sobol") {
			s, seen, sound := r.readSampling(e.Value), map[*term]bool{}, true
			r.eachNamed(e.Key, "sampling", func(t *term, _ *statement, _ bool) {
				if !seen[t] && sound {
					seen[t], t.Sampling, sound = true, s.Sampling, r.checkDensity(s, t)
				}
			})
		}
		return
	}
	s := r.readSampling(it)
	if s.Density == nil {
		r.Train.Sampling = s.Sampling
	} else if r.soundDomain && r.checkDensity(s, r.terms[0]) {
		for i, t := range r.terms {
			// A density such as t or 1/sqrt(t) suits the domain, but says nothing of the face t = 0.
			if i == 0 || r.densityFault(s.Density, t) == "" {
				t.Sampling = s.Sampling
			}
		}
	}
}

func (r *reader) readSampling(it *document.Item) typedSampling {
	const what = "a density"
	isWord := it.Is(document.Scalar) && syntax.IsName(it.Text) && r.scope.Find(it.Text) == nil
	if !it.Is(document.Scalar) || isWord || it.Text == Adaptive || it.Text == Sobol || it.Text == Uniform {
		return typedSampling{Sampling: Sampling{Method: r.Word(it, trainKeys, "sampling")}}
	}
	tree := r.Formula(it)
	v, trace := r.lower(tree, nil)
	if !r.free(tree, v, what, expr.Field, expr.Input) || !r.isScalar(tree, v, what) {
		return typedSampling{}
	}
	return typedSampling{Sampling{Density: r.final(v.Parts[0])[0]}, tree, trace}
}

func (r *reader) checkDensity(s typedSampling, t *term) bool {
	if s.Density == nil {
		return true
	}
	if !r.checkFinite(s.Density, r.area(t.Place), s.tree, s.trace) {
		return false
	}
	fault := r.densityFault(s.Density, t)
	if fault != "" {
		r.FailIn(s.tree.Start, "the density "+fault, "use one that is finite, nowhere below 0, and above 0 on a fair part of the place")
	}
	return fault == ""
}

// densityFault says what is wrong with a density on a term's place, if anything.
func (r *reader) densityFault(density *expr.Node, t *term) string {
	p, a, positive := r.probe(density), r.area(t.Place), false
	for i := range r.draws(p, 4000) {
		s := r.draw(a)
		if s == nil {
			break
		}
		s.nearEnds = i%4 == 3
		value := s.eval(p)[0]
		if value < 0 || !num.Finite(value) {
			fault := "is " + format(value)
			if point := s.describe(density); point != "" {
				fault += " at " + point
			}
			return fault
		}
		positive = positive || value > 0
	}
	if !positive {
		return "is 0 at every point tried for " + t.Name
	}
	return ""
}
