package problem

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gridless-pde/gridless/internal/syntax"
	"go.yaml.in/yaml/v4"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the most bytes that a problem file may have, with its aliases written out.
const MaxFileSize = 4 << 20

type itemKind int

const (
	broken itemKind = iota // its mistake has been reported
	empty
	scalar
	list
	mapping
)

// item is a YAML value. A nil item is one that the file leaves out.
type item struct {
	kind    itemKind
	at      Position
	text    string
	items   []*item
	entries []entry
	style   yaml.Style
	anchor  string
	// size and height are those with aliases written out.
	size, height int
}

type entry struct{ key, value *item }

func (it *item) is(kind itemKind) bool { return it != nil && it.kind == kind }

func (it *item) isBlockList() bool { return it.is(list) && it.style&yaml.FlowStyle == 0 }

// find returns the index of the entry that has the key, or -1.
func (it *item) find(key string) int {
	if it == nil {
		return -1
	}
	return slices.IndexFunc(it.entries, func(e entry) bool { return e.key.text == key })
}

func (it *item) get(key string) *item {
	if i := it.find(key); i >= 0 {
		return it.entries[i].value
	}
	return nil
}

// members returns the items of a list, or else the item alone.
func (it *item) members() []*item {
	switch {
	case it == nil:
		return nil
	case it.kind == list && len(it.items) > 0:
		return it.items
	}
	return []*item{it}
}

// expect reports whether the item is present, holds something, and is of one of the kinds.
func (s *source) expect(it *item, wanted string, kinds ...itemKind) bool {
	switch {
	case it == nil:
	case it.kind == broken:
		s.failures++
	case it.kind == empty || it.kind != scalar && len(it.items)+len(it.entries) == 0:
		s.fail(it.at, "the value is empty", "write "+wanted+", or remove the key")
	case !slices.Contains(kinds, it.kind):
		found := map[itemKind]string{scalar: syntax.Brief(it.text), list: "a list", mapping: "a mapping of keys to values"}[it.kind]
		s.fail(it.at, found+" cannot stand here", "write "+wanted)
	default:
		return true
	}
	return false
}

// entries returns those of a mapping.
func (s *source) entries(it *item, example string) []entry {
	if !s.expect(it, "keys with values, such as "+example, mapping) {
		return nil
	}
	return it.entries
}

// decode returns the text of a file with plain line ends and spaces, and keeps its lines for messages.
func (s *source) decode(name string, data []byte) (text string, ok bool) {
	if len(data) > MaxFileSize {
		s.fail(Position{name, 1, 1}, "the file is larger than 4 MiB", "move large matrices to CSV files")
		return "", false
	}
	data, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), data)
	if err != nil {
		s.fail(Position{name, 1, 1}, "the file is not text: "+err.Error(), "save it as UTF-8")
		return "", false
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n", "\u00a0", " ").Replace(string(data))
	s.lines[name] = strings.Split(text, "\n")
	for i, line := range s.lines[name] {
		if bad := strings.IndexFunc(line, func(r rune) bool { return r == utf8.RuneError || r != '\t' && unicode.IsControl(r) }); bad >= 0 {
			s.fail(Position{name, i + 1, column(line, bad)}, "this is not a character of UTF-8 text", "save the file as UTF-8, or remove the character")
			return "", false
		}
	}
	return text, true
}

// column returns the column of a byte of a line.
func column(line string, offset int) int { return utf8.RuneCountInString(line[:offset]) + 1 }

// document turns YAML into items.
type document struct {
	*source
	// origin is where the text starts.
	origin   Position
	anchored map[*yaml.Node]*item
	tooLarge bool
}

