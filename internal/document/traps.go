package document

import (
	"errors"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/gridless-pde/gridless/internal/syntax"
)

// YAML gives its own meaning to characters that formulas use. The messages here name
// the trap, and give the corrected line as the remedy.

// valueLine splits a line into its indentation, dashes and key; its value; and its comment.
var valueLine = regexp.MustCompile(`^(\s*(?:- +)?(?:[^\s:\[{"'#-][^:#]*: +)?)(.*?)(\s+#.*)?$`)

// keyless matches a line such as nu = 0.1, where a key was meant.
var keyless = regexp.MustCompile(`^\s*[\pL_\d]+\s*[=：][^:]*$`)

const keyRemedy = "write key: value, with a space after the colon, or start an item of a list with a dash and a space"

// longestRemedy is the longest line that is worth repeating with its correction.
const longestRemedy = 200

func corrected(line string) string {
	if len(line) > longestRemedy {
		return "put the expression in quotes"
	}
	return "write: " + strings.TrimSpace(line)
}

// malformed explains why text is not YAML.
func (d *converter) malformed(err error) {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		d.Fail(d.origin, "this is not YAML: "+err.Error(), "compare it with an example")
		return
	}
	at, context := d.position(failure.Mark.Line, failure.Mark.Column), d.position(failure.ContextMark.Line, failure.ContextMark.Column)
	line, above := d.lines.At(at), d.lines.At(Position{at.File, at.Line - 1, 1})
	head, value := d.splitLine(at)
	valueAt := Position{at.File, at.Line, column(line, len(head))}
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	switch tab := strings.Index(indent, "\t"); {
	case tab >= 0:
		d.Fail(Position{at.File, at.Line, column(line, tab)}, "the line is indented with a tab, which YAML forbids", "indent with spaces")
	case strings.Contains(failure.Message, "max depth"):
		d.Fail(at, "the file is nested more than 200 deep", "remove the extra brackets")
	case strings.HasPrefix(line, "```"):
		d.Fail(at, "this line is a fence of Markdown, and not part of the problem", "remove it, and the one that matches it")
	case strings.Contains(failure.Message, "escape") || strings.Contains(failure.Message, "hexadecimal"):
		d.Fail(at, `between double quotes, YAML reads \ as an escape`, "write a path with /, or use single quotes")
	case strings.HasPrefix(value, "- ") && strings.Contains(failure.Message, "block sequence"):
		d.Fail(valueAt, "YAML reads a minus sign with a space after it as the start of a list", corrected(head+"-"+strings.TrimSpace(value[1:])))
	case strings.HasPrefix(value, "|"):
		d.Fail(valueAt, "YAML reads | as the start of a block of text",
			corrected(head+regexp.MustCompile(`\|([^|]*)\|`).ReplaceAllString(value, "abs($1)")))
	case strings.HasPrefix(value, "[") && parses(value):
		d.Fail(valueAt, "YAML reads [ as the start of a list, so this expression needs quotes", corrected(head+`"`+value+`"`))
	case strings.Contains(failure.ContextMsg, "flow") && context.Line == at.Line && context != at &&
		strings.HasPrefix(string([]rune(line)[min(at.Column-1, len([]rune(line))):]), "["):
		d.Fail(at, "inside [...] or {...}, YAML reads [ as the start of a list", "put the expression in quotes")
	case strings.Contains(failure.ContextMsg, "flow") || strings.Contains(failure.ContextMsg, "quoted"):
		d.Fail(context, "what opens here is not closed: "+failure.Message, "add the closing bracket or quote, and put commas between items")
	case strings.Contains(failure.Message, "mapping values are not allowed") && keyless.MatchString(above):
		d.Fail(Position{at.File, at.Line - 1, 1 + len(above) - len(strings.TrimLeft(above, " "))}, "the line has no key", keyRemedy)
	case strings.Contains(failure.Message, "mapping values are not allowed"):
		d.Fail(at, "YAML cannot read this colon",
			"line the key up with its neighbours, and end the key above with a colon; quote text that holds a colon")
	case strings.Contains(failure.Message, "expected ':'"):
		d.Fail(context, "the line has no key", keyRemedy)
	default:
		d.Fail(at, "this is not YAML: "+failure.Message, "line each key up with its neighbours, and quote a value that starts with a symbol")
	}
}

// splitLine returns the value on a line, and what comes before it.
func (d *converter) splitLine(at Position) (head, value string) {
	line := d.lines.At(at)
	if at.IsOverride() {
		head = string([]rune(line)[:d.origin.Column-1])
		return head, line[len(head):]
	}
	parts := valueLine.FindStringSubmatch(line)
	return parts[1], parts[2]
}

func parses(text string) bool {
	_, err := syntax.Parse(text, 0)
	return err == nil
}

// splitsAtComma reports a call, such as max(1, 2), that YAML has cut in two between [ and ] or { and }.
func (d *converter) splitsAtComma(n *yaml.Node) bool {
	if n.Style&yaml.FlowStyle == 0 {
		return false
	}
	var first *yaml.Node
	open := 0
	for _, member := range n.Content {
		if member.Kind != yaml.ScalarNode || member.Style != 0 {
			continue
		}
		open += strings.Count(member.Value, "(") - strings.Count(member.Value, ")")
		if first == nil && open > 0 {
			first = member
		} else if first != nil && open == 0 {
			start, last := d.position(first.Line, first.Column), d.position(member.Line, member.Column)
			line, remedy := d.characters(start), "put the expression in quotes"
			if end := last.Column - 1 + len([]rune(member.Value)); start.Line == last.Line &&
				start.Column <= end && end <= len(line) && len(line) <= longestRemedy {
				remedy = corrected(string(line[:start.Column-1]) + `"` + string(line[start.Column-1:end]) + `"` + string(line[end:]))
			}
			d.Fail(start, "YAML splits this expression at the comma inside its parentheses", remedy)
			return true
		}
	}
	return false
}

// bullet matches the start of an equation whose sign may have been meant to open an item of a list.
var bullet = regexp.MustCompile(`^(?:([−–‐‑－] )|-)[^=]*=`)

// checkBullet looks at a value on the line below its key. A word processor turns the dash of a list into a longer one, which would change a sign.
func (d *converter) checkBullet(key, value *Item) {
	if value.Kind != Scalar || value.style != 0 || value.At.Line <= key.At.Line {
		return
	}
	const remedy = "start an item of a list with a plain - and a space, as in - u_xx = 1 or - -u_xx = 1"
	if match := bullet.FindStringSubmatch(value.Text); match != nil && match[1] != "" {
		d.Fail(value.At, "this dash may be a minus sign or start an item of a list", remedy)
	} else if match != nil {
		d.Warn(value.At, "with no space after it, this dash is a minus sign", remedy)
	}
}
