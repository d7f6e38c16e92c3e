package portable

import (
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/model"
)

// WriteONNX writes a graph from "points", of the shape [n, axes], to "values", of the shape [n, columns], all in doubles.
func WriteONNX(w io.Writer, p *model.Program) error {
	const input, output = "points", "values"
	g := &graph{recalled: p.Recalled, literals: map[uint64]string{}, rounded: map[string]float32{}}
	g.speller = newSpeller(g)
	values := g.solution(p, input)
	if err := g.speller.err("ONNX"); err != nil {
		return err
	}
	g.nodes = append(g.nodes, nodeProto("Identity", output, []string{values}, nil))
	var axes []string
	for _, a := range p.Axes {
		axes = append(axes, a.Name)
	}
	_, err := w.Write(modelProto(
		graphProto("solution", g.nodes, g.constants, []message{valueInfo(input, anySize, len(axes))}, valueInfo(output, anySize, len(p.Labels))),
		[][2]string{{"title", p.Title}, {"axes", jsonList(axes)}, {"columns", jsonList(p.Labels)}}))
	return err
}

func jsonList(names []string) string {
	text, _ := json.Marshal(names) // strings always encode
	return string(text)
}

// graph is an ONNX graph that is being built. Its methods take and return the names of
// values. A tensor of a program is a value with a row for each point, and a column for each unit.
type graph struct {
	speller          *speller
	recalled         map[*expr.Function]*model.Program
	nodes, constants []message
	literals         map[uint64]string
	// rounded holds each literal in single precision.
	rounded map[string]float32
	names   int
}

func (g *graph) newName() string {
	g.names++
	return fmt.Sprint("v", g.names)
}

func (g *graph) op(name string, inputs ...string) string { return g.opWith(name, inputs) }

func (g *graph) opWith(name string, inputs []string, attributes ...message) string {
	output := g.newName()
	g.nodes = append(g.nodes, nodeProto(name, output, inputs, attributes))
	return output
}

func (g *graph) numbers(values []float64, shape ...int) string {
	name := g.newName()
	g.constants = append(g.constants, tensorProto(name, onnxDouble, values, shape...))
	return name
}

func (g *graph) integers(values ...int64) string {
	name := g.newName()
	g.constants = append(g.constants, tensorProto(name, onnxInt64, values, len(values)))
	return name
}

func (g *graph) column(of string, index int) string {
	return g.opWith("Gather", []string{of, g.integers(int64(index))}, intAttribute("axis", 1))
}

func (g *graph) join(columns []string) string {
	return g.opWith("Concat", columns, intAttribute("axis", 1))
}

func (g *graph) cast(value string, element int) string {
	return g.opWith("Cast", []string{value}, intAttribute("to", element))
}

// expand repeats a value for each row of another, and over some columns.
func (g *graph) expand(value, like string, columns int) string {
	rows := g.opWith("Shape", []string{like}, intAttribute("end", 1))
	return g.op("Expand", value, g.opWith("Concat", []string{rows, g.integers(int64(columns))}, intAttribute("axis", 0)))
}

// solution hands each point to its piece, and returns a column for each label.
func (g *graph) solution(p *model.Program, points string) string {
	choice, values := g.program(p.Choice, nil, points), g.literal(math.NaN())
	if len(p.Pieces) == 1 {
		return g.op("Where", g.op("Equal", choice, g.literal(0)), g.program(p.Pieces[0].Program, p.Pieces[0].Weights, points), values)
	}
	values, choice = g.expand(values, choice, len(p.Labels)), g.op("Squeeze", choice, g.integers(1))
	for i, piece := range p.Pieces {
		rows := g.op("Transpose", g.op("NonZero", g.op("Equal", choice, g.literal(float64(i)))))
		values = g.op("ScatterND", values, rows, g.program(piece.Program, piece.Weights, g.op("GatherND", points, rows)))
	}
	return values
}

// program returns a column for each formula.
func (g *graph) program(p *compile.Program, weights []float64, points string) string {
	t := translation{graph: g, points: points, weights: weights, matrices: map[compile.Matrix]string{}}
	return t.run(p, func(axis int) string { return g.column(points, axis) })
}

func (g *graph) literal(value float64) string {
	bits := math.Float64bits(value)
	if g.literals[bits] == "" {
		g.literals[bits] = g.numbers([]float64{value})
		g.rounded[g.literals[bits]] = float32(value)
	}
	return g.literals[bits]
}

func (g *graph) arithmetic(kind expr.Kind, a, b string) string {
	// ONNX Runtime drops a factor or an addend that in single precision would change nothing, unless it is disguised.
	switch {
	case kind == expr.Mul && g.rounded[a] == 1:
		return g.op("Neg", g.op("Mul", g.op("Neg", a), b))
	case kind == expr.Add && (g.underflows(a) || g.underflows(b)):
		return g.op("Sum", a, b)
	}
	return g.op(map[expr.Kind]string{expr.Add: "Add", expr.Mul: "Mul", expr.Div: "Div"}[kind], a, b)
}

func (g *graph) underflows(name string) bool {
	value, isLiteral := g.rounded[name]
	return isLiteral && value == 0
}

func (g *graph) element(l *list, index string) string {
	if l.name == "" {
		l.name = g.numbers(l.values, len(l.values))
	}
	return g.op("Gather", l.name, g.cast(index, onnxInt64))
}

// The operators that runtimes have for doubles.
var (
	onnxComparisons = map[string]string{"<": "Less", "<=": "LessOrEqual", "=": "Equal"}
	onnxCalls       = map[string]string{
		"sin": "Sin", "tanh": "Tanh", "exp": "Exp", "log": "Log", "sqrt": "Sqrt", "abs": "Abs", "sign": "Sign", "^": "Pow", "min": "Min", "max": "Max",
	}
)

func (g *graph) call(function string, args []string) string {
	switch {
	case onnxCalls[function] != "":
		return g.op(onnxCalls[function], args...)
	case onnxComparisons[function] != "":
		return g.cast(g.op(onnxComparisons[function], args...), onnxDouble)
	case function == "if":
		return g.op("Where", g.op("Equal", args[0], g.literal(0)), args[2], args[1])
	}
	return ""
}
