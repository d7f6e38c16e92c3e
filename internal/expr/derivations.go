package expr

import (
	"cmp"
	"slices"
)

// Derivation records that Result is the derivative of Of along Axis.
type Derivation struct {
	Of, Result *Node
	Axis       int
}

// Derivations lists the derivatives that g has taken of formulas that hold a
// field, innermost first. It tells which parts of a formula were typed as dx(...).
func (g *Graph) Derivations() []Derivation {
	var list []Derivation
	for key, result := range g.derivatives {
		if key.of.Uses(Field) {
			list = append(list, Derivation{key.of, result, key.axis})
		}
	}
	slices.SortFunc(list, func(a, b Derivation) int { return cmp.Or(a.Of.id-b.Of.id, a.Axis-b.Axis) })
	return list
}

// Compare orders the nodes of one graph by age, which is the same on every run.
func Compare(a, b *Node) int { return a.id - b.id }
