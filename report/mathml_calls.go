package report

import (
	"strings"

	"github.com/gridless-pde/gridless/internal/syntax"
)

// operatorPrefixes are the functions of one argument that are written as a symbol before it.
var operatorPrefixes = map[string]string{
	"grad": upright("∇"),
	"lap":  upright("Δ"),
	"div":  upright("∇") + operator("⋅"),
	"curl": upright("∇") + operator("×"),
	"dn":   element("msub", upright("∂"), token("mi", "n")),
}

// axisOfDerivative returns the x of a call dx(f), or else nothing.
func (t typesetter) axisOfDerivative(n *syntax.Node) string {
	if axis, found := strings.CutPrefix(n.Text, "d"); found && len(n.Args) == 1 && t.axes[axis] {
		return axis
	}
	return ""
}

func (t typesetter) call(n *syntax.Node) string {
	args, first := n.Args, n.Args[0]
	switch axis := t.axisOfDerivative(n); {
	case axis != "":
		return row(element("msub", upright("∂"), name(axis)), t.operand(first, atom))
	case len(args) == 1 && operatorPrefixes[n.Text] != "":
		return row(operatorPrefixes[n.Text], t.operand(first, power))
	case len(args) == 1 && n.Text == "sqrt":
		return element("msqrt", t.node(first))
	case len(args) == 1 && n.Text == "abs":
		return fenced("|", t.node(first), "|")
	case len(args) == 1 && n.Text == "norm":
		return fenced("‖", t.node(first), "‖")
	case len(args) == 2 && n.Text == "diff":
		return row(element("msub", upright("∂"), t.node(args[1])), t.operand(first, atom))
	case len(args) == 3 && n.Text == "diff":
		return row(element("msubsup", upright("∂"), t.node(args[1]), t.node(args[2])), t.operand(first, atom))
	case len(args) == 2 && n.Text == "dot":
		return fenced("(", row(t.operand(first, power), operator("⋅"), t.operand(args[1], power)), ")")
	case len(args) == 3 && n.Text == "if":
		return t.cases(n)
	case len(args) == 4 && n.Text == "integral":
		limits := element("msubsup", operator("∫"), t.node(args[2]), t.node(args[3]))
		return row(limits, t.operand(first, product), thinSpace, upright("d"), t.node(args[1]))
	case n.Text == "vec":
		return fenced("[", t.list(args), "]")
	}
	return row(name(n.Text), fenced("(", t.list(args), ")"))
}

// cases writes nested choices as one list.
func (t typesetter) cases(n *syntax.Node) string {
	var rows []string
	for ; n.Kind == syntax.Call && n.Text == "if" && len(n.Args) == 3; n = n.Args[2] {
		rows = append(rows, element("mtr", element("mtd", t.node(n.Args[1])), element("mtd", token("mtext", "if\u00a0"), t.node(n.Args[0]))))
	}
	rows = append(rows, element("mtr", element("mtd", t.node(n)), element("mtd", token("mtext", "otherwise"))))
	return row(operator("{"), element("mtable", rows...))
}
