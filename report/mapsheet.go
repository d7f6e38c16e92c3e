package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/gridless-pde/gridless"
)

// Map is a picture of an expression over two axes of a model.
type Map struct {
	Expression string
	// Across and Up name the axes.
	Across, Up string
	// Through is a point of the domain, which fixes the other axes.
	Through []float64
	// Values, if not nil, are drawn in place of the expression, which is then only a title. They are
	// rows of one length from the bottom up, on an even grid that spans both axes.
	Values [][]float64
}

// WriteMapsPNG draws maps of a model row by row, with so many in a row.
func WriteMapsPNG(w io.Writer, m *gridless.Model, caption string, maps []Map, columns int) error {
	if len(maps) == 0 || columns < 1 {
		return fmt.Errorf("cannot draw %d maps in %d columns; give at least one of each", len(maps), columns)
	}
	var panels []panel
	for _, one := range maps {
		expression := one.Expression
		if one.Values != nil {
			expression = "0"
		}
		v, err := newView(m, []string{expression}, quickMapPoints)
		if err != nil {
			return err
		}
		index := func(name string) int {
			return slices.IndexFunc(v.axes, func(a gridless.Axis) bool { return a.Name == name })
		}
		v.across, v.up, v.point = index(one.Across), index(one.Up), one.Through
		if v.across < 0 || v.up < 0 || v.across == v.up {
			return fmt.Errorf("cannot map over %q and %q; name two axes of the model", one.Across, one.Up)
		}
		if !m.Contains(one.Through...) {
			return fmt.Errorf("cannot map through %v; give a point of the domain, with a coordinate for each axis", one.Through)
		}
		if len(v.labels) > 1 {
			return fmt.Errorf("%s has %d components; map one of them", one.Expression, len(v.labels))
		}
		f, err := one.field(v)
		if err != nil {
			return err
		}
		v.labels[0] = one.Expression
		panels = append(panels, v.mapPanel(0, f))
	}
	return page{title: m.Title(), caption: caption, panels: panels, columns: min(columns, len(panels))}.writePNG(w, screenDots)
}

func (m Map) field(v *view) (field, error) {
	if m.Values == nil {
		fields, err := v.fields()
		if err != nil {
			return field{}, err
		}
		return fields[0], nil
	}
	if len(m.Values) < 2 || slices.ContainsFunc(m.Values, func(row []float64) bool { return len(row) < 2 || len(row) != len(m.Values[0]) }) {
		return field{}, fmt.Errorf("cannot map the values of %s; give at least two rows of one length, which is two or more", m.Expression)
	}
	return field{columns: len(m.Values[0]), rows: len(m.Values), values: slices.Concat(m.Values...)}, nil
}
