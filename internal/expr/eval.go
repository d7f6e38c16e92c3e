package expr

// Tape evaluates formulas one point at a time, for work outside the hot paths.
// It is not safe for concurrent use.
type Tape struct {
	// Variable, unless it is nil, gives the variables of means other values than their typical ones.
	Variable func(*Node) float64

	steps []step
	args  []int32 // positions in values of each step's arguments, one after another
	roots []int32
	// values has one for each node. Those of literals are set once.
	values  []float64
	results []float64
}

// step repeats what arithmetic needs of a node, so that a tape is read in order and the graph is not.
type step struct {
	kind   Kind
	to     int32
	first  int32 // in args
	factor float64
	node   *Node
}

// NewTape prepares the roots for evaluation.
func NewTape(roots ...*Node) *Tape {
	nodes := Sorted(roots, nil)
	t := &Tape{steps: make([]step, 0, len(nodes)), values: make([]float64, len(nodes)), results: make([]float64, len(roots))}
	position := make(map[*Node]int32, len(nodes))
	for i, n := range nodes {
		position[n] = int32(i)
		if n.Kind == Const {
			t.values[i] = n.Value
			continue
		}
		t.steps = append(t.steps, step{n.Kind, int32(i), int32(len(t.args)), n.Value, n})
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
	values, args := t.values, t.args
	for i := range t.steps {
		switch s := &t.steps[i]; s.kind {
		case Scale:
			values[s.to] = s.factor * values[args[s.first]]
		case Add:
			values[s.to] = values[args[s.first]] + values[args[s.first+1]]
		case Mul:
			values[s.to] = values[args[s.first]] * values[args[s.first+1]]
		case Div:
			values[s.to] = values[args[s.first]] / values[args[s.first+1]]
		case Call:
			var a Args
			for k, arg := range args[s.first:][:len(s.node.Args)] {
				a[k] = values[arg]
			}
			values[s.to] = s.node.Func.Value(a)
		case Mean, Pin:
			values[s.to] = values[args[s.first]]
		case Variable:
			values[s.to] = s.node.Measure.Typical[s.node.Index]
			if t.Variable != nil {
				values[s.to] = t.Variable(s.node)
			}
		default:
			values[s.to] = leaf(s.node)
		}
	}
	for i, root := range t.roots {
		t.results[i] = values[root]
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
