package scope

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// A complex formula is one that holds the imaginary unit as a leaf. Vectors and derivatives treat that leaf
// as any constant. After each operation the formula is brought back to the form a + i*b, with a and b real.

// imaginaryUnit is the index of the expr.Input that stands for i.
const imaginaryUnit = -1

// IsImaginaryUnit reports whether a leaf is i.
func IsImaginaryUnit(leaf *expr.Node) bool {
	return leaf.Kind == expr.Input && leaf.Index == imaginaryUnit
}

// IsComplex reports whether a component of v holds i.
func (v Value) IsComplex() bool {
	return v.Uses(expr.Input) && slices.ContainsFunc(expr.Leaves(expr.Input, v.Parts...), IsImaginaryUnit)
}

// Complex returns the number re + i*im, and makes the name i known.
func (s *Scope) Complex(re, im *expr.Node) Value {
	if s.pairs == nil {
		s.pairs, s.moduli = map[*expr.Node]pair{}, map[*expr.Node]bool{}
	}
	return Scalar(s.join(pair{re, im}))
}

func (s *Scope) join(z pair) *expr.Node {
	return s.Graph.Add(z.re, s.Graph.Mul(s.Graph.Input(imaginaryUnit), z.im))
}

// Parts returns the real and the imaginary part of a value. Both fail if it applies a real function to a complex number.
func (s *Scope) Parts(at *syntax.Node, v Value) (re, im Value) {
	re, im = Value{v.Shape, slices.Clone(v.Parts)}, Value{v.Shape, slices.Clone(v.Parts)}
	for i, part := range v.Parts {
		z := s.split(part)
		if z.re == nil {
			return s.fail(at.Start, fmt.Sprintf("%s is not defined for complex numbers", syntax.Brief(at.Source)),
				"apply it to re(...), im(...) or abs(...)"), Value{}
		}
		re.Parts[i], im.Parts[i] = z.re, z.im
	}
	return re, im
}

// normalized brings a value to the form a + i*b.
func (s *Scope) normalized(at *syntax.Node, v Value) Value {
	if s.pairs == nil || !v.Uses(expr.Input) {
		return v
	}
	re, im := s.Parts(at, v)
	for i, part := range re.Parts {
		re.Parts[i] = s.join(pair{part, im.Parts[i]})
	}
	return re
}

func (s *Scope) re(n *syntax.Node, args []Value) Value {
	re, _ := s.Parts(n, args[0])
	return re
}

func (s *Scope) im(n *syntax.Node, args []Value) Value {
	_, im := s.Parts(n, args[0])
	return im
}

func (s *Scope) conj(n *syntax.Node, args []Value) Value {
	re, im := s.Parts(n, args[0])
	return s.Each(n, []Value{re, im}, func(a []*expr.Node) *expr.Node { return s.join(pair{a[0], s.Graph.Neg(a[1])}) })
}

// squaredModulus returns |z|², which for a real formula is its square.
func (s *Scope) squaredModulus(z *expr.Node) *expr.Node {
	return arithmetic{s.Graph}.squaredModulus(s.split(z))
}

// modulus returns the root of a squared modulus, and remembers it for power.
func (s *Scope) modulus(square *expr.Node) *expr.Node {
	root := s.Graph.Call("sqrt", square)
	if s.moduli != nil && root.Kind == expr.Call {
		s.moduli[root] = true
	}
	return root
}

// power takes that of a modulus from its square, so that abs(u)^2 has a slope where u is 0.
func (s *Scope) power(base, exponent *expr.Node) *expr.Node {
	if s.moduli[base] {
		return s.Graph.Pow(base.Args[0], s.Graph.Scale(0.5, exponent))
	}
	return s.Graph.Pow(base, exponent)
}

// split returns the parts of a formula, or a zero pair if it has none.
func (s *Scope) split(n *expr.Node) pair {
	g := s.Graph
	switch {
	case IsImaginaryUnit(n):
		return pair{g.Const(0), g.Const(1)}
	case s.pairs == nil || n.IsLeaf() || !n.Uses(expr.Input):
		return pair{n, g.Const(0)}
	}
	z, known := s.pairs[n]
	if !known {
		z = s.splitOperation(n)
		s.pairs[n] = z
	}
	return z
}

