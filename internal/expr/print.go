package expr

import (
	"strconv"
	"strings"
)

// How tightly a printed formula holds together, loosest first.
const (
	asRelation = iota
	asSum
	asProduct
	asPower
	asAtom
)

// A shared graph can print to exponentially more than its size.
const longestPrint = 400

type printer struct {
	strings.Builder
	leaf  func(*Node) string
	depth int
	cut   bool
}

// Print returns n as a user would type it, with numbers to six digits, cut
// short with … if it is long. The function leaf names each leaf that is not a literal.
func Print(n *Node, leaf func(*Node) string) string {
	p := &printer{leaf: leaf}
	p.print(n, asRelation)
	if p.cut {
		return p.String() + "…"
	}
	return p.String()
}

func (p *printer) write(text string) {
	p.cut = p.cut || p.Len() > longestPrint
	if !p.cut {
		p.WriteString(text)
	}
}

func tightness(n *Node) int {
	switch {
	case n.Kind == Add || n.Value < 0:
		return asSum
	case n.Kind == Mul && n.Args[0] == n.Args[1] || n.Func == pow:
		return asPower
	case n.Kind == Scale || n.Kind == Mul || n.Kind == Div:
		return asProduct
	case n.Func == less || n.Func == lessEqual || n.Func == equal:
		return asRelation
	}
	return asAtom
}

// print writes n, in parentheses if it holds together less tightly than needed.
func (p *printer) print(n *Node, needed int) {
	p.depth++
	defer func() { p.depth-- }()
	p.cut = p.cut || p.depth > longestPrint
	if p.cut {
		return
	}
	if tightness(n) < needed {
		p.write("(")
		defer p.write(")")
	}
	switch {
	case n.Kind == Const || n.Kind == Scale:
		p.scaled(Split(n))
	case n.Kind == Variable:
		p.write("s")
	case n.Kind == Mean:
		p.write("average(")
		p.print(n.Args[0], asRelation)
		p.write(")")
	case n.Kind == Moved:
		p.moved(n)
	case n.IsLeaf():
		p.write(p.leaf(n))
	case n.Kind == Add:
		p.print(n.Args[0], asSum)
		p.addend(n.Args[1])
	case n.Kind == Mul && n.Args[0] == n.Args[1]:
		p.print(n.Args[0], asAtom)
		p.write("^2")
	case n.Kind == Mul:
		p.infix(n, asProduct, "*", asProduct)
	case n.Kind == Div:
		p.infix(n, asProduct, "/", asPower)
	case n.Func == pow:
		p.infix(n, asAtom, "^", asAtom)
	case tightness(n) == asRelation:
		p.infix(n, asSum, " "+n.Func.Name+" ", asSum)
	default:
		p.call(n)
	}
}

// moved writes a field at a site, as in u(x=0).
func (p *printer) moved(n *Node) {
	separator := p.leaf(n.Args[0]) + "("
	for pin := n.Args[1]; pin.Kind == Pin; pin = pin.Args[1] {
		p.write(separator + p.leaf(&Node{Kind: Axis, Index: pin.Index}) + "=")
		p.print(pin.Args[0], asSum)
		separator = ", "
	}
	p.write(")")
}

func (p *printer) call(n *Node) {
	separator := n.Func.Name + "("
	if t := n.Func.Table; t != nil {
		separator = t.Name + strings.Repeat("'", n.Func.By.Len()) + "("
	}
	for _, a := range n.Args {
		p.write(separator)
		p.print(a, asRelation)
		separator = ", "
	}
	p.write(")")
}

func (p *printer) infix(n *Node, left int, operator string, right int) {
	p.print(n.Args[0], left)
	p.write(operator)
	p.print(n.Args[1], right)
}

// addend writes the later terms of a sum, each after its sign.
func (p *printer) addend(n *Node) {
	switch factor, rest := Split(n); {
	case p.cut:
	case n.Kind == Add:
		p.addend(n.Args[0])
		p.addend(n.Args[1])
	case factor < 0:
		p.write(" - ")
		p.scaled(-factor, rest)
	default:
		p.write(" + ")
		p.print(n, asSum)
	}
}

func (p *printer) scaled(factor float64, rest *Node) {
	number := strconv.FormatFloat(factor, 'g', 6, 64)
	switch {
	case rest == nil:
		p.write(number)
	case rest.Kind == Div && rest.Args[0].Is(1):
		p.write(number + "/")
		p.print(rest.Args[1], asPower)
	case factor == 1 || factor == -1:
		p.write(strings.TrimSuffix(number, "1"))
		p.print(rest, asProduct)
	default:
		p.write(number + "*")
		p.print(rest, asProduct)
	}
}
