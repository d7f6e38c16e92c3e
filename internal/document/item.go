package document

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/gridless-pde/gridless/internal/syntax"
)

// Kind is the form of an item.
type Kind int

// The kinds of item.
const (
	Broken Kind = iota // its mistake has been reported
	Empty
	Scalar
	List
	Mapping
)

// Item is a YAML value. A nil item is one that the file leaves out.
type Item struct {
	Kind    Kind
	At      Position
	Text    string
	Items   []*Item
	Entries []Entry
	style   yaml.Style
	anchor  string
	// size and height are those with aliases written out.
	size, height int
}

// Entry is one key of a mapping, with its value.
type Entry struct{ Key, Value *Item }

// Text returns a scalar that stands at a position.
func Text(at Position, text string) *Item { return &Item{Kind: Scalar, At: at, Text: text} }

// Is reports whether the item is present and of a kind.
func (it *Item) Is(kind Kind) bool { return it != nil && it.Kind == kind }

// IsBlockList reports whether the item is a list that is written with dashes.
func (it *Item) IsBlockList() bool { return it.Is(List) && it.style&yaml.FlowStyle == 0 }

// Find returns the index of the entry that has the key, or -1.
func (it *Item) Find(key string) int {
	if it == nil {
		return -1
	}
	return slices.IndexFunc(it.Entries, func(e Entry) bool { return e.Key.Text == key })
}

// Get returns the value of a key, or nil.
func (it *Item) Get(key string) *Item {
	if i := it.Find(key); i >= 0 {
		return it.Entries[i].Value
	}
	return nil
}

// Members returns the items of a list, or else the item alone.
func (it *Item) Members() []*Item {
	switch {
	case it == nil:
		return nil
	case it.Kind == List && len(it.Items) > 0:
		return it.Items
	}
	return []*Item{it}
}

// Expect reports whether the item is present, holds something, and is of one of the kinds.
func (s *Source) Expect(it *Item, wanted string, kinds ...Kind) bool {
	switch {
	case it == nil:
	case it.Kind == Broken:
		s.failures++
	case it.Kind == Empty || it.Kind != Scalar && len(it.Items)+len(it.Entries) == 0:
		s.Fail(it.At, "the value is empty", "write "+wanted+", or remove the key")
	case !slices.Contains(kinds, it.Kind):
		found := map[Kind]string{Scalar: syntax.Brief(it.Text), List: "a list", Mapping: "a mapping of keys to values"}[it.Kind]
		s.Fail(it.At, found+" cannot stand here", "write "+wanted)
	default:
		return true
	}
	return false
}

// Entries returns those of a mapping.
func (s *Source) Entries(it *Item, example string) []Entry {
	if !s.Expect(it, "keys with values, such as "+example, Mapping) {
		return nil
	}
	return it.Entries
}
