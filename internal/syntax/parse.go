package syntax

import (
	"fmt"
	"strconv"
)

// MaxNesting is how deep an expression may go. A sum of any length is one level.
const MaxNesting = 200

// How tightly operators bind, loosest first.
const (
	bindsOr = iota + 1
	bindsAnd
	bindsNot
	bindsRelation
	bindsSum
	bindsProduct
	bindsSign
	bindsPower
)

var binding = map[string]int{
	"or": bindsOr, "and": bindsAnd,
	"=": bindsRelation, "!=": bindsRelation, "<": bindsRelation, "<=": bindsRelation, ">": bindsRelation, ">=": bindsRelation,
	"+": bindsSum, "-": bindsSum, "*": bindsProduct, "/": bindsProduct, "^": bindsPower,
}

// parser is a Pratt parser. It gives up at the first mistake, by a panic that Parse recovers.
type parser struct {
	text       string
	base       Pos
	last, next token
	depth      int
	// quoting is set among the arguments of file, where a name may be any text in quotes.
	quoting bool
}

// Parse reads one expression. Positions are offsets into text, plus base.
func Parse(text string, base Pos) (tree *Node, err *Error) {
	defer func() {
		if caught := recover(); caught != nil {
			var ours bool
			err, ours = caught.(*Error)
			if !ours {
				panic(caught)
			}
			tree = nil
		}
	}()
	p := &parser{text: text, base: base}
	p.advance()
	tree = p.expression(0)
	if p.next.kind != endToken {
		panic(p.unexpected())
	}
	return tree, nil
}

func (p *parser) mistake(offset int, cause, remedy string) *Error {
	return &Error{p.base + Pos(offset), cause, remedy}
}

func (p *parser) advance() token {
	p.last, p.next = p.next, p.scan(p.next.end)
	return p.last
}

func (p *parser) sees(symbol string) bool { return p.next.kind == symbolToken && p.next.text == symbol }

func (p *parser) tooDeep(offset int) *Error {
	return p.mistake(offset, fmt.Sprintf("the expression is nested more than %d deep", MaxNesting), "name its parts under define")
}

// node makes a node that runs from start to the last token read.
func (p *parser) node(kind Kind, at token, start int, args ...*Node) *Node {
	n := &Node{Kind: kind, Text: at.text, Args: args, Start: p.base + Pos(start), Pos: p.base + Pos(at.start), Source: p.text[start:p.last.end]}
	for _, a := range args {
		n.height = max(n.height, a.height+1)
	}
	if n.height > MaxNesting {
		panic(p.tooDeep(at.start))
	}
	return n
}

func renamed(t token, text string) token {
	t.text = text
	return t
}

// expression reads operators that bind more tightly than floor.
func (p *parser) expression(floor int) *Node {
	p.depth++
	if p.depth > MaxNesting {
		panic(p.tooDeep(p.next.start))
	}
	start := p.next.start
	left := p.operand()
	for p.next.kind == symbolToken && binding[p.next.text] > floor {
		switch binds := binding[p.next.text]; binds {
		case bindsSum:
			left = p.sum(left, start)
		case bindsRelation:
			left = p.relations(left, start)
		case bindsPower:
			operator := p.advance()
			left = p.node(Operator, operator, start, left, p.expression(bindsSign))
		default:
			operator := p.advance()
			left = p.node(Operator, operator, start, left, p.expression(binds))
		}
	}
	p.depth--
	return left
}

func (p *parser) sum(first *Node, start int) *Node {
	terms, at := []*Node{first}, p.next
	for p.sees("+") || p.sees("-") {
		sign := p.advance()
		term := p.expression(bindsSum)
		if sign.text == "-" {
			term = p.node(Operator, renamed(sign, "neg"), sign.start, term)
		}
		terms = append(terms, term)
	}
	return p.node(Sum, at, start, terms...)
}

func (p *parser) relations(left *Node, start int) *Node {
	var chain *Node
	previous, leftStart := "", start
	for p.next.kind == symbolToken && binding[p.next.text] == bindsRelation {
		operator := p.advance()
		switch {
		case previous == "=" && operator.text == "=":
			panic(p.mistake(operator.start, "an equation has one =, and this is a second", "write two equations"))
		case previous == "=" || previous != "" && operator.text == "=":
			panic(p.mistake(operator.start, "= cannot be chained with a comparison", "put the comparison in parentheses, or join the two with `and`"))
		}
		rightStart := p.next.start
		right := p.expression(bindsRelation)
		link := p.node(Relation, operator, leftStart, left, right)
		if chain != nil {
			link = p.node(Operator, renamed(operator, "and"), start, chain, link)
		}
		chain, left, leftStart, previous = link, right, rightStart, operator.text
	}
	return chain
}

