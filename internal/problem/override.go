package problem

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// overridesFile is the file in the position of an override, whose line is its number.
const overridesFile = "--set"

// override returns the document with each KEY=VALUE item applied.
func (s *source) override(root *item, overrides []string) *item {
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
			s.fail(at, "this does not have the form KEY=VALUE", "write it like constants.nu=0.1")
			continue
		}
		path := splitPath(text[:equals], at)
		if slices.ContainsFunc(path, func(key *item) bool { return key.text == "" }) {
			s.fail(at, "a part of the key is empty", "write it like constants.nu=0.1")
			continue
		}
		root = s.set(root, path, 0, s.load(text[equals+1:], Position{overridesFile, i + 1, column(text, equals+1)}))
		if rival := map[string]string{"parameters": "constants", "constants": "parameters"}[path[0].text]; rival != "" && len(path) > 1 {
			root = without(root, rival, path[1].text)
		}
	}
	return root
}

// assignment finds the = that ends the key. One with spaces around it belongs to a place, as in conditions.t = 0=u = 1.
func assignment(text string) int {
	for i := 1; i < len(text) && takesPlaces(text); i++ {
		if text[i] == '=' && !strings.ContainsRune(" <>", rune(text[i-1])) {
			return i
		}
	}
	return strings.Index(text, "=")
}

func takesPlaces(key string) bool {
	return strings.HasPrefix(key, "conditions.") || strings.HasPrefix(key, "train.weights.") || strings.HasPrefix(key, "train.points.")
}

// splitPath cuts a key at its dots, other than those in a place such as x = 0.5.
func splitPath(key string, at Position) []*item {
	const deepest = 10
	parts := deepest
	if takesPlaces(key) {
		parts = 2
		if strings.HasPrefix(key, "train.") {
			parts = 3
		}
	}
	var path []*item
	for _, part := range strings.SplitN(key, ".", parts) {
		path = append(path, &item{kind: scalar, at: at, text: strings.TrimSpace(part)})
		at.Column += column(part, len(part))
	}
	return path
}

// set returns a copy of old with the value at path[depth:]. Aliases share items, so none is changed in place.
func (s *source) set(old *item, path []*item, depth int, value *item) *item {
	if depth == len(path) {
		return value
	}
	key := path[depth]
	made := item{kind: mapping, at: key.at}
	short := map[string]string{"constants": "value", "domain": "range", "parameters": "range"}[path[0].text]
	switch {
	case old.is(broken):
		return old
	case old.is(mapping):
		made = *old
	case old != nil && depth == 2 && short != "":
		made.entries = []entry{{&item{kind: scalar, at: old.at, text: short}, old}}
	case old.is(list):
		n, err := strconv.Atoi(key.text)
		if err != nil || n < 1 || n > len(old.items) {
			s.fail(key.at, fmt.Sprintf("%s is a list, which has no item %s", path[depth-1].text, key.text), fmt.Sprintf("give a number from 1 to %d, or set the whole list", len(old.items)))
			return old
		}
		made = *old
		made.items = slices.Clone(old.items)
		made.items[n-1] = s.set(old.items[n-1], path, depth+1, value)
		return &made
	}
	made.entries = slices.Clone(made.entries)
	i := slices.IndexFunc(made.entries, func(e entry) bool { return compact(e.key.text) == compact(key.text) })
	if i < 0 {
		i, made.entries = len(made.entries), append(made.entries, entry{key: key})
	}
	made.entries[i].value = s.set(made.entries[i].value, path, depth+1, value)
	return &made
}

// without returns a copy of the document that lacks one name of a section.
func without(root *item, section, name string) *item {
	i, j := root.find(section), root.get(section).find(name)
	if j < 0 {
		return root
	}
	made, rest := *root, *root.get(section)
	made.entries, rest.entries = slices.Clone(root.entries), slices.Delete(slices.Clone(rest.entries), j, j+1)
	if made.entries[i].value = &rest; len(rest.entries) == 0 {
		made.entries = slices.Delete(made.entries, i, i+1)
	}
	return &made
}

// compact removes the spaces from text, so that t=0 and t = 0 compare equal.
func compact(text string) string { return strings.Join(strings.Fields(text), "") }
