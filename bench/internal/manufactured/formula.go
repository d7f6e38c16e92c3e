package manufactured

import (
	"math"
	"math/cmplx"
	"strconv"
)

type operation int

const (
	opNumber operation = iota
	opAxis
	opSum
	opProduct
	opPower
	opCall
	opNamed
)

// formula is a complex function of real axes.
type formula struct {
	op operation
	// number is the value of a number, the constant of a sum or product, or an exponent.
	number complex128
	axis   int
	name   string
	args   []*formula
	slopes map[int]*formula
}

var functions = map[string]func(complex128) complex128{
	"sin": cmplx.Sin, "cos": cmplx.Cos, "exp": cmplx.Exp, "log": cmplx.Log, "conj": cmplx.Conj,
	"tanh": func(z complex128) complex128 { return complex(math.Tanh(real(z)), 0) },
}

// rounded keeps so many digits.
func rounded(value float64, digits int) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
	return value
}

// tidy drops the digits that are only rounding, so that a number is what its short text says.
func tidy(z complex128) complex128 { return complex(rounded(real(z), 15), rounded(imag(z), 15)) }

func literal(z complex128) *formula { return &formula{op: opNumber, number: tidy(z)} }

func num(value float64) *formula { return literal(complex(value, 0)) }

// named is what an equation writes as a text of its own, such as lap(u), and whose value at the solution is given.
func named(text string, value *formula) *formula {
	return &formula{op: opNamed, name: text, args: []*formula{value}}
}

func add(terms ...*formula) *formula {
	sum := &formula{op: opSum}
	for _, term := range terms {
		if term.op == opNumber || term.op == opSum {
			sum.number, sum.args = tidy(sum.number+term.number), append(sum.args, term.args...)
		} else {
			sum.args = append(sum.args, term)
		}
	}
	return sum.orSimpler(0)
}

func mul(factors ...*formula) *formula {
	product := &formula{op: opProduct, number: 1}
	for _, factor := range factors {
		if factor.op == opNumber || factor.op == opProduct {
			product.number, product.args = product.number*factor.number, append(product.args, factor.args...)
		} else {
			product.args = append(product.args, factor)
		}
	}
	if product.number = tidy(product.number); product.number == 0 {
		return num(0)
	}
	return product.orSimpler(1)
}

func (f *formula) orSimpler(neutral complex128) *formula {
	switch {
	case len(f.args) == 0:
		return literal(f.number)
	case len(f.args) == 1 && f.number == neutral:
		return f.args[0]
	}
	return f
}

func times(factor float64, f ...*formula) *formula { return mul(num(factor), mul(f...)) }

func plus(constant float64, f *formula) *formula { return add(num(constant), f) }

func sub(a, b *formula) *formula { return add(a, times(-1, b)) }

func pow(base *formula, exponent float64) *formula {
	switch {
	case exponent == 1:
		return base
	case base.op == opNumber:
		return literal(raise(base.number, exponent))
	}
	return &formula{op: opPower, number: complex(exponent, 0), args: []*formula{base}}
}

// raise takes powers of real numbers only.
func raise(base complex128, exponent float64) complex128 {
	return complex(math.Pow(real(base), exponent), 0)
}

func call(name string, arg *formula) *formula {
	if arg.op == opNumber {
		return literal(functions[name](arg.number))
	}
	return &formula{op: opCall, name: name, args: []*formula{arg}}
}

// slope returns the derivative along an axis, without names.
func (f *formula) slope(axis int) *formula {
	if f.slopes == nil {
		f.slopes = map[int]*formula{}
	}
	if f.slopes[axis] == nil {
		f.slopes[axis] = f.differentiate(axis)
	}
	return f.slopes[axis]
}

func (f *formula) differentiate(axis int) *formula {
	var terms []*formula
	switch f.op {
	case opAxis:
		if f.axis == axis {
			return num(1)
		}
	case opSum, opNamed:
		for _, arg := range f.args {
			terms = append(terms, arg.slope(axis))
		}
	case opProduct:
		for i, arg := range f.args {
			terms = append(terms, mul(literal(f.number), mul(f.args[:i]...), arg.slope(axis), mul(f.args[i+1:]...)))
		}
	case opPower:
		return times(real(f.number), pow(f.args[0], real(f.number)-1), f.args[0].slope(axis))
	case opCall:
		z, inner := f.args[0], f.args[0].slope(axis)
		switch f.name {
		case "sin":
			return mul(call("cos", z), inner)
		case "cos":
			return times(-1, call("sin", z), inner)
		case "exp":
			return mul(f, inner)
		case "log":
			return mul(pow(z, -1), inner)
		case "tanh":
			return mul(sub(num(1), pow(f, 2)), inner)
		case "conj":
			return call("conj", inner)
		}
	}
	return add(terms...)
}

// resolved returns the formula with names replaced by their values, and some axes by numbers.
func (f *formula) resolved(pins map[int]float64) *formula {
	done := map[*formula]*formula{}
	var visit func(*formula) *formula
	visit = func(f *formula) *formula {
		if done[f] != nil {
			return done[f]
		}
		result, args := f, make([]*formula, len(f.args))
		for i, arg := range f.args {
			args[i] = visit(arg)
		}
		switch f.op {
		case opAxis:
			if value, pinned := pins[f.axis]; pinned {
				result = num(value)
			}
		case opSum:
			result = add(literal(f.number), add(args...))
		case opProduct:
			result = mul(literal(f.number), mul(args...))
		case opPower:
			result = pow(args[0], real(f.number))
		case opCall:
			result = call(f.name, args[0])
		case opNamed:
			result = args[0]
		}
		done[f] = result
		return result
	}
	return visit(f)
}

func (f *formula) at(point []float64) complex128 {
	value := f.number
	switch f.op {
	case opAxis:
		return complex(point[f.axis], 0)
	case opSum, opNamed:
		for _, arg := range f.args {
			value += arg.at(point)
		}
	case opProduct:
		for _, arg := range f.args {
			value *= arg.at(point)
		}
	case opPower:
		return raise(f.args[0].at(point), real(f.number))
	case opCall:
		return functions[f.name](f.args[0].at(point))
	}
	return value
}
