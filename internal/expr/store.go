package expr

import (
	"fmt"
	"slices"
	"strconv"
)

// Stored is a list of formulas in the form that a model file keeps.
type Stored struct {
	Nodes []StoredNode `json:"nodes"`
	Roots []int        `json:"roots"`
}

// StoredNode is an operation on earlier nodes, or a leaf.
type StoredNode struct {
	Op    string `json:"op"`
	Args  []int  `json:"args,omitempty"`
	Value string `json:"value,omitempty"` // text, because JSON has no infinity
	Index int    `json:"index,omitempty"`
	Along []int  `json:"along,omitempty"`
	// Table names the interpolant that the operation "table" calls, and By lists the arguments that it is differentiated by.
	Table string `json:"table,omitempty"`
	By    []int  `json:"by,omitempty"`
}

const tableOp = "table"

var kindNames = []string{
	Const: "const", Axis: "axis", Slot: "slot", Field: "field", Input: "input",
	Scale: "scale", Add: "add", Mul: "mul", Div: "div",
}

// Store lists the roots and all that they are made of.
func Store(roots ...*Node) Stored {
	var s Stored
	position := map[*Node]int{}
	for i, n := range Sorted(roots, nil) {
		position[n] = i
		stored := StoredNode{Index: n.Index, Along: n.Order.Axes()}
		if n.Kind == Call && n.Func.Table != nil {
			stored.Op, stored.Table, stored.By = tableOp, n.Func.Table.Name, n.Func.By.Axes()
		} else if n.Kind == Call {
			stored.Op = n.Func.Name
		} else {
			stored.Op = kindNames[n.Kind]
		}
		if n.Kind == Const || n.Kind == Scale {
			stored.Value = strconv.FormatFloat(n.Value, 'g', -1, 64)
		}
		for _, a := range n.Args {
			stored.Args = append(stored.Args, position[a])
		}
		s.Nodes = append(s.Nodes, stored)
	}
	for _, root := range roots {
		s.Roots = append(s.Roots, position[root])
	}
	return s
}

// Load rebuilds stored formulas in g, with the tables that they call. The indices of leaves are the caller's to check.
func (g *Graph) Load(s Stored, tables ...*Interpolant) ([]*Node, error) {
	var nodes []*Node
	find := func(positions []int) ([]*Node, error) {
		found := make([]*Node, len(positions))
		for i, p := range positions {
			if p < 0 || p >= len(nodes) {
				return nil, fmt.Errorf("a formula refers to its part %d, which is missing", p)
			}
			found[i] = nodes[p]
		}
		return found, nil
	}
	for _, stored := range s.Nodes {
		args, err := find(stored.Args)
		if err != nil {
			return nil, err
		}
		n, err := stored.operation(tables)
		if err != nil {
			return nil, err
		}
		if n.Kind == Add || n.Kind == Mul {
			n = g.intern(*n, args...) // in the stored order, so that storing it again gives the same text
		} else {
			n = g.Like(n, args...)
		}
		nodes = append(nodes, n)
	}
	return find(s.Roots)
}

func (s StoredNode) operation(tables []*Interpolant) (*Node, error) {
	n, arity := &Node{Index: s.Index, Order: OrderOf(s.Along...)}, 0
	if kind := slices.Index(kindNames, s.Op); kind >= 0 && s.Op != "" { // kinds that are not stored have no name
		n.Kind = Kind(kind)
		arity = map[Kind]int{Scale: 1, Add: 2, Mul: 2, Div: 2}[n.Kind]
	} else if n.Func = s.function(tables); n.Func != nil {
		n.Kind, arity = Call, n.Func.Arity
	} else {
		return nil, fmt.Errorf("a formula uses the unknown operation %q", s.Op)
	}
	if len(s.Args) != arity {
		return nil, fmt.Errorf("a formula gives %q %d arguments, not %d", s.Op, len(s.Args), arity)
	}
	var err error
	if n.Kind == Const || n.Kind == Scale {
		n.Value, err = strconv.ParseFloat(s.Value, 64)
	}
	return n, err
}

// function returns the one that the node calls, or nil.
func (s StoredNode) function(tables []*Interpolant) *Function {
	for _, t := range tables {
		if s.Op == tableOp && t.Name == s.Table && len(s.By) <= 3*MaxTableArgs &&
			!slices.ContainsFunc(s.By, func(i int) bool { return i < 0 || i >= len(t.Knots) }) {
			return t.Function(OrderOf(s.By...))
		}
	}
	return Lookup(s.Op)
}
