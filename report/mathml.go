package report

import (
	"html"
	"html/template"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gridless-pde/gridless/internal/syntax"
)

// typesetter turns formulas into MathML. All that comes from the user passes through token, which escapes it.
type typesetter struct {
	// axes holds their names, which tell a derivative such as dx(f) from another call.
	axes map[string]bool
}

// formula typesets an expression or an equation. What is neither, or is very long, stays text.
func (t typesetter) formula(text string) template.HTML {
	const longest = 2000
	tree, mistake := syntax.Parse(text, 0)
	if mistake != nil || len(text) > longest {
		return template.HTML(html.EscapeString(syntax.Brief(text)))
	}
	return template.HTML(`<math displaystyle="true">` + t.node(tree) + "</math>")
}

func token(tag, text string) string { return element(tag, html.EscapeString(text)) }

func element(tag string, children ...string) string {
	return "<" + tag + ">" + strings.Join(children, "") + "</" + tag + ">"
}

func row(children ...string) string { return element("mrow", children...) }
func operator(symbol string) string { return token("mo", symbol) }

// upright keeps a single letter, such as ∂, from slanting.
func upright(symbol string) string { return `<mi mathvariant="normal">` + symbol + "</mi>" }

// fenced stretches its brackets only around what is taller than a line.
func fenced(left, content, right string) string {
	open := `<mo stretchy="false">`
	if strings.Contains(content, "<mfrac>") || strings.Contains(content, "<mtable") {
		open = "<mo>"
	}
	return row(open+left+"</mo>", content, open+right+"</mo>")
}

const thinSpace = `<mspace width="0.15em"></mspace>`

var operatorSymbols = map[string]string{"<=": "≤", ">=": "≥", "!=": "≠"}

// How tightly a node holds together.
const (
	logical = iota
	relational
	sum
	product
	power
	atom
)

func (t typesetter) tightness(n *syntax.Node) int {
	switch {
	case n.Is("and") || n.Is("or") || n.Is("not"):
		return logical
	case n.Kind == syntax.Relation:
		return relational
	case n.Kind == syntax.Sum || n.Is("neg"):
		return sum
	case n.Is("*") || n.Is("/") || n.Kind == syntax.Number && strings.ContainsAny(n.Text, "eE"):
		return product
	case n.Is("^") || n.Kind == syntax.Call && (operatorPrefixes[n.Text] != "" || n.Text == "diff" || t.axisOfDerivative(n) != ""):
		return power
	}
	return atom
}

// operand brackets a node that holds together less tightly than asked.
func (t typesetter) operand(n *syntax.Node, least int) string {
	if t.tightness(n) < least {
		return fenced("(", t.node(n), ")")
	}
	return t.node(n)
}

// node returns one element.
func (t typesetter) node(n *syntax.Node) string {
	switch {
	case n.Kind == syntax.Number:
		return number(n.Text)
	case n.Kind == syntax.Name:
		return name(n.Text)
	case n.Kind == syntax.Call:
		return t.call(n)
	case n.Kind == syntax.Index:
		return element("msub", t.operand(n.Args[0], atom), t.node(n.Args[1]))
	case n.Kind == syntax.List:
		return fenced("[", t.list(n.Args), "]")
	case n.Kind == syntax.Sum:
		return t.sum(n.Args)
	case n.Is("neg"):
		return row(operator("−"), t.operand(n.Args[0], product))
	case n.Is("not"):
		return row(token("mtext", "not\u00a0"), t.operand(n.Args[0], relational))
	case n.Is("/"):
		return element("mfrac", t.node(n.Args[0]), t.node(n.Args[1]))
	case n.Is("^"):
		return element("msup", t.operand(n.Args[0], atom), t.node(n.Args[1]))
	case n.Is("*"):
		return t.product(n.Args[0], n.Args[1])
	case n.Is("and") && n.Args[0].Kind == syntax.Relation && n.Args[1].Kind == syntax.Relation && n.Args[0].Args[1] == n.Args[1].Args[0]:
		return row(t.node(n.Args[0]), relation(n.Args[1].Text), t.operand(n.Args[1].Args[1], sum)) // a chain, such as 0 < x < 1
	case n.Kind == syntax.Relation:
		return row(t.operand(n.Args[0], sum), relation(n.Text), t.operand(n.Args[1], sum))
	}
	side := func(arg *syntax.Node) string {
		if arg.Is("or") && n.Is("and") {
			return t.operand(arg, relational)
		}
		return t.node(arg)
	}
	return row(side(n.Args[0]), token("mtext", "\u00a0"+n.Text+"\u00a0"), side(n.Args[1]))
}

