package document

import (
	"sort"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/gridless-pde/gridless/internal/syntax"
)

// span is the range of syntax.Pos, from base, that the text of an item has.
type span struct {
	base syntax.Pos
	item *Item
}

func (s *Source) register(it *Item) syntax.Pos {
	base := s.next
	s.spans, s.next = append(s.spans, span{base, it}), base+syntax.Pos(len(it.Text)+1)
	return base
}

// Parse returns the tree of an expression, or of a YAML list of them. It is nil for an absent item, and after a mistake.
func (s *Source) Parse(it *Item) *syntax.Node {
	if !s.Expect(it, "a number or an expression", Scalar, List) {
		return nil
	}
	base := s.register(it)
	if it.Kind == Scalar {
		tree, err := syntax.Parse(it.Text, base)
		if err != nil {
			s.Report(err)
		}
		return tree
	}
	tree := &syntax.Node{Kind: syntax.List, Start: base, Pos: base}
	var texts []string
	for _, member := range it.Items {
		if arg := s.Parse(member); arg != nil {
			tree.Args, texts = append(tree.Args, arg), append(texts, arg.Source)
		}
	}
	if len(texts) < len(it.Items) {
		return nil
	}
	tree.Source = "[" + strings.Join(texts, ", ") + "]"
	return tree
}

// ParseText is Parse for an expression that comes from no file. The label stands for the file's name.
func (s *Source) ParseText(label, text string) *syntax.Node {
	s.lines[label] = strings.Split(text, "\n")
	return s.Parse(Text(Position{label, 1, 1}, text))
}

// Locate finds a spot of an expression in the input. Quoting and folding add and remove
// characters, so it matches the visible ones in order. After an escape it settles for the item's start.
func (s *Source) Locate(pos syntax.Pos) Position {
	sp := s.spans[sort.Search(len(s.spans), func(i int) bool { return s.spans[i].base > pos })-1]
	it, offset := sp.item, int(pos-sp.base)
	at, lines := it.At, s.lines[it.At.File]
	if it.style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		at.Line, at.Column = at.Line+1, 1
	} else if it.anchor != "" {
		at.Column += len([]rune("&" + it.anchor))
	}
	line := s.characters(at)
	for i, wanted := range it.Text {
		if unicode.IsSpace(wanted) {
			continue
		}
		for at.Column > len(line) || line[at.Column-1] != wanted {
			at.Column++
			if at.Column <= len(line) {
				continue
			}
			at.Line++
			if at.Line > len(lines) {
				return it.At
			}
			at.Column, line = 1, s.characters(at)
		}
		if i >= offset {
			return at
		}
		at.Column++
		if it.style&yaml.DoubleQuotedStyle != 0 && at.Column <= len(line) && line[at.Column-1] == '\\' && at.Column < len(line) {
			return it.At
		}
	}
	return it.At
}

func (s *Source) characters(at Position) []rune {
	at.Column = 0
	if at != s.lastLine {
		s.lastLine, s.lastCharacters = at, []rune(s.lines.At(at))
	}
	return s.lastCharacters
}

// Formula parses an item that is one expression, where a list in block style is a minus sign that YAML has taken.
func (s *Source) Formula(it *Item) *syntax.Node {
	if !it.IsBlockList() {
		return s.Parse(it)
	}
	line, remedy := s.characters(it.At), "remove the space after the minus sign"
	if dash := it.At.Column; dash <= len(line) && len(line) <= longestRemedy && line[dash-1] == '-' {
		remedy = corrected(string(line[:dash]) + strings.TrimSpace(string(line[dash:])))
	}
	if len(it.Items) > 1 {
		remedy = "write a vector as vec(a, b), and a minus sign with no space after it"
	}
	s.Fail(it.At, "YAML reads this dash as the start of a list, not as a minus sign", remedy)
	return nil
}
