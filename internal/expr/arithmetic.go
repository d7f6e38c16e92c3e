package expr

import (
	"math"
	"slices"
)

// Literal factors move outward as formulas are built, so that like terms meet
// and vector code can fold the factors into its instructions.

// Split returns the literal factor of n and the rest. The rest of a literal is nil.
func Split(n *Node) (factor float64, rest *Node) {
	switch n.Kind {
	case Const:
		return n.Value, nil
	case Scale:
		return n.Value, n.Args[0]
	}
	return 1, n
}

// Scale returns factor * a. A nil a counts as 1.
func (g *Graph) Scale(factor float64, a *Node) *Node {
	if a == nil || factor == 0 {
		return g.Const(factor)
	}
	if own, rest := Split(a); rest != a {
		return g.Scale(factor*own, rest)
	}
	if factor == 1 {
		return a
	}
	return g.intern(Node{Kind: Scale, Value: factor}, a)
}

// Neg returns -a.
func (g *Graph) Neg(a *Node) *Node { return g.Scale(-1, a) }

// Add returns a + b.
func (g *Graph) Add(a, b *Node) *Node {
	fa, ra := Split(a)
	fb, rb := Split(b)
	switch {
	case fa == 0:
		return b
	case fb == 0:
		return a
	case ra == rb:
		return g.Scale(fa+fb, ra)
	}
	return g.commutative(Add, a, b)
}

// Sub returns a - b.
func (g *Graph) Sub(a, b *Node) *Node { return g.Add(a, g.Neg(b)) }

// Mul returns a * b.
func (g *Graph) Mul(a, b *Node) *Node {
	fa, ra := Split(a)
	fb, rb := Split(b)
	switch {
	case ra == nil:
		return g.Scale(fa, b)
	case rb == nil:
		return g.Scale(fb, a)
	}
	return g.Scale(fa*fb, g.commutative(Mul, ra, rb))
}

func (g *Graph) commutative(kind Kind, a, b *Node) *Node {
	if a.id > b.id {
		a, b = b, a
	}
	return g.intern(Node{Kind: kind}, a, b)
}

// Div returns a / b.
func (g *Graph) Div(a, b *Node) *Node {
	fa, ra := Split(a)
	fb, rb := Split(b)
	if rb == nil {
		return g.Scale(fa/fb, ra)
	}
	if ra == nil {
		ra = g.Const(1)
	}
	return g.Scale(fa/fb, g.intern(Node{Kind: Div}, ra, rb))
}

// Pow returns a^b.
func (g *Graph) Pow(a, b *Node) *Node {
	const largestUnrolled = 64
	power := b.Value
	switch {
	case b.Kind != Const || a.Kind == Const:
		return g.Apply(pow, a, b)
	case power == 0.5:
		return g.Call("sqrt", a)
	case power != math.Trunc(power) || math.Abs(power) > largestUnrolled:
		return g.Apply(pow, a, b)
	case power < 0:
		return g.Div(g.Const(1), g.Pow(a, g.Const(-power)))
	case power == 0:
		return g.Const(1)
	case math.Mod(power, 2) == 1:
		return g.Mul(a, g.Pow(a, g.Const(power-1)))
	}
	return g.Square(g.Pow(a, g.Const(power/2)))
}

// Square returns a * a.
func (g *Graph) Square(a *Node) *Node { return g.Mul(a, a) }

// Sum adds the terms as a balanced tree, which keeps long sums shallow.
func (g *Graph) Sum(terms ...*Node) *Node { return g.fold(terms, 0, g.Add) }

// Product multiplies the factors as a balanced tree.
func (g *Graph) Product(factors ...*Node) *Node { return g.fold(factors, 1, g.Mul) }

func (g *Graph) fold(nodes []*Node, empty float64, join func(a, b *Node) *Node) *Node {
	switch len(nodes) {
	case 0:
		return g.Const(empty)
	case 1:
		return nodes[0]
	}
	half := len(nodes) / 2
	return join(g.fold(nodes[:half], empty, join), g.fold(nodes[half:], empty, join))
}

// Comparisons give 1 where they hold and 0 elsewhere.

