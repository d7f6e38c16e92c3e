package problem

import (
	"maps"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/scope"
)

// Names is all that an expression over a solution may refer to. A model file stores it as JSON.
// Its methods are safe for concurrent use.
type Names struct {
	Axes      []Axis              `json:"axes"`
	Unknowns  []string            `json:"unknowns"`
	Constants []Constant          `json:"constants,omitempty"`
	Defines   []Definition        `json:"defines,omitempty"`
	Tables    []*expr.Interpolant `json:"tables,omitempty"`
	Fit       []Fitted            `json:"fit,omitempty"`
	// Radius is the largest typical Remoteness of the region that was solved on unbounded axes.
	Radius float64 `json:"radius,omitempty"`
	// History holds the conditions before the start of time, as typed.
	History []string `json:"history,omitempty"`
	// In holds, by index, the part of the domain that an unknown exists in, as typed.
	In map[int]string `json:"in,omitempty"`
	// Kinks samples the borders between materials.
	Kinks []Kink `json:"kinks,omitempty"`
	// Shapes holds those that have names. A model file stores them apart.
	Shapes map[string]*geometry.Shape `json:"-"`
}

// Constant is a number, vector or matrix, with annealed constants at their final value.
type Constant struct {
	Name string `json:"name"`
	// Shape is empty for a number. The last index runs fastest in Values.
	Shape  []int     `json:"shape,omitempty"`
	Values []float64 `json:"values"`
}

// Definition is an entry of define, or a constant that is complex or depends on a parameter.
type Definition struct {
	Name   string   `json:"name"`
	Params []string `json:"params,omitempty"`
	Text   string   `json:"text"`
}

func (r *reader) names() Names {
	n := Names{Axes: r.Axes, Unknowns: r.fieldNames(), In: r.zoneTexts(), Shapes: r.namedShapes(), Fit: r.fittedNames(), History: r.historyTexts, Kinks: r.kinks}
	for _, d := range r.declarations {
		switch {
		case d.Kind == scope.Constant && !d.Value.Failed() && !d.Value.Uses(expr.Axis, expr.Input):
			c := Constant{Name: d.Name, Shape: append([]int(nil), d.Value.Shape...)}
			for _, part := range r.final(d.Value.Parts...) {
				c.Values = append(c.Values, part.Value)
			}
			n.Constants = append(n.Constants, c)
		case d.Table != nil:
			n.Tables = append(n.Tables, d.Table)
		case d.Body != nil:
			n.Defines = append(n.Defines, Definition{d.Name, d.Params, d.Body.Source})
		}
	}
	return n
}

// Solved returns the name of each formula of a solution that has one, by index.
func (n Names) Solved() map[int]string {
	names := maps.Collect(slices.All(n.Unknowns))
	for _, f := range n.Fit {
		names[f.Field] = f.Name
	}
	return names
}

// Expression returns the components of an expression in a fresh graph, with a
// label for each. A complex one gives both of its parts. Their leaves are expr.Axis and expr.Field. The error is Mistakes.
func (n Names) Expression(text string) (components []*expr.Node, labels []string, err error) {
	r, tree := n.reader(text)
	v, _ := r.lower(tree, nil)
	parts, names := []scope.Value{v}, func(label string) []string { return []string{label} }
	if v.IsComplex() {
		re, im := r.scope.Parts(tree, v)
		parts, names = []scope.Value{re, im}, func(label string) []string { re, im := PartNames(label); return []string{re, im} }
	}
	if slices.ContainsFunc(parts, func(part scope.Value) bool { return !r.free(tree, part, "an expression over the domain", expr.Input) }) {
		return nil, nil, r.Mistakes()
	}
	for i := range v.Parts {
		for _, part := range parts {
			components = append(components, r.settled(tree, part.Parts[i], area{}, false))
		}
		labels = append(labels, names(text+v.Subscript(i))...)
	}
	r.checkIntegrands()
	if r.HasMistakes() {
		return nil, nil, r.Mistakes()
	}
	return components, labels, nil
}

// Number returns the value of a constant expression, such as pi/2. The error is Mistakes.
func (n Names) Number(text string) (float64, error) {
	r, tree := n.reader(text)
	value, ok := r.numberOf(tree, "a number")
	if !ok {
		return 0, r.Mistakes()
	}
	return value, nil
}
