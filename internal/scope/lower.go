package scope

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

func (s *Scope) lower(n *syntax.Node) Value {
	if !s.Afford(n, 1) {
		return Value{}
	}
	switch n.Kind {
	case syntax.Number:
		return Scalar(s.Graph.Const(n.Value))
	case syntax.Name:
		return s.lookup(n, n.Text)
	case syntax.Call:
		return s.checked(n, s.call(n))
	}
	args, ok := s.lowerAll(n.Args)
	switch {
	case !ok:
		return Value{}
	case n.Kind == syntax.List:
		return s.stack(n, args)
	case n.Kind == syntax.Index:
		return s.index(n, args[0], args[1])
	}
	return s.checked(n, s.Each(n, args, func(a []*expr.Node) *expr.Node { return s.operate(n, a) }))
}

// lowerAll goes on after a failure, so that every mistake is reported.
func (s *Scope) lowerAll(trees []*syntax.Node) (values []Value, ok bool) {
	for _, tree := range trees {
		values = append(values, s.lower(tree))
	}
	return values, !slices.ContainsFunc(values, Value.Failed)
}

// checked refuses literals that are not finite, and remembers where a value that could turn out so came from.
func (s *Scope) checked(n *syntax.Node, v Value) Value {
	v = s.normalized(n, v)
	for _, part := range v.Parts {
		if factor, _ := expr.Split(part); !s.untaken && (math.IsNaN(factor) || math.IsInf(factor, 0)) {
			return s.fail(n.Start, syntax.Brief(n.Source)+" is not finite",
				"look for a division by zero, an overflow, or an argument outside a function's range")
		}
	}
	if n.Kind != syntax.Sum && !n.Is("*") && !n.Is("neg") && v.Uses(expr.Axis, expr.Slot, expr.Field) {
		s.trace.origins = append(s.trace.origins, origin{n, v})
	}
	return v
}

func (s *Scope) operate(n *syntax.Node, a []*expr.Node) *expr.Node {
	g := s.Graph
	if n.Kind == syntax.Sum {
		return g.Sum(a...)
	}
	switch n.Text {
	case "neg":
		return g.Neg(a[0])
	case "*":
		if a[0] == a[1] {
			return s.power(a[0], g.Const(2))
		}
		return g.Mul(a[0], a[1])
	case "/":
		return g.Div(a[0], a[1])
	case "^":
		return s.power(a[0], a[1])
	case "<":
		return g.Less(a[0], a[1])
	case ">":
		return g.Less(a[1], a[0])
	case "<=":
		return g.LessEqual(a[0], a[1])
	case ">=":
		return g.LessEqual(a[1], a[0])
	case "=":
		return g.Equal(a[0], a[1])
	case "!=":
		return Not(g, g.Equal(a[0], a[1]))
	case "not":
		return Not(g, a[0])
	case "and":
		return g.If(a[0], truth(g, a[1]), g.Const(0))
	}
	return g.If(a[0], g.Const(1), truth(g, a[1]))
}

// Not returns the formula that is 1 where test is 0, and 0 elsewhere.
func Not(g *expr.Graph, test *expr.Node) *expr.Node {
	switch {
	case test.Calls("<"):
		return g.LessEqual(test.Args[1], test.Args[0])
	case test.Calls("<="):
		return g.Less(test.Args[1], test.Args[0])
	}
	return g.Equal(test, g.Const(0))
}

// truth returns the formula that is 0 where test is, and 1 elsewhere.
func truth(g *expr.Graph, test *expr.Node) *expr.Node {
	if test.Calls("<", "<=", "=") {
		return test
	}
	return g.If(test, g.Const(1), g.Const(0))
}

// call looks for a function of the user's, then a derivative, then a built-in function.
func (s *Scope) call(n *syntax.Node) Value {
	if symbol := s.symbols[n.Text]; symbol != nil && symbol.Params != nil {
		return s.expand(n, symbol)
	}
	if s.Nonlocal != nil && s.isNonlocal(n) {
		return s.Nonlocal(n)
	}
	if axis := s.axis(strings.TrimPrefix(n.Text, "d")); axis != nil && axis.Name != n.Text {
		if args, ok := s.arguments(n, 1, 1); ok {
			return s.Derive(n, args[0], s.use(n, axis))
		}
		return Value{}
	}
	if s.isTraceOfProduct(n) {
		return s.traceOfProduct(n)
	}
	if i := slices.IndexFunc(builtins, func(b builtin) bool { return b.name == n.Text }); i >= 0 {
		if args, ok := s.arguments(n, builtins[i].fewest, builtins[i].most); ok {
			return builtins[i].lower(s, n, args)
		}
		return Value{}
	}
	f := expr.Lookup(n.Text)
	if f == nil || f.Help == "" {
		meant := *n
		if meant.Text = s.respelled(n.Text); meant.Text != n.Text {
			return s.call(&meant)
		}
		return s.unknownFunction(n)
	}
	if f.Name == "min" || f.Name == "max" {
		return s.extreme(n, f)
	}
	args, ok := s.arguments(n, f.Arity, f.Arity)
	if !ok || !s.suitable(n, f, args) {
		return Value{}
	}
	return s.Each(n, args, func(a []*expr.Node) *expr.Node { return s.Graph.Apply(f, a...) })
}

