package problem

import (
	"sort"
	"strings"
	"unicode"

	"github.com/gridless-pde/gridless/internal/syntax"
	"go.yaml.in/yaml/v4"
)

// sourceLines holds the lines of each input, by the name that positions give it.
type sourceLines map[string][]string

func (s sourceLines) at(p Position) string {
	if lines := s[p.File]; p.Line >= 1 && p.Line <= len(lines) {
		return lines[p.Line-1]
	}
	return ""
}

// source parses the expressions of an input, and collects mistakes at their lines and columns.
type source struct {
	lines              sourceLines
	mistakes, warnings Mistakes
	// failures counts the mistakes reported, also those left out of the list.
	failures int
	spans    []span
	next     syntax.Pos
	// The last line that characters gave. A file may be one long line of many expressions.
	lastLine       Position
	lastCharacters []rune
}

// span is the range of syntax.Pos, from base, that the text of an item has.
type span struct {
	base syntax.Pos
	item *item
}

func (s *source) characters(at Position) []rune {
	if at.Column = 0; at != s.lastLine {
		s.lastLine, s.lastCharacters = at, []rune(s.lines.at(at))
	}
	return s.lastCharacters
}

func (s *source) fail(at Position, cause, remedy string) {
	s.failures++
	s.mistakes.add(Mistake{at, cause, remedy, s.lines.at(at)})
}

func (s *source) warn(at Position, cause, remedy string) {
	s.warnings.add(Mistake{at, cause, remedy, s.lines.at(at)})
}

func (s *source) failIn(at syntax.Pos, cause, remedy string) {
	if len(s.mistakes) >= mostMistakes {
		s.failures++
		return
	}
	s.fail(s.locate(at), cause, remedy)
}

func (s *source) report(e *syntax.Error) { s.failIn(e.Pos, e.Cause, e.Remedy) }

func (s *source) register(it *item) syntax.Pos {
	base := s.next
	s.spans, s.next = append(s.spans, span{base, it}), base+syntax.Pos(len(it.text)+1)
	return base
}

// parse returns the tree of an expression, or of a YAML list of them. It is nil for an absent item, and after a mistake.
func (s *source) parse(it *item) *syntax.Node {
	if !s.expect(it, "a number or an expression", scalar, list) {
		return nil
	}
	base := s.register(it)
	if it.kind == scalar {
		tree, err := syntax.Parse(it.text, base)
		if err != nil {
			s.report(err)
		}
		return tree
	}
	tree := &syntax.Node{Kind: syntax.List, Start: base, Pos: base}
	var texts []string
	for _, member := range it.items {
		if arg := s.parse(member); arg != nil {
			tree.Args, texts = append(tree.Args, arg), append(texts, arg.Source)
		}
	}
	if len(texts) < len(it.items) {
		return nil
	}
	tree.Source = "[" + strings.Join(texts, ", ") + "]"
	return tree
}

// locate finds a spot of an expression in the input. Quoting and folding add and remove
// characters, so it matches the visible ones in order. After an escape it settles for the item's start.
func (s *source) locate(pos syntax.Pos) Position {
	sp := s.spans[sort.Search(len(s.spans), func(i int) bool { return s.spans[i].base > pos })-1]
	it, offset := sp.item, int(pos-sp.base)
	at, lines := it.at, s.lines[it.at.File]
	if it.style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		at.Line, at.Column = at.Line+1, 1
	} else if it.anchor != "" {
		at.Column += len([]rune("&" + it.anchor))
	}
	line := s.characters(at)
	for i, wanted := range it.text {
		if unicode.IsSpace(wanted) {
			continue
		}
		for at.Column > len(line) || line[at.Column-1] != wanted {
			if at.Column++; at.Column <= len(line) {
				continue
			}
			if at.Line++; at.Line > len(lines) {
				return it.at
			}
			at.Column, line = 1, s.characters(at)
		}
		if i >= offset {
			return at
		}
		if at.Column++; it.style&yaml.DoubleQuotedStyle != 0 && at.Column <= len(line) && line[at.Column-1] == '\\' && at.Column < len(line) {
			return it.at
		}
	}
	return it.at
}
