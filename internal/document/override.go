package document

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gridless-pde/gridless/internal/syntax"
)

// overridesFile is the file in the position of an override, whose line is its number.
const overridesFile = "--set"

// IsOverride reports whether the position lies in an override.
func (p Position) IsOverride() bool { return p.File == overridesFile }

// override returns the document with each KEY=VALUE item applied.
func (s *Source) override(root *Item, overrides []string) *Item {
	for i, text := range overrides {
		text = strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) {
				return ' '
			}
			return r
		}, text)
		s.lines[overridesFile] = append(s.lines[overridesFile], text)
		at := Position{overridesFile, i + 1, 1}
		equals := assignment(text)
		if equals < 0 || len(text) > MaxFileSize {
			s.Fail(at, "this does not have the form KEY=VALUE", "write it like constants.nu=0.1")
			continue
		}
		path := splitPath(text[:equals], at)
		if slices.ContainsFunc(path, func(key *Item) bool { return key.Text == "" }) {
			s.Fail(at, "a part of the key is empty", "write it like constants.nu=0.1")
			continue
		}
		root = s.set(root, path, 0, s.load(text[equals+1:], Position{overridesFile, i + 1, column(text, equals+1)}))
		if rival := map[string]string{"parameters": "constants", "constants": "parameters"}[path[0].Text]; rival != "" && len(path) > 1 {
			root = without(root, rival, path[1].Text)
		}
	}
	return root
}

// assignment finds the = that ends the key. One with spaces around it belongs to a place, as in conditions.t = 0=u = 1.
func assignment(text string) int {
	for i := 1; i < len(text) && placeDepth(text) > 0; i++ {
		if text[i] == '=' && !strings.ContainsRune(" <>", rune(text[i-1])) {
			return i
		}
	}
	return strings.Index(text, "=")
}

// placeDepth returns how many parts a key has before one that may be a place, or 0 if it has none.
func placeDepth(key string) int {
	for _, prefix := range []string{"conditions.", "train.weights.", "train.points.", "train.sampling.", "train.loss."} {
		if strings.HasPrefix(key, prefix) {
			return strings.Count(prefix, ".")
		}
	}
	return 0
}

// splitPath cuts a key at its dots, other than those in a place such as x = 0.5.
func splitPath(key string, at Position) []*Item {
	const deepest = 10
	parts := deepest
	if depth := placeDepth(key); depth > 0 {
		parts = depth + 1
		// Only a loss has keys of its own below its place.
		if strings.HasSuffix(key, ".lp") || strings.HasSuffix(key, ".huber") {
			cut := strings.LastIndex(key, ".")
			return append(splitPath(key[:cut], at), Text(Position{at.File, at.Line, at.Column + column(key, cut)}, key[cut+1:]))
		}
	}
	var path []*Item
	for _, part := range strings.SplitN(key, ".", parts) {
		path = append(path, Text(at, strings.TrimSpace(part)))
		at.Column += column(part, len(part))
	}
	return path
}

// set returns a copy of old with the value at path[depth:]. Aliases share items, so none is changed in place.
func (s *Source) set(old *Item, path []*Item, depth int, value *Item) *Item {
	if depth == len(path) {
		return value
	}
	key := path[depth]
	made := Item{Kind: Mapping, At: key.At}
	short := map[string]string{"constants": "value", "domain": "range", "parameters": "range"}[path[0].Text]
	switch {
	case old.Is(Broken):
		return old
	case old.Is(Mapping):
		made = *old
	case old != nil && depth == 2 && short != "":
		made.Entries = []Entry{{Key: Text(old.At, short), Value: old}}
	case old.Is(List):
		n, err := strconv.Atoi(key.Text)
		if err != nil || n < 1 || n > len(old.Items) {
			s.Fail(key.At, fmt.Sprintf("%s is a list, which has no item %s", path[depth-1].Text, key.Text),
				fmt.Sprintf("give a number from 1 to %d, or set the whole list", len(old.Items)))
			return old
		}
		made = *old
		made.Items = slices.Clone(old.Items)
		made.Items[n-1] = s.set(old.Items[n-1], path, depth+1, value)
		return &made
	}
	made.Entries = slices.Clone(made.Entries)
	i := slices.IndexFunc(made.Entries, func(e Entry) bool { return Compact(e.Key.Text) == Compact(key.Text) })
	if i < 0 {
		i = slices.IndexFunc(made.Entries, func(e Entry) bool { return syntax.Plain(e.Key.Text) == syntax.Plain(key.Text) })
	}
	if i < 0 {
		i, made.Entries = len(made.Entries), append(made.Entries, Entry{Key: key})
	}
	made.Entries[i].Value = s.set(made.Entries[i].Value, path, depth+1, value)
	return &made
}

// without returns a copy of the document that lacks one name of a section.
func without(root *Item, section, name string) *Item {
	i, j := root.Find(section), root.Get(section).Find(name)
	if j < 0 {
		return root
	}
	made, rest := *root, *root.Get(section)
	made.Entries, rest.Entries = slices.Clone(root.Entries), slices.Delete(slices.Clone(rest.Entries), j, j+1)
	made.Entries[i].Value = &rest
	if len(rest.Entries) == 0 {
		made.Entries = slices.Delete(made.Entries, i, i+1)
	}
	return &made
}

// Compact removes the spaces from text, so that t=0 and t = 0 compare equal.
func Compact(text string) string { return strings.Join(strings.Fields(text), "") }
