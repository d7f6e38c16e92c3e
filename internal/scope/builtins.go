package scope

import (
	"math"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// builtin is a function that sees whole vectors. Those that act on each component are in expr's table.
type builtin struct {
	name         string
	fewest, most int
	lower        func(s *Scope, n *syntax.Node, args []Value) Value
	help         string
}

var builtins = []builtin{
	{"diff", 2, 3, (*Scope).diff, "diff(u, x, n): the n-th derivative along an axis; n is 1 if left out"},
	{"grad", 1, 1, (*Scope).grad, "gradient over the space axes; grad(v)[i][j] is the derivative of v[i] along axis j"},
	{"div", 1, 1, (*Scope).div, "divergence; of a matrix, that of each row"},
	{"curl", 1, 1, (*Scope).curl, "curl; in two dimensions a number for a vector, and vec(f_y, -f_x) for a number f"},
	{"lap", 1, 1, (*Scope).lap, "Laplacian"},
	{"hess", 1, 1, (*Scope).hess, "matrix of second derivatives"},
	{"dn", 1, 1, (*Scope).dn, "derivative along the outward normal, in a condition on a boundary"},
	{"vec", 1, math.MaxInt, (*Scope).stack, "vec(a, b, ...): the vector [a, b, ...]; of vectors, the matrix with those rows"},
	{"dot", 2, 2, (*Scope).dot, "dot(a, b): contracts the last index of a with the first of b"},
	{"outer", 2, 2, (*Scope).outer, "outer(a, b): the matrix of a[i]*b[j]"},
	{"norm", 1, 1, (*Scope).norm, "square root of the sum of the squared components"},
	{"sum", 1, 1, (*Scope).sum, "sum of the components"},
	{"prod", 1, 1, (*Scope).prod, "product of the components"},
	{"transpose", 1, 1, (*Scope).transpose, "transpose of a matrix"},
	{"diag", 1, 1, (*Scope).diag, "diagonal of a matrix, or the matrix with a vector as its diagonal"},
	{"trace", 1, 1, (*Scope).matrixTrace, "sum of the diagonal of a matrix"},
	{"re", 1, 1, (*Scope).re, "real part"},
	{"im", 1, 1, (*Scope).im, "imaginary part"},
	{"conj", 1, 1, (*Scope).conj, "complex conjugate"},
	{"eye", 1, 1, (*Scope).eye, "eye(n): the n by n identity matrix"},
}

// Function describes a built-in function.
type Function struct{ Name, Help string }

// Functions lists the functions that users can call.
func Functions() []Function {
	var list []Function
	for _, f := range expr.Functions() {
		if f.Help != "" {
			list = append(list, Function{f.Name, f.Help})
		}
	}
	for _, b := range builtins {
		list = append(list, Function{b.name, b.help})
	}
	return append(list, nonlocalFunctions...)
}

// Usage says how a function is called.
func (s *Scope) Usage(name string) string {
	if symbol := s.symbols[name]; symbol != nil && symbol.Params != nil {
		return "write " + name + "(" + strings.Join(symbol.Params, ", ") + ")"
	}
	for _, f := range Functions() {
		if f.Name == name && strings.HasPrefix(f.Help, name+"(") {
			return "write " + f.Help
		}
	}
	return "write " + name + "(a)"
}
