package document

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

// Section is a mapping with fixed keys. The manual's tables are made from these.
type Section struct {
	Name string
	Keys []Key
}

// Key is one that a section allows.
type Key struct {
	Name, Help string
	// Choices are the words that the key takes.
	Choices []string
}

// Options is a mapping that has been checked against its section.
type Options struct {
	Section
	Item  *Item
	Given map[string]Entry
	// Doubtful is set after a mistake that may be why a key is missing.
	Doubtful bool
}

// Get returns the value of a key, or nil.
func (o Options) Get(name string) *Item { return o.Given[name].Value }

// Positions returns that of each key that is given.
func (o Options) Positions() map[string]Position {
	positions := map[string]Position{}
	for name, e := range o.Given {
		positions[name] = e.Key.At
	}
	return positions
}

// Options reads a mapping. A misspelt key is reported, and then read as the one that was meant.
func (s *Source) Options(it *Item, of Section) Options {
	var names []string
	for _, k := range of.Keys {
		names = append(names, k.Name)
	}
	o := Options{Section: of, Item: it, Given: map[string]Entry{}, Doubtful: !it.Is(Mapping) || len(it.Entries) == 0}
	for _, e := range s.Entries(it, names[0]+": ...") {
		name := e.Key.Text
		switch {
		case slices.Contains(names, name):
			o.Given[name] = e
		default:
			near := s.FailUnknown(e.Key, "key", of.Name, names)
			o.Doubtful = true
			if near != "" && it.Find(near) < 0 {
				o.Given[near] = e
			}
		}
	}
	return o
}

// FailUnknown reports a word that is none of the known ones, and returns the nearest, if any.
func (s *Source) FailUnknown(word *Item, what, owner string, known []string) string {
	if len(s.mistakes) >= mostMistakes {
		s.failures++
		return ""
	}
	near, remedy := words.Nearest(word.Text, known), "use one of "+words.List(known)
	if near != "" {
		remedy = "did you mean " + near + "?"
	} else if len(known) == 0 {
		remedy = "remove it"
	}
	s.Fail(word.At, fmt.Sprintf("unknown %s %s in %s", what, syntax.Brief(word.Text), owner), remedy)
	return near
}

// Require returns the value of a key that must be given.
func (s *Source) Require(o Options, name, example string) *Item {
	if o.Get(name) == nil {
		s.failures++
		if !o.Doubtful {
			s.Fail(o.Item.At, fmt.Sprintf("%s needs the key %s", o.Name, name), "add it, as in "+name+": "+example)
		}
	}
	return o.Get(name)
}

// Choice returns the word that a key is set to, or nothing.
func (s *Source) Choice(o Options, name string) string { return s.Word(o.Get(name), o.Section, name) }

// Word returns an item that is among the choices of a key, or nothing.
func (s *Source) Word(it *Item, of Section, name string) string {
	k := of.Keys[slices.IndexFunc(of.Keys, func(k Key) bool { return k.Name == name })]
	switch choices := words.List(k.Choices); {
	case !s.Expect(it, "one of "+choices, Scalar):
	case slices.Contains(k.Choices, it.Text):
		return it.Text
	default:
		s.FailUnknown(it, "value", name, k.Choices)
	}
	return ""
}

// Flag reads true or false. An absent item is false.
func (s *Source) Flag(it *Item) bool {
	if !s.Expect(it, "true or false", Scalar) {
		return false
	}
	switch it.Text {
	case "true", "True", "TRUE", "yes", "on":
		return true
	case "false", "False", "FALSE", "no", "off":
	default:
		s.Fail(it.At, syntax.Brief(it.Text)+" is neither true nor false", "write true or false")
	}
	return false
}
