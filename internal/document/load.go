package document

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gridless-pde/gridless/internal/syntax"
)

// MaxFileSize is the most bytes that a problem file may have, with its aliases written out.
const MaxFileSize = 4 << 20

// Load returns the mapping that a file holds, with each KEY=VALUE override applied, or nil after a mistake.
func (s *Source) Load(name string, data []byte, overrides []string) *Item {
	text, ok := s.decode(name, data)
	if !ok {
		return nil
	}
	start := Position{name, 1, 1}
	root := s.load(text, start)
	if root.Kind == Empty {
		s.Fail(start, "the file is empty", "give it a domain, unknowns and equations")
		return nil
	}
	if !s.Expect(root, "keys with values: domain, unknowns, equations and conditions", Mapping) {
		return nil
	}
	return s.override(root, overrides)
}

// typesetSpaces makes plain the spaces that come with pasted text, and removes the marks that cannot be seen.
var typesetSpaces = strings.NewReplacer("\u00a0", " ", "\u2002", " ", "\u2003", " ", "\u2007", " ", "\u2009", " ", "\u202f", " ",
	"\u200b", "", "\u200e", "", "\u200f", "", "\ufeff", "")

// versionLine matches the directive of YAML 1.2, which the library takes only as 1.1. No value is typed by either version's rules.
var versionLine = regexp.MustCompile(`\A((?:\s*#.*\n)*\s*%YAML\s+1\.)2`)

// decode returns the text of a file with plain line ends and spaces, and keeps its lines for messages.
func (s *Source) decode(name string, data []byte) (text string, ok bool) {
	if len(data) > MaxFileSize {
		s.Fail(Position{name, 1, 1}, "the file is larger than 4 MiB", "move large matrices to CSV files")
		return "", false
	}
	data, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), data)
	if err != nil {
		s.Fail(Position{name, 1, 1}, "the file is not text: "+err.Error(), "save it as UTF-8")
		return "", false
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n").Replace(string(data))
	text = typesetSpaces.Replace(text)
	s.lines[name] = strings.Split(text, "\n")
	for i, line := range s.lines[name] {
		if bad := strings.IndexFunc(line, func(r rune) bool { return r == utf8.RuneError || r != '\t' && unicode.IsControl(r) }); bad >= 0 {
			s.Fail(Position{name, i + 1, column(line, bad)}, "this is not a character of UTF-8 text",
				"save the file as UTF-8, or remove the character")
			return "", false
		}
	}
	return text, true
}

// column returns the column of a byte of a line.
func column(line string, offset int) int { return utf8.RuneCountInString(line[:offset]) + 1 }

// converter turns YAML into items.
type converter struct {
	*Source
	// origin is where the text starts.
	origin   Position
	anchored map[*yaml.Node]*Item
	tooLarge bool
}

// load parses one YAML document. The result is broken if nothing can be read from it.
func (s *Source) load(text string, origin Position) *Item {
	d := &converter{Source: s, origin: origin, anchored: map[*yaml.Node]*Item{}}
	var first, second yaml.Node
	loader, err := yaml.NewLoader(strings.NewReader(versionLine.ReplaceAllString(text, "${1}1")))
	if err == nil {
		err = loader.Load(&first)
	}
	if err == io.EOF || err == nil && len(first.Content) == 0 {
		return &Item{Kind: Empty, At: origin}
	}
	if err == nil {
		err = loader.Load(&second)
	}
	if err == nil && len(second.Content) > 0 && second.Content[0].ShortTag() != "!!null" {
		s.Fail(d.position(second.Line, second.Column), "a second document starts here", "keep one problem in a file, and remove the ---")
		return &Item{At: origin}
	}
	if err != nil && err != io.EOF {
		d.malformed(err)
		return &Item{At: origin}
	}
	if root := d.convert(first.Content[0]); !d.tooLarge {
		return root
	}
	return &Item{At: origin}
}

func (d *converter) position(line, column int) Position {
	if d.origin.IsOverride() && line > 1 {
		return d.origin
	}
	return Position{d.origin.File, d.origin.Line + max(line, 1) - 1, d.origin.Column + max(column, 1) - 1}
}

func (d *converter) convert(n *yaml.Node) *Item {
	it := &Item{At: d.position(n.Line, n.Column), style: n.Style, anchor: n.Anchor, size: 1 + len(n.Value)}
	switch {
	case d.tooLarge:
	case n.Kind == yaml.AliasNode && d.anchored[n.Alias] == nil:
		d.Fail(it.At, "the alias *"+n.Value+" is part of a cycle", "write the value out")
	case n.Kind == yaml.AliasNode:
		return d.anchored[n.Alias]
	case n.Style&yaml.TaggedStyle != 0:
		d.Fail(it.At, "a problem file has no tags, such as "+syntax.Brief(n.Tag), "remove the tag")
	case n.Kind == yaml.ScalarNode && (n.ShortTag() == "!!null" || strings.TrimSpace(n.Value) == ""):
		it.Kind = Empty
	case n.Kind == yaml.ScalarNode:
		it.Kind, it.Text = Scalar, strings.TrimSpace(n.Value)
	case !d.splitsAtComma(n):
		d.collect(it, n)
	}
	if n.Anchor != "" {
		d.anchored[n] = it
	}
	return it
}

// collect fills in a list or a mapping.
func (d *converter) collect(it *Item, n *yaml.Node) {
	members := make([]*Item, len(n.Content))
	for i, child := range n.Content {
		members[i] = d.convert(child)
		it.size, it.height = min(it.size+members[i].size, 2*MaxFileSize), max(it.height, members[i].height+1)
	}
	switch {
	case d.tooLarge:
	case it.size >= 2*MaxFileSize:
		d.tooLarge = true
		d.Fail(it.At, "with its aliases written out, the file is larger than 4 MiB", "name what repeats under define")
	case it.height > syntax.MaxNesting:
		d.tooLarge = true
		d.Fail(it.At, fmt.Sprintf("the file is nested more than %d deep", syntax.MaxNesting), "remove the extra brackets")
	case n.Kind == yaml.SequenceNode:
		it.Kind, it.Items = List, members
	default:
		it.Kind = Mapping
		d.pair(it, members)
	}
}

func (d *converter) pair(it *Item, members []*Item) {
	seen := map[string]*Item{}
	for pair := range slices.Chunk(members, 2) {
		key, value := pair[0], pair[1]
		switch first := seen[key.Text]; {
		case !d.Expect(key, "a name or a place before the colon, in quotes if it starts with [", Scalar):
			it.Kind = Broken
		case value.Kind == Empty && strings.Contains(key.Text, ":"):
			d.Fail(key.At, "a colon needs a space after it", "write "+syntax.Brief(strings.Replace(key.Text, ":", ": ", 1)))
			it.Kind = Broken
		case first != nil:
			d.Fail(key.At, fmt.Sprintf("the key %s is already on %s", syntax.Brief(key.Text), first.At.Where()),
				"keep one of the two; several equations at one place go in a list under it")
		default:
			d.checkBullet(key, value)
			seen[key.Text], it.Entries = key, append(it.Entries, Entry{Key: key, Value: value})
		}
	}
}
