package scope

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// The limits on what expressions expand to.
const (
	MaxNodes = 2_000_000
	MaxOrder = 12
	// maxWork bounds the steps taken, since shared nodes can take many and add nothing to the graph.
	maxWork = 5 * MaxNodes
)

// Kind tells what a name was declared as. Its text suits a message.
type Kind string

// The kinds of symbol.
const (
	Axis     Kind = "an axis"
	Constant Kind = "a constant"
	Unknown  Kind = "an unknown"
	Fitted   Kind = "a fitted number"
	Define   Kind = "a definition"
	Table    Kind = "a table"
	Shape    Kind = "a shape"
)

// Symbol is a declared name. It stands for Body or, if that is nil, for Value.
type Symbol struct {
	Name string
	Kind Kind
	// Params makes it a function, of its Table or else its Body.
	Params []string
	Table  *expr.Interpolant
	Body   *syntax.Node
	Value  Value
	// Finish, if not nil, checks or replaces the value when it is first needed.
	Finish func(Value) Value
	// Used is set once an expression has named the symbol.
	Used bool

	resolved bool
	trace    *Trace
	size     int
}

// Scope holds the names of one problem. It is not safe for concurrent use.
type Scope struct {
	Graph *expr.Graph
	// Report receives each mistake.
	Report func(*syntax.Error)
	// Nonlocal lowers a call that looks at other points: an integral, a fractional derivative, or a value at a place.
	Nonlocal func(call *syntax.Node) Value

	symbols  map[string]*Symbol
	declared []*Symbol
	alike    map[string][]string // the declared names that have each plain spelling
	hasAxes  bool
	space    []*expr.Node

	frame
	open []*Symbol // the symbols being expanded, outermost first
	// pairs, which is nil unless an unknown is complex, holds the parts of formulas. Moduli are the roots that abs has made of them.
	pairs     map[*expr.Node]pair
	moduli    map[*expr.Node]bool
	traits    map[*expr.Node]traits
	work      int
	exhausted bool
	hints     int
}

// frame is what changes on entering a definition.
type frame struct {
	locals map[string]Value
	trace  *Trace
	// untaken is set in a branch that a constant test rules out, where numbers need not be finite.
	untaken bool
}

// New returns a scope with a fresh graph, and the built-in names alone.
func New(report func(*syntax.Error)) *Scope {
	return &Scope{Graph: expr.NewGraph(), Report: report, symbols: map[string]*Symbol{}, alike: map[string][]string{}, traits: map[*expr.Node]traits{}}
}

// Declare adds a symbol, whose name must be new.
func (s *Scope) Declare(symbol *Symbol) {
	s.symbols[symbol.Name] = symbol
	s.declared = append(s.declared, symbol)
	plain := syntax.Plain(symbol.Name)
	s.alike[plain] = append(s.alike[plain], symbol.Name)
}

// Find returns the symbol that has the name, or nil.
func (s *Scope) Find(name string) *Symbol { return s.symbols[name] }

// Names returns the declared names of one kind, in order.
func (s *Scope) Names(kind Kind) []string {
	var names []string
	for _, symbol := range s.declared {
		if symbol.Kind == kind {
			names = append(names, symbol.Name)
		}
	}
	return names
}

// SetSpace says which axes grad and its kin act on, and that the symbols of all axes now have their values.
func (s *Scope) SetSpace(axes []*expr.Node) { s.space, s.hasAxes = axes, true }

// Lower returns the value of a tree, in which the locals hide declared names.
// The normal of a boundary comes out as expr.Input leaves, indexed by axis.
func (s *Scope) Lower(tree *syntax.Node, locals map[string]Value) (Value, *Trace) {
	if tree == nil {
		return Value{}, nil
	}
	outer := s.frame
	defer func() { s.frame = outer }()
	s.frame = frame{locals: locals, trace: &Trace{}}
	return s.lower(tree), s.trace
}

// Resolve returns the value of a symbol. A function has none, but its body is checked.
func (s *Scope) Resolve(symbol *Symbol) Value {
	if symbol.resolved {
		return symbol.Value
	}
	s.open = append(s.open, symbol)
	if symbol.Body != nil {
		symbol.Value, symbol.trace = s.Lower(symbol.Body, bind(symbol.Params, make([]Value, len(symbol.Params))))
	}
	if symbol.Finish != nil {
		symbol.Value = symbol.Finish(symbol.Value)
	}
	s.open = s.open[:len(s.open)-1]
	symbol.resolved = true
	return symbol.Value
}

func bind(names []string, values []Value) map[string]Value {
	locals := map[string]Value{}
	for i, name := range names {
		locals[name] = values[i]
	}
	return locals
}

// canOpen reports whether the symbol can be expanded here, with no cycle and not too deep.
func (s *Scope) canOpen(at *syntax.Node, symbol *Symbol) bool {
	if first := slices.Index(s.open, symbol); first >= 0 {
		var cycle []string
		for _, step := range s.open[first:] {
			cycle = append(cycle, step.Name)
		}
		s.fail(at.Pos, fmt.Sprintf("%s is defined in terms of itself: %s -> %[1]s", symbol.Name, syntax.Brief(strings.Join(cycle, " -> "))),
			"break the cycle; what is only known implicitly is an unknown with an equation")
		return false
	}
	if len(s.open) >= syntax.MaxNesting {
		s.exhaust(at.Pos, fmt.Sprintf("definitions are nested more than %d deep", syntax.MaxNesting), "write the chain in fewer steps")
	}
	return !s.exhausted
}

