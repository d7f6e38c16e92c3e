package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gridless-pde/gridless/internal/syntax"
)

// matcher binds the cells of a header to wanted names.
type matcher struct {
	Request
	// alike holds the wanted names by their plain spelling, and folded by that in lower case.
	alike, folded map[string][]string
}

func newMatcher(q Request) matcher {
	m := matcher{q, map[string][]string{}, map[string][]string{}}
	for _, name := range q.Wanted {
		if plain := syntax.Plain(name); !slices.Contains(m.alike[plain], name) {
			lower := strings.ToLower(plain)
			m.alike[plain], m.folded[lower] = append(m.alike[plain], name), append(m.folded[lower], name)
		}
	}
	return m
}

// unitSuffix matches that of t (s), t[s] and t(s), but not the place in u(x=0).
var unitSuffix = regexp.MustCompile(`\s+\(.*\)$|\s*\[.*\]$|\([^=()]*[\pL%][^=()]*\)$`)

// WithoutUnit returns a cell of a header without a unit in brackets at its end.
func WithoutUnit(cell string) string {
	if !strings.ContainsAny(cell, ")]") {
		return cell
	}
	return unitSuffix.ReplaceAllString(cell, "")
}

// nameIn returns a cell without its unit, unless the brackets belong to a wanted name, as in Re(psi).
func (m matcher) nameIn(cell string) string {
	if m.folded[strings.ToLower(syntax.Plain(cell))] != nil {
		return cell
	}
	return WithoutUnit(cell)
}

// bind returns the wanted name of each cell, or nothing for a cell that is not wanted. A name
// goes to the cells that match it best: by renaming, exactly, without a unit, by its looks, and then in any case.
func (m matcher) bind(header []string) []string {
	bound, taken := make([]string, len(header)), map[string]bool{}
	exact := func(cell string) string {
		if m.Wanted == nil || slices.Contains(m.alike[syntax.Plain(cell)], cell) {
			return cell
		}
		return ""
	}
	for _, match := range []func(i int, cell string) string{
		func(_ int, cell string) string { return m.Rename[cell] },
		func(i int, _ string) string { return m.Rename[strconv.Itoa(i+1)] },
		func(_ int, cell string) string { return m.Rename[WithoutUnit(cell)] },
		func(_ int, cell string) string { return exact(cell) },
		func(_ int, cell string) string { return exact(m.nameIn(cell)) },
		func(_ int, cell string) string {
			if like := m.alike[syntax.Plain(m.nameIn(cell))]; len(like) == 1 {
				return like[0]
			}
			return ""
		},
		func(_ int, cell string) string {
			if like := m.folded[strings.ToLower(syntax.Plain(m.nameIn(cell)))]; len(like) == 1 && !slices.Contains(m.Cased, like[0]) {
				return like[0]
			}
			return ""
		},
	} {
		for i, cell := range header {
			if name := match(i, cell); bound[i] == "" && !taken[name] {
				bound[i] = name
			}
		}
		for _, name := range bound {
			taken[name] = true
		}
	}
	return bound
}

// count returns how many cells of a header are wanted.
func (m matcher) count(header []string) int {
	return len(slices.DeleteFunc(m.bind(header), func(name string) bool { return name == "" }))
}
