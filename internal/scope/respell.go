package scope

import (
	"strings"

	"github.com/gridless-pde/gridless/internal/syntax"
)

// respelled writes a name that nothing has, such as one pasted from a paper, with the declared
// names that it looks like. A part that looks like several of them stays as it is.
func (s *Scope) respelled(name string) string {
	plain := syntax.Plain(name)
	switch alike := s.alike[plain]; {
	case len(alike) == 1:
		return alike[0]
	case len(alike) > 1:
		return name
	}
	ambiguous := false
	declared := func(part string) string {
		alike := s.alike[part]
		ambiguous = ambiguous || len(alike) > 1
		if len(alike) == 1 {
			return alike[0]
		}
		return part
	}
	meant := plain
	if base, suffix := cutSuffix(plain); base != "" {
		parts := []string{declared(base), "_"}
		for _, letter := range suffix {
			parts = append(parts, declared(string(letter)))
		}
		meant = strings.Join(parts, "")
	} else if axis, isDerivative := strings.CutPrefix(plain, "d"); isDerivative {
		meant = "d" + declared(axis)
	}
	if ambiguous {
		return name
	}
	return meant
}
