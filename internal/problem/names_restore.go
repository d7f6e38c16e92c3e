package problem

import (
	"maps"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// reader returns one that knows the names, and the tree of the text, which is nil after a mistake.
func (n Names) reader(text string) (*reader, *syntax.Node) {
	r := &restorer{reader: newReader(""), damaged: len(n.Axes) > 2*maxDimensions}
	r.restoreAxes(n.Axes)
	r.restoreUnknowns(n)
	r.restoreValues(n)
	r.restoreTexts(n)
	r.restoreKinks(n.Kinks)
	if r.damaged || r.HasMistakes() {
		blank := newReader("")
		blank.Fail(Position{File: "expression", Line: 1, Column: 1}, "the model's list of names is damaged", "solve the problem again")
		return blank, nil
	}
	return r.reader, r.ParseText("expression", text)
}

// restorer declares the names of a model file, which may be damaged, in a new reader.
type restorer struct {
	*reader
	damaged bool
}

func (r *restorer) restore(symbol scope.Symbol) {
	r.damaged = r.damaged || !syntax.IsName(symbol.Name) || r.scope.Find(symbol.Name) != nil
	if !r.damaged {
		r.scope.Declare(&symbol)
	}
}

func (r *restorer) restoreAxes(axes []Axis) {
	var vectors []string
	components := map[string][]*expr.Node{}
	for i, a := range axes {
		r.restore(scope.Symbol{Name: a.Name, Kind: scope.Axis, Value: scope.Scalar(r.g.Axis(i))})
		if a.Vector != "" && components[a.Vector] == nil {
			vectors = append(vectors, a.Vector)
		}
		components[a.Vector] = append(components[a.Vector], r.g.Axis(i))
	}
	for _, name := range vectors {
		r.restore(scope.Symbol{Name: name, Kind: scope.Axis, Value: scope.Vector(components[name])})
	}
	r.Axes, r.soundDomain = axes, true
	r.scope.SetSpace(r.spaceLeaves())
}

func (r *restorer) restoreUnknowns(n Names) {
	for i, name := range n.Unknowns {
		if symbol := r.fieldSymbol(n.Unknowns, i); symbol != nil {
			r.restore(*symbol)
		}
		r.Unknowns = append(r.Unknowns, Unknown{Name: name, Min: math.Inf(-1), Max: math.Inf(1)})
	}
	isNoAxis := func(axis int) bool { return axis < 0 || axis >= len(n.Axes) }
	for _, f := range n.Fit {
		r.damaged = r.damaged || f.Field < len(n.Unknowns) || slices.ContainsFunc(f.Of, isNoAxis)
		r.restore(scope.Symbol{Name: f.Name, Kind: scope.Fitted, Value: scope.Scalar(r.g.Field(f.Field, ""))})
		r.Unknowns = append(r.Unknowns, Unknown{Name: f.Name, Fitted: true})
	}
}

// restoreValues declares the shapes, constants and tables.
func (r *restorer) restoreValues(n Names) {
	for _, name := range slices.Sorted(maps.Keys(n.Shapes)) {
		r.restore(scope.Symbol{Name: name, Kind: scope.Shape})
		r.shapes[name] = &namedShape{shape: n.Shapes[name], read: true}
	}
	for _, c := range n.Constants {
		r.damaged = r.damaged || !c.valid()
		r.restore(scope.Symbol{Name: c.Name, Kind: scope.Constant, Value: constantValue(r.g, c.Shape, c.Values)})
	}
	for _, t := range n.Tables {
		r.damaged = r.damaged || !t.Valid()
		if !r.damaged {
			r.restore(scope.TableSymbol(t))
		}
	}
}

// restoreTexts parses what is kept as typed: definitions, the parts that unknowns exist in, and histories.
func (r *restorer) restoreTexts(n Names) {
	for _, d := range n.Defines {
		r.restore(scope.Symbol{Name: d.Name, Kind: scope.Define, Params: append([]string(nil),
			d.Params...), Body: r.ParseText("definition of "+d.Name, d.Text)})
	}
	r.zoneTrees = map[int]*syntax.Node{}
	for k, text := range n.In {
		r.zoneTrees[k] = r.ParseText("in of an unknown", text)
	}
	for _, text := range n.History {
		if !r.damaged {
			r.readHistory(nil, document.Text(Position{File: "history", Line: 1, Column: 1}, text))
		}
	}
}

func (r *restorer) restoreKinks(kinks []Kink) {
	r.kinks = kinks
	for _, k := range kinks {
		r.damaged = r.damaged || len(k.Sides[0]) != len(r.Axes) || len(k.Sides[1]) != len(r.Axes)
	}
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