func (s *Scope) fail(at syntax.Pos, cause, remedy string) Value {
	if !s.exhausted {
		s.Report(&syntax.Error{Pos: at, Cause: cause, Remedy: remedy})
	}
	return Value{}
}

// exhaust reports that a limit is passed, after which everything fails.
func (s *Scope) exhaust(at syntax.Pos, cause, remedy string) {
	s.fail(at, cause, remedy)
	s.exhausted = true
}

// Afford accounts for steps about to be taken on behalf of a tree, and reports whether they are within the limits.
func (s *Scope) Afford(at *syntax.Node, steps int) bool {
	s.work += steps
	if !s.exhausted && (steps > MaxNodes || s.work > maxWork || s.Graph.Len() > MaxNodes) {
		s.exhaust(at.Start, syntax.Brief(at.Source)+" takes the problem past the limit of 2 million operations",
			"use fewer dimensions, lower derivatives or fewer nested definitions")
	}
	return !s.exhausted
}

// lookup returns the value of a name.
func (s *Scope) lookup(n *syntax.Node, name string) Value {
	if v, ok := s.locals[name]; ok {
		return v
	}
	if symbol := s.symbols[name]; symbol != nil {
		return s.use(n, symbol)
	}
	switch name {
	case "pi", "π":
		return Scalar(s.Graph.Const(math.Pi))
	case "normal":
		return s.normal(n)
	case "i":
		if s.pairs != nil {
			return Scalar(s.Graph.Input(imaginaryUnit))
		}
	}
	if base, axes := s.AsDerivative(name); axes != nil {
		v := s.lookup(n, base)
		for _, axis := range axes {
			v = s.Derive(n, v, s.use(n, axis))
		}
		return v
	}
	if meant := s.respelled(name); meant != name {
		return s.lookup(n, meant)
	}
	return s.unknownName(n)
}

func (s *Scope) use(n *syntax.Node, symbol *Symbol) Value {
	symbol.Used = true
	switch {
	case symbol.Params != nil:
		return s.fail(n.Pos, symbol.Name+" is a function", fmt.Sprintf("write %s(%s)", symbol.Name, strings.Join(symbol.Params, ", ")))
	case symbol.Kind == Shape:
		return s.fail(n.Pos, symbol.Name+" is a shape, which has no value",
			"write equations of its own under the name in "+symbol.Name+", or a test such as x^2 + y^2 < 1")
	case symbol.Kind == Axis && !s.hasAxes:
		return s.fail(n.Pos, "the dimension of an axis cannot depend on the axis "+symbol.Name, "use numbers and constants")
	case !symbol.resolved && !s.canOpen(n, symbol):
		return Value{}
	}
	v := s.Resolve(symbol)
	s.trace.include(symbol.trace)
	return v
}

// AsDerivative reads a name such as u_xt, or u' where there is one axis, as a derivative of something that can vary. The axes are nil if it is none.
func (s *Scope) AsDerivative(name string) (base string, axes []*Symbol) {
	base, suffix := cutSuffix(name)
	axes = s.axesOf(suffix)
	if unprimed := strings.TrimRight(name, "'"); unprimed != name && s.soleAxis() != nil {
		base, axes = unprimed, slices.Repeat([]*Symbol{s.soleAxis()}, len(name)-len(unprimed))
	}
	_, local := s.locals[base]
	if symbol := s.symbols[base]; !local && (symbol == nil || symbol.Kind == Constant || symbol.Kind == Fitted || symbol.Kind == Axis) {
		return "", nil
	}
	return base, axes
}

// soleAxis returns the one axis of space or time, or nil if there are several.
func (s *Scope) soleAxis() *Symbol {
	switch time := s.axis("t"); {
	case len(s.space) == 0:
		return time
	case len(s.space) > 1 || time != nil:
		return nil
	}
	for _, symbol := range s.declared {
		if symbol.Kind == Axis && slices.Equal(symbol.Value.Parts, s.space) {
			return symbol
		}
	}
	return nil
}

func cutSuffix(name string) (base, suffix string) {
	if i := strings.LastIndex(name, "_"); i >= 0 {
		return name[:i], name[i+1:]
	}
	return "", ""
}

// axesOf returns the axis that each letter names, or nil if one names none.
func (s *Scope) axesOf(letters string) []*Symbol {
	var axes []*Symbol
	for _, letter := range letters {
		axis := s.axis(string(letter))
		if axis == nil {
			return nil
		}
		axes = append(axes, axis)
	}
	return axes
}

func (s *Scope) axis(name string) *Symbol {
	if symbol := s.symbols[name]; symbol != nil && symbol.Kind == Axis {
		return symbol
	}
	return nil
}