// load parses one YAML document. The result is broken if nothing can be read from it.
func (s *source) load(text string, origin Position) *item {
	d := &document{source: s, origin: origin, anchored: map[*yaml.Node]*item{}}
	var first, second yaml.Node
	loader, err := yaml.NewLoader(strings.NewReader(text))
	if err == nil {
		err = loader.Load(&first)
	}
	if err == io.EOF || err == nil && len(first.Content) == 0 {
		return &item{kind: empty, at: origin}
	}
	if err == nil {
		err = loader.Load(&second)
	}
	if err == nil && len(second.Content) > 0 && second.Content[0].ShortTag() != "!!null" {
		s.fail(d.position(second.Line, second.Column), "a second document starts here", "keep one problem in a file, and remove the ---")
		return &item{at: origin}
	} else if err != nil && err != io.EOF {
		d.malformed(err)
		return &item{at: origin}
	}
	if root := d.convert(first.Content[0]); !d.tooLarge {
		return root
	}
	return &item{at: origin}
}

func (d *document) position(line, column int) Position {
	if d.origin.File == overridesFile && line > 1 {
		return d.origin
	}
	return Position{d.origin.File, d.origin.Line + max(line, 1) - 1, d.origin.Column + max(column, 1) - 1}
}

func (d *document) convert(n *yaml.Node) *item {
	it := &item{at: d.position(n.Line, n.Column), style: n.Style, anchor: n.Anchor, size: 1 + len(n.Value)}
	switch {
	case d.tooLarge:
	case n.Kind == yaml.AliasNode && d.anchored[n.Alias] == nil:
		d.fail(it.at, "the alias *"+n.Value+" is part of a cycle", "write the value out")
	case n.Kind == yaml.AliasNode:
		return d.anchored[n.Alias]
	case n.Style&yaml.TaggedStyle != 0:
		d.fail(it.at, "a problem file has no tags, such as "+syntax.Brief(n.Tag), "remove the tag")
	case n.Kind == yaml.ScalarNode && (n.ShortTag() == "!!null" || strings.TrimSpace(n.Value) == ""):
		it.kind = empty
	case n.Kind == yaml.ScalarNode:
		it.kind, it.text = scalar, strings.TrimSpace(n.Value)
	case !d.splitsAtComma(n):
		d.collect(it, n)
	}
	if n.Anchor != "" {
		d.anchored[n] = it
	}
	return it
}

// collect fills in a list or a mapping.
func (d *document) collect(it *item, n *yaml.Node) {
	members := make([]*item, len(n.Content))
	for i, child := range n.Content {
		members[i] = d.convert(child)
		it.size, it.height = min(it.size+members[i].size, 2*MaxFileSize), max(it.height, members[i].height+1)
	}
	switch {
	case d.tooLarge:
	case it.size >= 2*MaxFileSize:
		d.tooLarge = true
		d.fail(it.at, "with its aliases written out, the file is larger than 4 MiB", "name what repeats under define")
	case it.height > syntax.MaxNesting:
		d.tooLarge = true
		d.fail(it.at, fmt.Sprintf("the file is nested more than %d deep", syntax.MaxNesting), "remove the extra brackets")
	case n.Kind == yaml.SequenceNode:
		it.kind, it.items = list, members
	default:
		it.kind = mapping
		d.pair(it, members)
	}
}

func (d *document) pair(it *item, members []*item) {
	seen := map[string]*item{}
	for pair := range slices.Chunk(members, 2) {
		key, value := pair[0], pair[1]
		switch first := seen[key.text]; {
		case !d.expect(key, "a name or a place before the colon, in quotes if it starts with [", scalar):
			it.kind = broken
		case value.kind == empty && strings.Contains(key.text, ":"):
			d.fail(key.at, "a colon needs a space after it", "write "+syntax.Brief(strings.Replace(key.text, ":", ": ", 1)))
			it.kind = broken
		case first != nil:
			d.fail(key.at, fmt.Sprintf("the key %s is already on %s", syntax.Brief(key.text), first.at.where()), "keep one of the two; several equations at one place go in a list under it")
		default:
			seen[key.text], it.entries = key, append(it.entries, entry{key, value})
		}
	}
}
