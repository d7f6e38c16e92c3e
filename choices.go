package gridless

import "math"

// Choice is what a selection says of one axis. The zero value is nothing.
type Choice struct {
	// Fixed is set if At gives the axis its Value.
	Fixed bool
	Value float64
	// Count is that of Grid.
	Count int
	// Column is that of Table.
	Column []float64
}

// Choices reads a selection that may leave axes out, and returns a choice for each of Model.Axes.
func (m *Model) Choices(s Selection) ([]Choice, error) {
	open := map[string]coordinates{}
	for _, a := range m.inner.Names.Axes {
		open[a.Name] = coordinates{fixed: math.NaN()}
	}
	points, err := s.points(m.inner.Names, open)
	if err != nil {
		return nil, err
	}
	choices := make([]Choice, len(points.along))
	for i, c := range points.along {
		if choices[i] = (Choice{Count: c.count, Column: c.column}); c.count == 0 && c.column == nil && !math.IsNaN(c.fixed) {
			choices[i] = Choice{Fixed: true, Value: c.fixed}
		}
	}
	return choices, nil
}
