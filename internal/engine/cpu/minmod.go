package cpu

import (
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/kernel"
)

// Minmod is the one of three numbers that is nearest to 0 if all have one sign, and else 0. Slope limiters
// are made of it. It is not in the table of functions, and has no derivative.
var Minmod = &expr.Function{Name: "minmod", Arity: 3, Value: func(a expr.Args) float64 {
	return max(min(a[0], a[1], a[2]), min(max(a[0], a[1], a[2]), 0))
}}

func init() { vectorOps[Minmod.Name] = kernel.Minmod }
