package problem

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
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
	if r.checkIntegrands(); r.HasMistakes() {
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

// reader returns one that knows the names, and the tree of the text, which is nil after a mistake.
func (n Names) reader(text string) (*reader, *syntax.Node) {
	r := newReader("")
	damaged := len(n.Axes) > 2*maxDimensions
	declare := func(symbol scope.Symbol) {
		if damaged = damaged || !syntax.IsName(symbol.Name) || r.scope.Find(symbol.Name) != nil; !damaged {
			r.scope.Declare(&symbol)
		}
	}
	var space []*expr.Node
	var vectors []string
	components := map[string][]*expr.Node{}
	for i, a := range n.Axes {
		axis := r.g.Axis(i)
		if declare(scope.Symbol{Name: a.Name, Kind: scope.Axis, Value: scope.Scalar(axis)}); a.Role == Space {
			space = append(space, axis)
		}
		if components[a.Vector] = append(components[a.Vector], axis); a.Vector != "" && len(components[a.Vector]) == 1 {
			vectors = append(vectors, a.Vector)
		}
	}
	for _, name := range vectors {
		declare(scope.Symbol{Name: name, Kind: scope.Axis, Value: scope.Vector(components[name])})
	}
	r.Axes, r.soundDomain = n.Axes, true
	r.scope.SetSpace(space)
	for i, name := range n.Unknowns {
		if symbol := r.fieldSymbol(n.Unknowns, i); symbol != nil {
			declare(*symbol)
		}
		r.Unknowns = append(r.Unknowns, Unknown{Name: name, Min: math.Inf(-1), Max: math.Inf(1)})
	}
	for _, f := range n.Fit {
		damaged = damaged || f.Field < len(n.Unknowns) || slices.ContainsFunc(f.Of, func(axis int) bool { return axis < 0 || axis >= len(n.Axes) })
		declare(scope.Symbol{Name: f.Name, Kind: scope.Fitted, Value: scope.Scalar(r.g.Field(f.Field, ""))})
		r.Unknowns = append(r.Unknowns, Unknown{Name: f.Name, Fitted: true})
	}
	for _, name := range slices.Sorted(maps.Keys(n.Shapes)) {
		declare(scope.Symbol{Name: name, Kind: scope.Shape})
		r.shapes[name] = &namedShape{shape: n.Shapes[name], read: true}
	}
	for _, c := range n.Constants {
		damaged = damaged || !c.valid()
		declare(scope.Symbol{Name: c.Name, Kind: scope.Constant, Value: constantValue(r.g, c.Shape, c.Values)})
	}
	for _, t := range n.Tables {
		if damaged = damaged || !t.Valid(); !damaged {
			declare(scope.TableSymbol(t))
		}
	}
	for _, d := range n.Defines {
		declare(scope.Symbol{Name: d.Name, Kind: scope.Define, Params: append([]string(nil), d.Params...), Body: r.ParseText("definition of "+d.Name, d.Text)})
	}
	r.kinks = n.Kinks
	for _, k := range n.Kinks {
		damaged = damaged || len(k.Sides[0]) != len(n.Axes) || len(k.Sides[1]) != len(n.Axes)
	}
	r.zoneTrees = map[int]*syntax.Node{}
	for k, text := range n.In {
		r.zoneTrees[k] = r.ParseText("in of an unknown", text)
	}
	for _, text := range n.History {
		if !damaged {
			r.readHistory(nil, document.Text(Position{File: "history", Line: 1, Column: 1}, text))
		}
	}
	if damaged || r.HasMistakes() {
		r = newReader("")
		r.Fail(Position{File: "expression", Line: 1, Column: 1}, "the model's list of names is damaged", "solve the problem again")
		return r, nil
	}
	return r, r.ParseText("expression", text)
}

func (c Constant) valid() bool {
	count := 1
	for _, size := range c.Shape {
		if size < 1 || size > len(c.Values)/count {
			return false
		}
		count *= size
	}
	return count == len(c.Values) && !slices.ContainsFunc(c.Values, num.NotFinite)
}

// Print returns a formula of the problem as a user would type it.
func (p *Problem) Print(n *expr.Node) string {
	return expr.Print(n, func(leaf *expr.Node) string {
		switch i := leaf.Index; {
		case leaf.Kind == expr.Axis && i < len(p.Axes):
			return p.Axes[i].Name
		case leaf.Kind == expr.Slot && i < len(p.Annealed):
			return p.Annealed[i].Name
		case leaf.Kind == expr.Field && i < len(p.Unknowns):
			return p.printDerivative(p.Unknowns[i].Name, leaf.Order)
		case leaf.Kind == expr.Field && i < 2*len(p.Unknowns) && p.Unknowns[i-len(p.Unknowns)].Pieces != nil:
			return "second(" + p.printDerivative(p.Unknowns[i-len(p.Unknowns)].Name, leaf.Order) + ")"
		case leaf.Kind == expr.Input && i >= 0 && i < len(p.Axes) && p.Axes[i].Shape != "":
			return "normal_" + p.Axes[i].Name
		case leaf.Kind == expr.Field:
			return p.printDerivative("net", leaf.Order)
		}
		return "net"
	})
}

func (p *Problem) printDerivative(name string, order expr.Order) string {
	letters, nested := "", name
	for _, axis := range order.Axes() {
		letters, nested = letters+p.Axes[axis].Name, fmt.Sprintf("d%s(%s)", p.Axes[axis].Name, nested)
	}
	if order == "" || utf8.RuneCountInString(letters) > order.Len() {
		return nested
	}
	return name + "_" + letters
}
