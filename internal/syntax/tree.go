package syntax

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
