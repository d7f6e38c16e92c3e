package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Mistake is something wrong, or in a warning doubtful, at a spot in the input.
type Mistake struct {
	Position
	Cause, Remedy string
	// Source is the line that Position is in.
	Source string
}

// Error returns "file:line:column: cause", the line, a caret and the remedy.
func (m Mistake) Error() string {
	text := fmt.Sprintf("%s:%d:%d: %s", m.File, m.Line, m.Column, m.Cause)
	if strings.TrimSpace(m.Source) != "" {
		line, caret := excerpt([]rune(m.Source), m.Column-1)
		text += "\n    " + line + "\n    " + caret
	}
	if m.Remedy != "" {
		text += "\n  " + m.Remedy
	}
	return text
}

// excerpt returns the part of a line around an offset, safe to print, and a caret to go below it.
func excerpt(line []rune, offset int) (text, caret string) {
	const reach = 100
	offset = min(max(offset, 0), len(line))
	if offset+reach < len(line) {
		line = append(line[:offset+reach], '…')
	}
	if offset > reach {
		line, offset = append([]rune{'…'}, line[offset-reach:]...), reach+1
	}
	for i, r := range line {
		if r != '\t' && unicode.IsControl(r) {
			line[i] = unicode.ReplacementChar
		}
		switch {
		case i >= offset || unicode.In(r, unicode.Mn, unicode.Cf):
		case r == '\t':
			caret += "\t"
		case width.LookupRune(r).Kind() == width.EastAsianWide:
			caret += "  "
		default:
			caret += " "
		}
	}
	return string(line), caret + "^"
}

// Mistakes is all that is wrong with an input, in the order of the file and then of the overrides.
type Mistakes []Mistake

func (list Mistakes) Error() string {
	texts := make([]string, len(list))
	for i, m := range list {
		texts[i] = m.Error()
	}
	return strings.Join(texts, "\n")
}

// mostMistakes is where reporting stops. A file with more is not a problem file.
const mostMistakes = 100

// add appends m, unless its spot has been named: a definition that is used twice shows its mistake twice.
func (list *Mistakes) add(m Mistake) {
	if len(*list) < mostMistakes &&
		!slices.ContainsFunc(*list, func(old Mistake) bool { return old.Position == m.Position && old.Cause == m.Cause }) {
		*list = append(*list, m)
	}
}

func (list Mistakes) sorted() Mistakes {
	slices.SortStableFunc(list, func(a, b Mistake) int { return a.compare(b.Position) })
	return list
}

func (p Position) compare(q Position) int {
	switch {
	case p.File != q.File && p.IsOverride():
		return 1
	case p.File != q.File && q.IsOverride():
		return -1
	}
	return cmp.Or(p.Line-q.Line, p.Column-q.Column)
}

// Where names the line of p in a message about another line.
func (p Position) Where() string {
	if p.IsOverride() {
		return fmt.Sprintf("%s item %d", overridesFile, p.Line)
	}
	return fmt.Sprintf("line %d", p.Line)
}

// Position is a spot in a file. Lines and columns count from 1, and columns count characters.
type Position struct {
	File         string
	Line, Column int
}