// arguments lowers those of a call, and checks their count.
func (s *Scope) arguments(n *syntax.Node, fewest, most int) ([]Value, bool) {
	if count := len(n.Args); count < fewest || count > most {
		wanted := words.Count(fewest, "argument")
		if most > fewest {
			wanted = fmt.Sprintf("%d or %d arguments", fewest, most)
		}
		s.fail(n.Pos, fmt.Sprintf("%s takes %s, not %d", n.Text, wanted, count), s.Usage(n.Text))
		return nil, false
	}
	if n.Text != "if" {
		return s.lowerAll(n.Args)
	}
	args, outer := []Value{s.lower(n.Args[0])}, s.untaken
	for i, branch := range n.Args[1:] {
		test := args[0]
		s.untaken = outer || test.IsScalar() && test.Parts[0].Kind == expr.Const && test.Parts[0].Is(0) == (i == 0)
		args = append(args, s.lower(branch))
	}
	s.untaken = outer
	return args, !slices.ContainsFunc(args, Value.Failed)
}

// suitable checks the arguments by which f has no derivative.
func (s *Scope) suitable(n *syntax.Node, f *expr.Function, args []Value) bool {
	for i, arg := range args {
		switch {
		case f.Differentiable(i):
		case f.Partial != nil:
			if slices.ContainsFunc(arg.Parts, func(p *expr.Node) bool { return p.Kind != expr.Const || p.Value != math.Trunc(p.Value) }) {
				s.fail(n.Args[i].Start,
					fmt.Sprintf("the order of %s must be a fixed whole number, and %s is not", f.Name, syntax.Brief(n.Args[i].Source)),
					"write a half-whole order with sin, cos and sqrt")
				return false
			}
		case arg.Uses(expr.Field):
			s.fail(n.Args[i].Start, f.Name+" has no derivative, so it cannot take an unknown", "give it axes and constants only")
			return false
		}
	}
	return true
}

// extreme lowers min or max, of the arguments or of the components of a single one.
func (s *Scope) extreme(n *syntax.Node, f *expr.Function) Value {
	var fold func(a []*expr.Node) *expr.Node
	fold = func(a []*expr.Node) *expr.Node {
		if len(a) == 1 {
			return a[0]
		}
		return s.Graph.Apply(f, fold(a[:len(a)/2]), fold(a[len(a)/2:]))
	}
	args, ok := s.lowerAll(n.Args)
	switch {
	case !ok:
		return Value{}
	case len(args) > 1:
		return s.Each(n, args, fold)
	case args[0].IsScalar():
		return s.fail(n.Pos, f.Name+" of a single number has nothing to choose from", "give it several arguments, or a vector")
	}
	return s.reduce(n, args[0], func(parts ...*expr.Node) *expr.Node { return fold(parts) })
}

// expand lowers a call of a function that the user has defined.
func (s *Scope) expand(n *syntax.Node, function *Symbol) Value {
	function.Used = true
	args, ok := s.arguments(n, len(function.Params), len(function.Params))
	if ok && function.Table != nil {
		return s.interpolate(n, function.Table, args)
	}
	if !ok || function.Body == nil || !s.canOpen(n, function) {
		return Value{}
	}
	if size := s.expandedSize(function, 0); size > MaxNodes && !s.Afford(n, size) {
		return Value{}
	}
	outer := s.locals
	s.locals, s.open = bind(function.Params, args), append(s.open, function)
	v := s.lower(function.Body)
	s.locals, s.open = outer, s.open[:len(s.open)-1]
	return v
}

// expandedSize counts the trees that a call of the function visits, so that too many are refused unvisited.
func (s *Scope) expandedSize(function *Symbol, depth int) int {
	var count func(n *syntax.Node) int
	count = func(n *syntax.Node) int {
		size := 1
		if callee := s.symbols[n.Text]; n.Kind == syntax.Call && callee != nil && callee.Params != nil {
			size += s.expandedSize(callee, depth+1)
		}
		for _, a := range n.Args {
			size = min(size+count(a), MaxNodes+1)
		}
		return size
	}
	if function.size == 0 && function.Body != nil && depth < syntax.MaxNesting {
		function.size = 1 // ends a cycle, which canOpen reports
		function.size = count(function.Body)
	}
	return function.size
}
