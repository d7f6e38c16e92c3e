package syntax

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	numberToken
	nameToken
	symbolToken
	superscriptToken
)

// token is a word of the text. Its text is the plain spelling of what lies between start and end.
type token struct {
	kind       tokenKind
	text       string
	start, end int
}

// spellings maps each way to type or paste a symbol to its plain form.
var spellings = map[string]string{
	"+": "+", "＋": "+", "-": "-", "−": "-", "–": "-", "‐": "-", "‑": "-", "－": "-",
	"*": "*", "×": "*", "·": "*", "⋅": "*", "∙": "*", "∗": "*", "/": "/", "÷": "/", "∕": "/", "⁄": "/",
	"^": "^", "**": "^", "(": "(", "（": "(", ")": ")", "）": ")", "[": "[", "]": "]", ",": ",", "，": ",",
	"=": "=", "==": "=", "＝": "=", "!=": "!=", "≠": "!=",
	"<": "<", "<=": "<=", "≤": "<=", "⩽": "<=", ">": ">", ">=": ">=", "≥": ">=", "⩾": ">=",
}

// primeMarks may end a name, as in u″. The name's text then has a plain one for each derivative.
const primeMarks = "'′’″‴"

// foreign gives the remedy for characters that mean something in other notations.
var foreign = []struct{ characters, remedy string }{
	{primeMarks, "a prime follows a name directly, as in u'; write dx(...) for the derivative of a formula"},
	{"∂", "write a derivative as u_x or dx(...)"},
	{"∇∆", "write grad(u), div(v), curl(v) or lap(u)"},
	{"|", "write abs(x) for an absolute value, and `or` between tests"},
	{"&", "write `and` between tests"},
	{"!", "write `not` before a test, or gamma(n + 1) for a factorial"},
	{"√", "write sqrt(...)"},
	{"{}", "group with ( and ), and write u_{xx} as u_xx"},
	{"—", "write - for a minus sign"},
	{"•", "start an item of a list with - and a space, and write * for a product"},
	{".", "write * / ^ with no point before them, and leave out a full stop"},
	{"%", "write a share as a number, such as 0.05"},
	{"°", "write an angle in radians, such as 30*pi/180, and leave units out"},
	{"¼½¾⅓⅔", "write a fraction as (1/2)"},
	{"∞", "only the range of an axis can end at inf"},
	{"∫", "write integral(f), or integral(f, s, 0, t) along one variable"},
	{"\\$", "write plain text, not LaTeX: nu*u_xx, (a + b)/2"},
	{";", "give each equation its own item in a list"},
	{"#", "put a comment outside the quotes, after a space"},
	{"\"“”‘", "quote the whole expression with plain \" marks, or none of it"},
}

var (
	numberPattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+−–]?\d+)?`)
	// raisedPoint matches 0·5, and with its group what makes a product of that, as in 2·10^3.
	raisedPoint  = regexp.MustCompile(`^\d+·\d+( ?\^| ?\*\*|[⁰¹²³⁴-⁹⁺⁻.])?`)
	primes       = strings.NewReplacer("′", "'", "’", "'", "″", "''", "‴", "'''")
	minusSigns   = strings.NewReplacer("−", "-", "–", "-")
	superscripts = strings.NewReplacer("⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴",
		"4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9", "⁻", "-", "⁺", "+")
)

func isSuperscript(r rune) bool { return strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", r) }
func isPrime(r rune) bool       { return strings.ContainsRune(primeMarks, r) }
func isBlank(r rune) bool       { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }
func isKeyword(s string) bool   { return s == "and" || s == "or" || s == "not" }

func inName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || '₀' <= r && r <= '₉'
}

// IsName reports whether text can name something.
func IsName(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first) && span(text, inName) == len(text) && !isKeyword(text)
}

// span returns the length of the prefix of text whose characters all pass.
func span(text string, pass func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, pass))
}

// scan returns the token at or after the offset.
func (p *parser) scan(offset int) token {
	offset += span(p.text[offset:], isBlank)
	rest := p.text[offset:]
	first, size := utf8.DecodeRuneInString(rest)
	take := func(kind tokenKind, length int, text string) token { return token{kind, text, offset, offset + length} }
	switch {
	case rest == "":
		return take(endToken, 0, "")
	case unicode.IsLetter(first):
		name := rest[:span(rest, inName)]
		if isKeyword(name) {
			return take(symbolToken, len(name), name)
		}
		marks := rest[len(name):][:span(rest[len(name):], isPrime)]
		return take(nameToken, len(name)+len(marks), name+primes.Replace(marks))
	case strings.HasPrefix(rest, "√("):
		return take(nameToken, size, "sqrt")
	case p.quoting && (first == '"' || first == '\''):
		quoted, _, closed := strings.Cut(rest[1:], rest[:1])
		if !closed {
			panic(p.mistake(offset, "this quote is never closed", "add the "+rest[:1]))
		}
		return take(nameToken, len(quoted)+2, quoted)
	case (first == '"' || first == '\'') && (p.sees("=") || p.sees("!=")) && strings.ContainsRune(rest[1:], first):
		label, _, _ := strings.Cut(rest[1:], rest[:1])
		return take(nameToken, len(label)+2, `"`+label+`"`)
	case p.quoting && first == '.':
		panic(p.mistake(p.next.start, "the name of a file needs quotes", `write it like file("coast.geojson")`))
	case isSuperscript(first):
		length := span(rest, isSuperscript)
		return take(superscriptToken, length, superscripts.Replace(rest[:length]))
	case first == '.' || '0' <= first && first <= '9':
		if match := raisedPoint.FindStringSubmatch(rest); match != nil && match[1] == "" {
			whole, fraction, _ := strings.Cut(Brief(match[0]), "·")
			panic(p.mistake(offset, Brief(match[0])+" may be a decimal or a product", fmt.Sprintf("write %s.%s or %[1]s*%[2]s", whole, fraction)))
		}
		if number := numberPattern.FindString(rest); number != "" {
			return take(numberToken, len(number), minusSigns.Replace(number))
		}
	}
	for _, length := range []int{min(2, len(rest)), size} {
		if symbol, ok := spellings[rest[:length]]; ok {
			return take(symbolToken, length, symbol)
		}
	}
	remedy := "remove it; the operators are + - * / ^"
	for _, f := range foreign {
		if strings.ContainsRune(f.characters, first) {
			remedy = f.remedy
		}
	}
	panic(p.mistake(offset, fmt.Sprintf("the character %c has no meaning in an expression", first), remedy))
}
