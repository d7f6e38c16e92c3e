package expr

// Tape evaluates formulas one point at a time, for work outside the hot paths.
// It is not safe for concurrent use.
type Tape struct {
	// Variable, unless it is nil, gives the variables of means other values than their typical ones.
	Variable func(*Node) float64

	nodes   []*Node
	args    []int // positions in nodes of each node's arguments, one after another
	roots   []int
	values  []float64
	results []float64
}

// NewTape prepares the roots for evaluation.
func NewTape(roots ...*Node) *Tape {
	t := &Tape{nodes: Sorted(roots, nil), results: make([]float64, len(roots))}
	t.values = make([]float64, len(t.nodes))
	position := make(map[*Node]int, len(t.nodes))
	for i, n := range t.nodes {
		position[n] = i
		for _, a := range n.Args {
			t.args = append(t.args, position[a])
		}
	}
	for _, root := range roots {
		t.roots = append(t.roots, position[root])
	}
	return t
}

// Eval returns the value of each root, given the value of each leaf that is
// not a literal, and of each field at a site. A mean is taken at one typical node. The next call overwrites the result.
func (t *Tape) Eval(leaf func(*Node) float64) []float64 {
	next := 0
	for i, n := range t.nodes {
		var a Args
		for k := range n.Args {
			a[k] = t.values[t.args[next]]
			next++
		}
		switch n.Kind {
		case Const:
			t.values[i] = n.Value
		case Scale:
			t.values[i] = n.Value * a[0]
		case Add:
			t.values[i] = a[0] + a[1]
		case Mul:
			t.values[i] = a[0] * a[1]
		case Div:
			t.values[i] = a[0] / a[1]
		case Call:
			t.values[i] = n.Func.Value(a)
		case Mean, Pin:
			t.values[i] = a[0]
		case Variable:
			if t.values[i] = n.Measure.Typical[n.Index]; t.Variable != nil {
				t.values[i] = t.Variable(n)
			}
		default:
			t.values[i] = leaf(n)
		}
	}
	for i, root := range t.roots {
		t.results[i] = t.values[root]
	}
	return t.results
}

// At is Eval for formulas of the axes and slots alone.
func (t *Tape) At(point, slots []float64) []float64 {
	return t.Eval(func(n *Node) float64 {
		if n.Kind == Slot {
			return slots[n.Index]
		}
		return point[n.Index]
	})
}
