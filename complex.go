package gridless

import "github.com/gridless-pde/gridless/internal/problem"

// Fields returns the unknowns as the problem declares them. Unknowns has re(h) and im(h) in place of a complex field h.
func (m *Model) Fields() (names []string) {
	for _, name := range m.inner.Names.Unknowns {
		if field, other := problem.ComplexField(name); other > 0 {
			names = append(names, field)
		} else if other == 0 {
			names = append(names, name)
		}
	}
	return names
}
