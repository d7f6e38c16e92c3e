package syntax

import "slices"

// Pos is a byte offset into a text, plus the base that Parse was given. Giving
// each text its own base lets one number identify a spot among many texts.
type Pos int

// Error is a mistake at a spot in an expression.
type Error struct {
	Pos           Pos
	Cause, Remedy string
}

func (e *Error) Error() string { return e.Cause }

// Kind tells what a node is.
type Kind uint8

// The kinds of node.
const (
	Number   Kind = iota // Value
	Name                 // Text, which after = or != may be a label in double quotes
	Call                 // Text(Args...)
	Index                // Args[0][Args[1]]
	List                 // [Args...]
	Sum                  // Args[0] + Args[1] + ..., where a subtracted term is under the operator "neg"
	Operator             // Text is one of neg, not, *, /, ^, and, or
	Relation             // Text is one of =, !=, <, <=, >, >=; a chain becomes relations joined by and
)

// Node is a part of an expression.
type Node struct {
	Kind  Kind
	Text  string
	Value float64
	Args  []*Node
	// Start is where Source, the node as typed, begins. Pos is its operator, if it has one, and else Start.
	Start, Pos Pos
	Source     string

	height int
}

// Is reports whether n is the operator or relation.
func (n *Node) Is(operator string) bool {
	return (n.Kind == Operator || n.Kind == Relation) && n.Text == operator
}

// Split returns the operands of a chain of one operator, or else n alone.
func (n *Node) Split(operator string) []*Node {
	if !n.Is(operator) {
		return []*Node{n}
	}
	return append(n.Args[0].Split(operator), n.Args[1].Split(operator)...)
}

// Statements returns the relations that n joins with and, or lists. Taken
// as a vector of tests, [u = 0, v = 0] would say that each of them is false.
func (n *Node) Statements() []*Node {
	isVector := n.Kind == List || n.Kind == Call && n.Text == "vec"
	if !isVector && !n.Is("and") {
		return []*Node{n}
	}
	var statements []*Node
	for _, member := range n.Args {
		statements = append(statements, member.Statements()...)
	}
	if isVector && !slices.ContainsFunc(statements, func(s *Node) bool { return s.Kind == Relation || s.Is("or") || s.Is("not") }) {
		return []*Node{n}
	}
	return statements
}
