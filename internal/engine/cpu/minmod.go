package cpu

import "github.com/gridless-pde/gridless/internal/expr"

// Slope limiters are made of these functions, which are not in the table and have no derivatives.
var (
	// Minmod is the one of three numbers that is nearest to 0 if all have one sign, and else 0.
	Minmod = &expr.Function{Name: "minmod", Arity: 3, Value: func(a expr.Args) float64 { return minmod(a[0], a[1], a[2]) }}
	// HalfSlope is half the monotonized central change across the middle one of three cells.
	HalfSlope = &expr.Function{Name: "halfslope", Arity: 3, Value: func(a expr.Args) float64 { return minmod(a[1]-a[0], a[2]-a[1], (a[2]-a[0])/4) }}
)

func minmod(a, b, c float64) float64 { return max(min(a, b, c), min(max(a, b, c), 0)) }
