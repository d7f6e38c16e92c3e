package compile

import "github.com/gridless-pde/gridless/internal/expr"

// Program computes rows of numbers, one row for each formula and point, and
// pulls seeds on those rows back to the weights.
//
// It runs on one tile of points at a time: Draw, whenever the points or slots
// have changed; then Forward; then Reverse, once for each set of seeds.
type Program struct {
	Tensors []Shape
	// Coordinates and Slots are the inputs of Draw.
	Coordinates, Slots []Feed
	// Draw computes all that does not depend on the weights.
	Draw    Formula
	Forward []Step
	// Rows are the results of Forward, and Seeds the inputs of Reverse, one for each formula.
	Rows, Seeds []Tensor
	Reverse     []Step
	// Work counts the multiplications by weights that Forward does for one point.
	Work int
}

// Tensor names an array with some rows, each holding a number for every point of the tile.
type Tensor int

// Shape describes a tensor.
type Shape struct {
	Rows int
	// Wide tensors have one row and are float64 in every precision. They hold all
	// that is outside the networks, where a user's units can exceed float32.
	Wide bool
}

// Feed fills a tensor from the axis or slot Index.
type Feed struct {
	Index  int
	Tensor Tensor
}

// Step is a *Formula, *Product, *Gather, *Sum, *Integral, *Spread or *Recall.
type Step interface{ step() }

// Formula computes tensors element by element. An input of one row serves all rows.
type Formula struct {
	Inputs, Outputs []Binding
}

// Binding says that a tensor holds the value of a node.
type Binding struct {
	Node   *expr.Node
	Tensor Tensor
}

// Matrix is a view of the weight vector.
type Matrix struct {
	Offset, Rows, Columns   int
	RowStride, ColumnStride int
}

func (m Matrix) transposed() Matrix {
	return Matrix{m.Offset, m.Columns, m.Rows, m.ColumnStride, m.RowStride}
}

// Product sets To to Weights times From, plus the bias, or adds that product to it.
type Product struct {
	To, From Tensor
	Weights  Matrix
	// Bias is an offset in the weight vector, or NoBias.
	Bias       int
	Accumulate bool
}

// NoBias marks a Product without one.
const NoBias = -1

// Gather copies a row between a wide tensor and a network's.
type Gather struct {
	To, From       Tensor
	ToRow, FromRow int
}

// Sum adds Left[c][i] * Right[c][j], over all c, to the derivative by weight
// (i, j). A gradient also sums over the points; a Jacobian keeps them apart.
type Sum struct {
	Weights     Matrix
	Left, Right []Tensor
}

func (*Formula) step() {}
func (*Product) step() {}
func (*Gather) step()  {}
func (*Sum) step()     {}

func nodesOf(bindings []Binding) []*expr.Node {
	nodes := make([]*expr.Node, len(bindings))
	for i, b := range bindings {
		nodes[i] = b.Node
	}
	return nodes
}

// Roots returns the nodes of the outputs.
func (f *Formula) Roots() []*expr.Node { return nodesOf(f.Outputs) }

// Known maps the formula's inputs to their tensors.
func (f *Formula) Known() map[*expr.Node]Tensor {
	known := make(map[*expr.Node]Tensor, len(f.Inputs))
	for _, in := range f.Inputs {
		known[in.Node] = in.Tensor
	}
	return known
}

// Nodes returns what the formula reads and computes, each after its arguments.
func (f *Formula) Nodes() []*expr.Node {
	known := f.Known()
	return expr.Sorted(f.Roots(), func(n *expr.Node) bool { _, ok := known[n]; return ok })
}

// dropUnusedInputs keeps the inputs that the outputs need.
func (f *Formula) dropUnusedInputs() {
	known, nodes := f.Known(), f.Nodes()
	f.Inputs = nil
	for _, n := range nodes {
		if tensor, ok := known[n]; ok {
			f.Inputs = append(f.Inputs, Binding{n, tensor})
		}
	}
}
