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
	line := d.lines.At(at)
	head, value := d.splitLine(at)
	valueAt := Position{at.File, at.Line, column(line, len(head))}
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	switch tab := strings.Index(indent, "\t"); {
	case tab >= 0:
		d.Fail(Position{at.File, at.Line, column(line, tab)}, "the line is indented with a tab, which YAML forbids", "indent with spaces")
	case strings.Contains(failure.Message, "max depth"):
		d.Fail(at, "the file is nested more than 200 deep", "remove the extra brackets")
	case strings.HasPrefix(value, "- ") && strings.Contains(failure.Message, "block sequence"):
		d.Fail(valueAt, "YAML reads a minus sign with a space after it as the start of a list", corrected(head+"-"+strings.TrimSpace(value[1:])))
	case strings.HasPrefix(value, "|"):
		d.Fail(valueAt, "YAML reads | as the start of a block of text", corrected(head+regexp.MustCompile(`\|([^|]*)\|`).ReplaceAllString(value, "abs($1)")))
	case strings.HasPrefix(value, "[") && parses(value):
		d.Fail(valueAt, "YAML reads [ as the start of a list, so this expression needs quotes", corrected(head+`"`+value+`"`))
	case strings.Contains(failure.ContextMsg, "flow") && context.Line == at.Line && context != at && strings.HasPrefix(string([]rune(line)[min(at.Column-1, len([]rune(line))):]), "["):
		d.Fail(at, "inside [...] or {...}, YAML reads [ as the start of a list", "put the expression in quotes")
	case strings.Contains(failure.ContextMsg, "flow") || strings.Contains(failure.ContextMsg, "quoted"):
		d.Fail(context, "what opens here is not closed: "+failure.Message, "add the closing bracket or quote, and put commas between items")
	case strings.Contains(failure.Message, "mapping values are not allowed"):
		d.Fail(at, "YAML cannot read this colon", "line the key up with its neighbours, and end the key above with a colon; quote text that holds a colon")
	case strings.Contains(failure.Message, "expected ':'"):
		d.Fail(context, "the line has no key", "write key: value, with a space after the colon, or start an item of a list with a dash and a space")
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
		if open += strings.Count(member.Value, "(") - strings.Count(member.Value, ")"); first == nil && open > 0 {
			first = member
		} else if first != nil && open == 0 {
			start, last := d.position(first.Line, first.Column), d.position(member.Line, member.Column)
			line, remedy := d.characters(start), "put the expression in quotes"
			if end := last.Column - 1 + len([]rune(member.Value)); start.Line == last.Line && start.Column <= end && end <= len(line) && len(line) <= longestRemedy {
				remedy = corrected(string(line[:start.Column-1]) + `"` + string(line[start.Column-1:end]) + `"` + string(line[end:]))
			}
			d.Fail(start, "YAML splits this expression at the comma inside its parentheses", remedy)
			return true
		}
	}
	return false
}
