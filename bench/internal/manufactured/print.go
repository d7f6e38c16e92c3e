package manufactured

import (
	"fmt"
	"strconv"
	"strings"
)

// longestInline is the length from which a part of a formula gets a line of its own under define.
const longestInline = 150

// printer writes formulas as a problem file does. The zero value defines nothing.
type printer struct {
	names       map[string]string
	definitions []string
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'g', -1, 64) }

func numberText(z complex128) string {
	switch {
	case imag(z) == 0:
		return decimal(real(z))
	case real(z) == 0:
		return decimal(imag(z)) + "*i"
	}
	return joinTerms("("+decimal(real(z)), decimal(imag(z))+"*i)")
}

func joinTerms(terms ...string) string {
	return strings.ReplaceAll(strings.Join(terms, " + "), "+ -", "- ")
}

func (f *formula) String() string { return new(printer).text(f) }

func (p *printer) text(f *formula) string {
	var parts []string
	switch f.op {
	case opNumber:
		return numberText(f.number)
	case opSum:
		for _, term := range f.args {
			parts = append(parts, p.text(term))
		}
		if f.number != 0 {
			parts = append(parts, numberText(f.number))
		}
		return joinTerms(parts...)
	case opProduct:
		for _, factor := range f.args {
			parts = append(parts, p.enclosed(factor, factor.op == opSum))
		}
		switch product := strings.Join(parts, "*"); f.number {
		case 1:
			return product
		case -1:
			return "-" + product
		default:
			return numberText(f.number) + "*" + product
		}
	case opPower:
		base := f.args[0]
		return fmt.Sprintf("%s^%s", p.enclosed(base, base.op == opSum || base.op == opProduct || base.op == opPower), p.enclosed(literal(f.number), real(f.number) < 0))
	case opCall:
		return f.name + "(" + p.enclosed(f.args[0], false) + ")"
	}
	return f.name
}

func (p *printer) enclosed(f *formula, needsBrackets bool) string {
	text := p.text(f)
	switch {
	case p.names != nil && len(text) >= longestInline:
		if p.names[text] == "" {
			p.names[text] = fmt.Sprint("s", len(p.names)+1)
			p.definitions = append(p.definitions, p.names[text]+": "+text)
		}
		return p.names[text]
	case needsBrackets:
		return "(" + text + ")"
	}
	return text
}
