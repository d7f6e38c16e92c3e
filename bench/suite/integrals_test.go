package suite

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// nonlocalSize stands for the size of an equation with integrals, whose terms may cancel by many digits.
// Those of the suite are all about 1, and the rules of summed are good to five digits.
const nonlocalSize = 1e-5 / tolerance

// summed writes out each mean as the sum over a fine rule.
func summed(g *expr.Graph, formula *expr.Node) *expr.Node {
	return g.Rewrite([]*expr.Node{formula}, func(n *expr.Node) *expr.Node {
		if n.Kind != expr.Mean {
			return nil
		}
		var terms []*expr.Node
		for node := range slices.Chunk(n.Measure.Rule(128*n.Measure.Dimension), len(n.Measure.Typical)+1) {
			var values []*expr.Node
			for _, value := range node {
				values = append(values, g.Const(value))
			}
			terms = append(terms, g.Scale(node[len(node)-1], summed(g, g.Integrand(n, values))))
		}
		return g.Sum(terms...)
	})[0]
}