func relation(text string) string {
	if symbol, ok := operatorSymbols[text]; ok {
		return operator(symbol)
	}
	return operator(text)
}

func (t typesetter) list(nodes []*syntax.Node) string {
	var items []string
	for _, n := range nodes {
		items = append(items, t.node(n))
	}
	return row(strings.Join(items, operator(",")))
}

func (t typesetter) sum(terms []*syntax.Node) string {
	parts := []string{t.operand(terms[0], sum)}
	for _, term := range terms[1:] {
		sign := "+"
		if term.Is("neg") {
			sign, term = "−", term.Args[0]
		}
		if term.Is("*") && term.Split("*")[0].Is("neg") {
			parts = append(parts, operator(sign), t.operand(term, atom))
		} else {
			parts = append(parts, operator(sign), t.operand(term, product))
		}
	}
	return row(parts...)
}

// product writes factors side by side, with a dot where a number would run into what precedes it.
func (t typesetter) product(left, right *syntax.Node) string {
	first, between := t.operand(left, product), thinSpace
	if left.Is("neg") {
		first = t.node(left)
	}
	if start, _ := utf8.DecodeRuneInString(right.Source); t.tightness(right) >= product && (unicode.IsDigit(start) || start == '.') {
		between = operator("⋅")
	}
	return row(first, between, t.operand(right, product))
}

func number(text string) string {
	mantissa, exponent, scaled := strings.Cut(strings.ToLower(text), "e")
	if !scaled {
		return token("mn", text)
	}
	digits := strings.TrimLeft(exponent, "+-0")
	if digits == "" {
		return token("mn", mantissa)
	} else if exponent[0] == '-' {
		digits = "−" + digits
	}
	scale := element("msup", token("mn", "10"), token("mn", digits))
	if mantissa == "1" {
		return scale
	}
	return row(token("mn", mantissa), operator("×"), scale)
}

var symbols = func() map[string]string {
	const names = "alpha beta gamma delta epsilon eps zeta eta theta kappa lambda lam mu nu xi pi rho sigma tau phi chi psi omega " +
		"Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega inf"
	letters, symbols := []rune("αβγδεεζηθκλλμνξπρστφχψωΓΔΘΛΠΣΦΨΩ∞"), map[string]string{}
	for i, name := range strings.Fields(names) {
		symbols[name] = string(letters[i])
	}
	return symbols
}()

// name writes Greek names as letters, and lowers final digits and what follows an underscore.
func name(text string) string {
	if at := strings.LastIndex(text, "_"); at > 0 && at < len(text)-1 {
		base, lowered := text[:at], text[at+1:]
		if symbols[lowered] == "" && strings.Trim(lowered, "xyzt") == "" {
			return element("msub", name(base), row("<mi>"+strings.Join(strings.Split(lowered, ""), "</mi><mi>")+"</mi>")) // which slant one by one
		}
		return element("msub", name(base), name(lowered))
	}
	if stem := strings.TrimRightFunc(text, unicode.IsDigit); stem == "" {
		return token("mn", text)
	} else if stem != text {
		return element("msub", name(stem), token("mn", text[len(stem):]))
	}
	if symbol, ok := symbols[text]; ok {
		return token("mi", symbol)
	}
	return token("mi", text)
}
