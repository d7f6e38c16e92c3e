package portable

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/expr"
)

// function is the one that is being printed.
type function struct {
	text      strings.Builder
	depth     int
	variables int
	shapes    []compile.Shape
	declared  []bool
}

func (s *source) line(format string, args ...any) {
	s.text.WriteString("\n" + strings.Repeat(s.indent, s.depth))
	fmt.Fprintf(&s.text, format, args...)
}

// nested prints what body does within a statement.
func (s *source) nested(opening string, body func()) {
	s.line("%s", opening)
	s.depth++
	body()
	if s.depth--; s.closing != "" {
		s.line("%s", s.closing)
	}
}

// program prints a function, and returns its number.
func (s *source) program(p *compile.Program) int {
	const blockNumbers = 1 << 22
	outer, rows := s.function, 1
	defer func() { s.function = outer }()
	s.function = &function{depth: 1, shapes: p.Tensors, declared: make([]bool, len(p.Tensors))}
	for _, shape := range p.Tensors {
		rows += shape.Rows
	}
	s.Block = max(1, min(s.Block, blockNumbers/rows))

	for _, feed := range p.Coordinates {
		s.declare(feed.Tensor)
		s.line(s.assign, s.at(feed.Tensor, ""), fmt.Sprintf("x[%d]", feed.Index))
	}
	s.formula(&p.Draw)
	for _, step := range p.Forward {
		switch step := step.(type) {
		case *compile.Formula:
			s.formula(step)
		case *compile.Gather:
			s.declare(step.To)
			s.line(s.assign, s.at(step.To, strconv.Itoa(step.ToRow)), s.at(step.From, strconv.Itoa(step.FromRow)))
		case *compile.Product:
			s.declare(step.To)
			to, m := tensorName(step.To), step.Weights
			if s.line(s.product, to, tensorName(step.From), m.Offset, m.RowStride, m.Rows, m.Columns); step.Bias != compile.NoBias {
				s.line(s.bias, to, step.Bias, m.Rows)
			}
		case *compile.Integral:
			s.integral(step)
		case *compile.Recall:
			s.recall(step)
		}
	}
	for i, row := range p.Rows {
		s.line(s.assign, fmt.Sprintf("y[%d]", i), s.at(row, ""))
	}
	s.Steps = append(s.Steps, s.text.String())
	return len(s.Steps) - 1
}

func tensorName(t compile.Tensor) string { return fmt.Sprint("t", t) }

// declare makes a tensor of zeros, unless it exists.
func (s *source) declare(t compile.Tensor) {
	switch shape := s.shapes[t]; {
	case s.declared[t]:
	case shape.Wide:
		s.line(s.scalar, tensorName(t))
	default:
		s.line(s.vector, tensorName(t), shape.Rows)
	}
	s.declared[t] = true
}

// at returns a row of a tensor. A tensor of one row serves every row.
func (s *source) at(t compile.Tensor, row string) string {
	switch shape := s.shapes[t]; {
	case shape.Wide:
		return tensorName(t) + s.whole
	case shape.Rows == 1:
		row = "0"
	}
	return tensorName(t) + "[" + row + "]"
}

func (s *source) recall(step *compile.Recall) {
	point, value := fmt.Sprint("point", step.To), fmt.Sprint("value", step.To)
	s.line(s.vector, point, len(step.Point))
	s.line(s.vector, value, 1)
	for axis, coordinate := range step.Point {
		s.line(s.assign, fmt.Sprintf("%s[%d]", point, axis), s.at(coordinate, ""))
	}
	s.line(s.invoke, s.solution(s.Recalled[step.Known]), point, value)
	s.declare(step.To)
	s.line(s.assign, s.at(step.To, ""), value+"[0]")
}

func (s *source) integral(step *compile.Integral) {
	body, nodes := s.program(step.Body), s.list(step.Nodes)
	point, terms := fmt.Sprint("point", step.To[0]), fmt.Sprint("terms", step.To[0])
	s.line(s.vector, point, step.First+step.Width)
	s.line(s.vector, terms, len(step.To))
	for _, feed := range step.Coordinates {
		s.line(s.assign, fmt.Sprintf("%s[%d]", point, feed.Index), s.at(feed.Tensor, ""))
	}
	for _, to := range step.To {
		s.declare(to)
	}
	s.nested(fmt.Sprintf(s.loop, len(step.Nodes)/step.Width), func() {
		for k := range step.Width {
			s.line(s.assign, fmt.Sprintf("%s[%d]", point, step.First+k), fmt.Sprintf("list%d[%d*i+%d]", nodes, step.Width, k))
		}
		s.line(s.invoke, body, point, terms)
		for k, to := range step.To {
			s.line(s.assign, s.at(to, ""), fmt.Sprintf("%s + %s[%d]", s.at(to, ""), terms, k))
		}
	})
}

func (s *source) formula(f *compile.Formula) {
	if len(f.Outputs) == 0 {
		return
	}
	for _, out := range f.Outputs {
		s.declare(out.Tensor)
	}
	body := func() {
		names := map[node]string{}
		for _, in := range f.Inputs {
			names[in.Node] = s.at(in.Tensor, s.row)
		}
		s.variables = 0
		s.speller.spell(f.Nodes(), names)
		for _, out := range f.Outputs {
			s.line(s.assign, s.at(out.Tensor, s.row), names[out.Node])
		}
	}
	switch rows := s.shapes[f.Outputs[0].Tensor].Rows; {
	case s.whole != "":
		body()
	case rows == 1:
		s.nested("{", body)
	default:
		s.nested(fmt.Sprintf(s.loop, rows), body)
	}
}

func (s *source) literal(value float64) string {
	switch text := strconv.FormatFloat(value, 'g', -1, 64); {
	case math.IsNaN(value):
		return s.nan
	case math.IsInf(value, 0):
		return strings.TrimPrefix(text[:1], "+") + s.infinity
	case strings.ContainsAny(text, ".e"):
		return text
	default:
		return text + ".0"
	}
}

func (s *source) variable(format string, args ...any) string {
	s.variables++
	name := fmt.Sprint("v", s.variables)
	s.line(s.let, name, fmt.Sprintf(format, args...))
	return name
}

func (s *source) arithmetic(kind expr.Kind, a, b string) string {
	return s.variable("%s %s %s", a, map[expr.Kind]string{expr.Add: "+", expr.Mul: "*", expr.Div: "/"}[kind], b)
}

func (s *source) element(l *list, index string) string {
	if l.name == "" {
		l.name = fmt.Sprint("list", s.list(l.values))
	}
	return s.variable(s.index, l.name, index)
}

func (s *source) call(function string, args []string) string {
	format, ok := s.calls[function]
	if !ok {
		return ""
	}
	s.Uses[function] = true
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = arg
	}
	return s.variable(format, values...)
}
