package scope

import (
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// Trace ties formulas to the text that they came from, for checks that need numbers and so come later.
type Trace struct {
	origins     []origin
	derivations []Derivation
	included    []*Trace // of the definitions used
}

type origin struct {
	tree  *syntax.Node
	value Value
}

// Derivation records that a formula which may jump was differentiated.
type Derivation struct {
	Tree *syntax.Node
	Of   *expr.Node
	Axes []*expr.Node
}

func (t *Trace) include(other *Trace) {
	if other != nil && len(other.origins)+len(other.derivations)+len(other.included) > 0 {
		t.included = append(t.included, other)
	}
}

// all returns t and the traces that it includes, each once.
func (t *Trace) all() []*Trace {
	traces, seen := []*Trace{t}, map[*Trace]bool{}
	for i := 0; i < len(traces); i++ {
		for _, other := range traces[i].included {
			if !seen[other] {
				seen[other], traces = true, append(traces, other)
			}
		}
	}
	return traces
}

// Derivations returns the derivatives that were taken of formulas which may jump.
func (t *Trace) Derivations() []Derivation {
	var found []Derivation
	for _, trace := range t.all() {
		found = append(found, trace.derivations...)
	}
	return found
}

// Origin returns the text that made the call, quotient or comparison n, or nil if n was derived.
func (t *Trace) Origin(n *expr.Node) *syntax.Node {
	for _, trace := range t.all() {
		for _, o := range trace.origins {
			for _, part := range o.value.Parts {
				if _, rest := expr.Split(part); rest == n {
					return o.tree
				}
			}
		}
	}
	return nil
}