func (s *Scope) splitOperation(n *expr.Node) pair {
	g, c := s.Graph, arithmetic{s.Graph}
	args, reals, isReal := make([]pair, len(n.Args)), make([]*expr.Node, len(n.Args)), true
	for i, arg := range n.Args {
		if args[i] = s.split(arg); args[i].re == nil {
			return pair{}
		}
		reals[i], isReal = args[i].re, isReal && args[i].im.Is(0)
	}
	switch {
	case isReal:
		return pair{g.Like(n, reals...), g.Const(0)}
	case n.Kind == expr.Scale || n.Kind == expr.Mean:
		return pair{g.Like(n, args[0].re), g.Like(n, args[0].im)}
	case n.Kind == expr.Add:
		return c.add(args[0], args[1])
	case n.Kind == expr.Mul:
		return c.mul(args[0], args[1])
	case n.Kind == expr.Div:
		return c.div(args[0], args[1])
	case n.Calls("abs"):
		return pair{s.modulus(c.squaredModulus(args[0])), g.Const(0)}
	case n.Calls("if") && args[0].im.Is(0):
		return pair{g.If(args[0].re, args[1].re, args[2].re), g.If(args[0].re, args[1].im, args[2].im)}
	case n.Calls("^"):
		return c.apply("exp", c.mul(args[1], c.apply("log", args[0])))
	case n.Kind == expr.Call:
		return c.apply(n.Func.Name, args[0])
	}
	return pair{}
}

// pair is a complex formula as two real ones.
type pair struct{ re, im *expr.Node }

// arithmetic builds pairs.
type arithmetic struct{ g *expr.Graph }

func (c arithmetic) number(re, im float64) pair { return pair{c.g.Const(re), c.g.Const(im)} }

func (c arithmetic) add(a, b pair) pair { return pair{c.g.Add(a.re, b.re), c.g.Add(a.im, b.im)} }

func (c arithmetic) mul(a, b pair) pair {
	g := c.g
	return pair{g.Sub(g.Mul(a.re, b.re), g.Mul(a.im, b.im)), g.Add(g.Mul(a.re, b.im), g.Mul(a.im, b.re))}
}

func (c arithmetic) div(a, b pair) pair {
	divisor := b.re
	if !b.im.Is(0) {
		a, divisor = c.mul(a, pair{b.re, c.g.Neg(b.im)}), c.squaredModulus(b)
	}
	return pair{c.g.Div(a.re, divisor), c.g.Div(a.im, divisor)}
}

func (c arithmetic) squaredModulus(z pair) *expr.Node {
	return c.g.Add(c.g.Square(z.re), c.g.Square(z.im))
}

// apply returns the principal value of an elementary function, or a zero pair for any other.
func (c arithmetic) apply(name string, z pair) pair {
	g, one := c.g, c.number(1, 0)
	times := func(re, im float64, z pair) pair { return c.mul(c.number(re, im), z) }
	product := func(ofReal, ofImaginary string) *expr.Node {
		return g.Mul(g.Call(ofReal, z.re), g.Call(ofImaginary, z.im))
	}
	switch name {
	case "exp":
		return pair{product("exp", "cos"), product("exp", "sin")}
	case "sin":
		return pair{product("sin", "cosh"), product("cos", "sinh")}
	case "cos":
		return pair{product("cos", "cosh"), g.Neg(product("sin", "sinh"))}
	case "sinh":
		return pair{product("sinh", "cos"), product("cosh", "sin")}
	case "cosh":
		return pair{product("cosh", "cos"), product("sinh", "sin")}
	case "tan":
		return c.div(c.apply("sin", z), c.apply("cos", z))
	case "tanh":
		return c.div(c.apply("sinh", z), c.apply("cosh", z))
	case "sech":
		return c.div(one, c.apply("cosh", z))
	case "log":
		return pair{g.Scale(0.5, g.Call("log", c.squaredModulus(z))), g.Call("atan2", z.im, z.re)}
	case "log10":
		return times(1/math.Ln10, 0, c.apply("log", z))
	case "sqrt":
		return c.apply("exp", times(0.5, 0, c.apply("log", z)))
	case "asin":
		root := c.apply("sqrt", c.add(one, times(-1, 0, c.mul(z, z))))
		return times(0, -1, c.apply("log", c.add(times(0, 1, z), root)))
	case "acos":
		return c.add(c.number(math.Pi/2, 0), times(-1, 0, c.apply("asin", z)))
	case "atan":
		return times(0, 0.5, c.apply("log", c.div(c.add(one, times(0, -1, z)), c.add(one, times(0, 1, z)))))
	}
	return pair{}
}