// Less returns a < b.
func (g *Graph) Less(a, b *Node) *Node { return g.Apply(less, a, b) }

// LessEqual returns a <= b.
func (g *Graph) LessEqual(a, b *Node) *Node { return g.Apply(lessEqual, a, b) }

// Equal returns a = b.
func (g *Graph) Equal(a, b *Node) *Node { return g.Apply(equal, a, b) }

// If returns a where test is not zero, and b elsewhere.
func (g *Graph) If(test, a, b *Node) *Node { return g.Apply(choose, test, a, b) }

// Clamp returns x, or the nearer of lo and hi where x lies beyond them.
func (g *Graph) Clamp(x, lo, hi *Node) *Node { return g.Call("min", g.Call("max", x, lo), hi) }

// Call applies the function of the table that has the name.
func (g *Graph) Call(name string, args ...*Node) *Node { return g.Apply(Lookup(name), args...) }

// Apply returns f(args...).
func (g *Graph) Apply(f *Function, args ...*Node) *Node {
	if f == choose {
		switch {
		case args[0].Is(0):
			return args[2]
		case args[0].Kind == Const || args[1] == args[2]:
			return args[1]
		}
	}
	var values Args
	for i, a := range args {
		if a.Kind != Const {
			return g.intern(Node{Kind: Call, Func: f}, args...)
		}
		values[i] = a.Value
	}
	return g.Const(f.Value(values))
}

// CommonFactor writes each of the products as common * rests[i], with as many
// factors in common as they share. Literal factors stay in the rests.
func (g *Graph) CommonFactor(products []*Node) (common *Node, rests []*Node) {
	lists := make([][]*Node, len(products))
	shared := map[*Node]int{}
	for i, p := range products {
		_, rest := Split(p)
		lists[i] = appendFactors(nil, rest)
		counts := map[*Node]int{}
		for _, f := range lists[i] {
			if i == 0 || counts[f] < shared[f] {
				counts[f]++
			}
		}
		shared = counts
	}
	var taken []*Node
	for i, p := range products {
		var kept []*Node
		counts := map[*Node]int{}
		taken = taken[:0]
		for _, f := range lists[i] {
			counts[f]++
			if counts[f] <= shared[f] {
				taken = append(taken, f)
			} else {
				kept = append(kept, f)
			}
		}
		factor, _ := Split(p)
		rests = append(rests, g.Scale(factor, g.Product(kept...)))
	}
	return g.Product(taken...), rests
}

func appendFactors(list []*Node, n *Node) []*Node {
	// Repeated squares have exponentially many factors.
	const mostFactors = 16
	switch {
	case n == nil:
		return list
	case n.Kind == Mul && len(list) < mostFactors:
		return appendFactors(appendFactors(list, n.Args[0]), n.Args[1])
	}
	return append(list, n)
}

// Separate writes the product n as with * without, where with holds the factors
// that use the kinds of leaf. Products of the same such factors give the same with.
func (g *Graph) Separate(n *Node, kinds ...Kind) (with, without *Node) {
	factor, rest := Split(n)
	factors := appendFactors(nil, rest)
	slices.SortFunc(factors, func(a, b *Node) int { return a.id - b.id })
	var using, others []*Node
	for _, f := range factors {
		if f.Uses(kinds...) {
			using = append(using, f)
		} else {
			others = append(others, f)
		}
	}
	return g.Product(using...), g.Scale(factor, g.Product(others...))
}

// Factors returns the distinct formulas whose zeros are those of the roots: their factors, without literals and absolute values.
func Factors(roots ...*Node) []*Node {
	isProduct := func(n *Node) bool { return n.Kind == Mul || n.Kind == Scale || n.Calls("abs") }
	return slices.DeleteFunc(Sorted(roots, func(n *Node) bool { return !isProduct(n) }), isProduct)
}

// Chebyshev returns his polynomials of x, from degree 1 to the given one.
func (g *Graph) Chebyshev(x *Node, degree int) []*Node {
	all := []*Node{g.Const(1), x}
	for n := 1; n < degree; n++ {
		all = append(all, g.Sub(g.Scale(2, g.Mul(x, all[n])), all[n-1]))
	}
	return all[1 : degree+1]
}