func (p *parser) operand() *Node {
	first := p.next
	switch {
	case p.sees("+"):
		p.advance()
		return p.expression(bindsSign)
	case p.sees("-"):
		p.advance()
		return p.node(Operator, renamed(first, "neg"), first.start, p.expression(bindsSign))
	case p.sees("not"):
		p.advance()
		return p.node(Operator, first, first.start, p.expression(bindsNot))
	}
	beforeFirst := p.last
	n := p.primary()
	for {
		switch at := p.next; {
		case p.sees("["):
			for _, index := range p.list("]") {
				n = p.node(Index, at, first.start, n, index)
			}
		case at.kind == superscriptToken:
			p.advance()
			if n.Kind == Name && p.sees("(") {
				panic(p.mistake(at.start, "a power cannot stand between a name and (", "write sin(x)^2 for a function, or x^2*(...) for a product"))
			}
			n = p.node(Operator, renamed(at, "^"), first.start, n, p.number(at))
		case at.kind == numberToken || at.kind == nameToken || p.sees("("):
			panic(p.juxtaposed(beforeFirst, first))
		default:
			return n
		}
	}
}

func (p *parser) primary() *Node {
	first := p.next
	switch {
	case first.kind == numberToken:
		return p.number(p.advance())
	case first.kind == nameToken:
		p.advance()
		if p.sees("(") {
			p.quoting = first.text == "file"
			args := p.list(")")
			p.quoting = false
			return p.node(Call, first, first.start, args...)
		}
		return p.node(Name, first, first.start)
	case p.sees("["):
		return p.node(List, first, first.start, p.list("]")...)
	case p.sees("("):
		p.advance()
		inner := p.expression(0)
		p.close(first, ")")
		return inner
	case first.kind == endToken && p.last.kind == endToken:
		panic(p.mistake(0, "the expression is empty", "write a number or a formula"))
	case first.kind == endToken:
		panic(p.mistake(p.last.start, "the expression ends after "+p.typed(p.last), "finish it, or remove the "+p.typed(p.last)))
	}
	panic(p.mistake(first.start, "a number, a name or ( should come before "+p.typed(first), "add what is missing, or remove the "+p.typed(first)))
}

func (p *parser) number(t token) *Node {
	n := p.node(Number, t, t.start)
	var err error
	if n.Value, err = strconv.ParseFloat(t.text, 64); err != nil {
		panic(p.mistake(t.start, Brief(p.typed(t))+" is not a number that can be stored", "use a number below 1e308"))
	}
	return n
}

// list reads an opening bracket, one or more expressions, and the closing bracket.
func (p *parser) list(closing string) []*Node {
	opening := p.advance()
	items := []*Node{p.item()}
	for p.sees(",") {
		p.advance()
		items = append(items, p.item())
	}
	p.close(opening, closing)
	return items
}

// item reads one of a list. What follows the keyword on is a place, which may have = and `or` of its own.
func (p *parser) item() *Node {
	name := p.next
	if name.kind != nameToken || name.text != "on" || p.scan(name.end).text != "=" {
		return p.expression(0)
	}
	keyword := p.primary()
	equals := p.advance()
	return p.node(Relation, equals, name.start, keyword, p.expression(0))
}

func (p *parser) close(opening token, closing string) {
	switch {
	case p.sees(closing):
		p.advance()
	case p.next.kind == endToken || p.sees(")") || p.sees("]"):
		panic(p.mistake(opening.start, "this "+opening.text+" is never closed", "add the "+closing))
	default:
		panic(p.unexpected())
	}
}

func (p *parser) typed(t token) string { return p.text[t.start:t.end] }

func (p *parser) unexpected() *Error {
	switch {
	case p.sees(","):
		return p.mistake(p.next.start, "a comma cannot stand here", "write decimals with a point, a vector as vec(a, b), and several items as a list")
	case p.sees(")") || p.sees("]"):
		return p.mistake(p.next.start, "this "+p.next.text+" closes nothing", "remove it, or add the bracket that opens it")
	}
	return p.mistake(p.next.start, p.typed(p.next)+" cannot stand here", "put an operator before it")
}

// juxtaposed explains two operands with no operator between them, of which the left starts at first.
func (p *parser) juxtaposed(beforeFirst, first token) *Error {
	left, right := Brief(p.text[first.start:p.last.end]), Brief(p.typed(p.next))
	cause := fmt.Sprintf("an operator is missing between %s and %s", left, right)
	if p.sees("(") {
		right = "(...)"
		if axis := p.scan(p.next.end); axis.kind == nameToken && p.scan(axis.end).text == "=" {
			return p.mistake(p.next.start, "only a name can be taken at another place, and "+left+" is none",
				fmt.Sprintf("name it under define, as f: %s, and write f(%s=...)", left, axis.text))
		}
	}
	remedy := fmt.Sprintf("write %s*%s", left, right)
	if beforeFirst.text == "/" {
		remedy = fmt.Sprintf("write /(%s*%s) to divide by both, or /%[1]s*%[2]s to divide by %[1]s alone", left, right)
	}
	return p.mistake(p.next.start, cause, remedy)
}

// Brief shortens text that is too long to quote in a message.
func Brief(text string) string {
	const longest = 60
	count := 0
	for offset := range text {
		count++
		if count > longest {
			return text[:offset] + "…"
		}
	}
	return text
}
