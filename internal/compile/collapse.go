package compile

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
)

// operator is a linear differential operator whose coefficients do not depend
// on the weights. It passes through a network as one channel: a Laplacian in d
// dimensions then costs d + 2 channels, and u_t - nu*u_xx costs 3.
type operator struct {
	orders       []expr.Order
	coefficients []*expr.Node
}

func (op operator) key() string {
	var key strings.Builder
	for i, order := range op.orders {
		fmt.Fprintf(&key, "%q%p", order, op.coefficients[i])
	}
	return key.String()
}

// request lists what the rows need from one call of a network.
type request struct {
	operators []operator
	uses      []use
}

// use is a leaf of the rows that stands for a channel of an output.
type use struct {
	leaf    *expr.Node
	output  int
	channel channel
}

// channel is a derivative, or the operator whose index is one less.
type channel struct {
	order    expr.Order
	operator int
}

// collapse lists what the rows need of the fields from first on. Where that
// saves channels, it rewrites the rows in terms of operators.
func (b *builder) collapse(rows []*expr.Node, first, outputs int) ([]*expr.Node, request) {
	leavesOf := func(rows ...*expr.Node) []*expr.Node {
		return slices.DeleteFunc(expr.Leaves(expr.Field, rows...), func(n *expr.Node) bool {
			return n.Index < first || n.Index >= first+outputs
		})
	}
	var wanted request
	if collapsible := b.collapsibleOrders(rows, leavesOf(rows...)); len(collapsible) > 1 {
		c := collapser{builder: b, first: first, indices: map[string]int{}, leaves: map[use]*expr.Node{}}
		collapsed := make([]*expr.Node, len(rows))
		for i, row := range rows {
			collapsed[i] = c.row(row, slices.DeleteFunc(leavesOf(row), func(n *expr.Node) bool { return !collapsible[n.Order] }))
		}
		if len(c.wanted.operators) < len(collapsible) {
			rows, wanted = collapsed, c.wanted
		}
	}
	for _, leaf := range leavesOf(rows...) {
		wanted.uses = append(wanted.uses, use{leaf, leaf.Index - first, channel{order: leaf.Order}})
	}
	return rows, wanted
}

// collapsibleOrders returns the derivatives that no higher one is built from, and in which the rows are linear.
func (b *builder) collapsibleOrders(rows, leaves []*expr.Node) map[expr.Order]bool {
	orders := map[expr.Order]bool{}
	var all []expr.Order
	for _, leaf := range leaves {
		orders[leaf.Order] = true
		all = append(all, leaf.Order)
	}
	for _, order := range below(all) {
		delete(orders, order)
	}
	candidate := map[*expr.Node]bool{}
	for _, leaf := range leaves {
		candidate[leaf] = orders[leaf.Order]
	}

	var nonlinear []*expr.Node
	for _, n := range expr.Sorted(rows, nil) {
		if !slices.ContainsFunc(n.Args, func(a *expr.Node) bool { return candidate[a] }) {
			continue
		}
		candidate[n] = true
		if n.Kind == expr.Call || n.Kind == expr.Div && candidate[n.Args[1]] || n.Kind == expr.Mul && candidate[n.Args[0]] && candidate[n.Args[1]] {
			nonlinear = append(nonlinear, n)
		}
	}
	for _, leaf := range expr.Leaves(expr.Field, nonlinear...) {
		delete(orders, leaf.Order)
	}
	return orders
}

// below returns the derivatives that the orders are built from, the value first.
func below(orders []expr.Order) []expr.Order {
	lower := []expr.Order{""}
	seen := map[expr.Order]bool{"": true}
	var descend func(expr.Order)
	descend = func(order expr.Order) {
		for i := range order.Len() {
			if next := order.Without(i); !seen[next] {
				seen[next] = true
				descend(next)
				lower = append(lower, next)
			}
		}
	}
	for _, order := range orders {
		descend(order)
	}
	return lower
}

type collapser struct {
	*builder
	first   int
	wanted  request
	indices map[string]int
	leaves  map[use]*expr.Node
}

// row rewrites a row that is linear in the leaves. Leaves of one output whose
// coefficients differ only in what is fixed for a draw make one operator.
func (c *collapser) row(row *expr.Node, leaves []*expr.Node) *expr.Node {
	g := c.g
	slices.SortFunc(leaves, func(a, b *expr.Node) int { return strings.Compare(string(a.Order), string(b.Order)) })
	type group struct {
		field  int
		factor *expr.Node
	}
	var groups []group
	members := map[group]*operator{}
	isLeaf := map[*expr.Node]bool{}
	for i, partial := range g.Partials(row, leaves) {
		isLeaf[leaves[i]] = true
		if partial.Is(0) {
			continue
		}
		varying, fixed := g.Separate(partial, expr.Field, expr.Input)
		key := group{leaves[i].Index, varying}
		if members[key] == nil {
			groups, members[key] = append(groups, key), &operator{}
		}
		members[key].orders = append(members[key].orders, leaves[i].Order)
		members[key].coefficients = append(members[key].coefficients, fixed)
	}

	terms := g.Rewrite([]*expr.Node{row}, func(n *expr.Node) *expr.Node {
		if isLeaf[n] {
			return g.Const(0)
		}
		return nil
	})
	for _, key := range groups {
		op := members[key]
		size := c.normalize(op)
		terms = append(terms, g.Product(key.factor, size, c.leaf(key.field-c.first, *op)))
	}
	return g.Sum(terms...)
}

// normalize divides op by what its coefficients share and by the largest size among them, and returns that divisor.
func (c *collapser) normalize(op *operator) *expr.Node {
	common, rests := c.g.CommonFactor(op.coefficients)
	largest := 0.0
	for _, rest := range rests {
		factor, varying := expr.Split(rest)
		if size := factor * c.unitOf(varying); math.Abs(size) > math.Abs(largest) {
			largest = size
		}
	}
	for i, rest := range rests {
		factor, rest := expr.Split(rest)
		op.coefficients[i] = c.g.Scale(factor/largest, rest)
	}
	return c.g.Scale(largest, common)
}

func (c *collapser) leaf(output int, op operator) *expr.Node {
	key := op.key()
	if c.indices[key] == 0 {
		c.wanted.operators = append(c.wanted.operators, op)
		c.indices[key] = len(c.wanted.operators)
	}
	u := use{output: output, channel: channel{operator: c.indices[key]}}
	if c.leaves[u] == nil {
		c.leaves[u] = c.placeholder()
		c.wanted.uses = append(c.wanted.uses, use{c.leaves[u], u.output, u.channel})
	}
	return c.leaves[u]
}
