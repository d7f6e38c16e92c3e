package main

// An operation is a kernel.Op.
type operation struct {
	name     string
	arity    int
	scaled   bool // uses α or β
	periodic bool // is right only up to periodicLimit
	// compute returns the value, or the one register, that holds the result.
	compute func(b *bundle) any
}

var pointwise = []operation{
	{name: "Affine", arity: 1, scaled: true, compute: func(b *bundle) any {
		x := b.load(0)
		b.do("horner", x, b.alpha(), b.beta())
		return x
	}},
	{name: "Add", arity: 2, scaled: true, compute: func(b *bundle) any {
		x := b.times(b.alpha(), 0)
		b.do("mulAdd", x, b.beta(), b.load(1))
		return x
	}},
	{name: "Mul", arity: 2, scaled: true, compute: func(b *bundle) any {
		x := b.times(b.alpha(), 0)
		b.do("horner", x, b.load(1), b.beta())
		return x
	}},
	{name: "MulAdd", arity: 3, scaled: true, compute: func(b *bundle) any {
		x := b.times(b.alpha(), 0)
		b.do("horner", x, b.load(1), b.times(b.beta(), 2))
		return x
	}},
	{name: "MulMulAdd", arity: 4, scaled: true, compute: func(b *bundle) any {
		x := b.times(b.times(b.alpha(), 0), 1)
		b.do("mulAdd", x, b.times(b.beta(), 2), b.load(3))
		return x
	}},
	{name: "Div", arity: 2, scaled: true, compute: func(b *bundle) any {
		return b.apply("div", b.times(b.alpha(), 0), b.load(1))
	}},
	{name: "Fill", scaled: true, compute: func(b *bundle) any { return b.beta() }},
	{name: "Min", arity: 2, compute: extremum("min")},
	{name: "Max", arity: 2, compute: extremum("max")},
	{name: "Less", arity: 2, compute: comparison("less")},
	{name: "LessEqual", arity: 2, compute: comparison("lessEqual")},
	{name: "Equal", arity: 2, compute: comparison("equal")},
	{name: "Select", arity: 3, compute: func(b *bundle) any {
		x := b.load(0)
		b.selectIf(x, x, "notEqual", b.number(0), b.load(1), b.load(2))
		return x
	}},
	{name: "Abs", arity: 1, compute: func(b *bundle) any { return b.abs(b.load(0)) }},
	{name: "Sqrt", arity: 1, compute: func(b *bundle) any { return b.apply("sqrt", b.load(0)) }},
	{name: "Exp", arity: 1, compute: exponential},
	{name: "Log", arity: 1, compute: logarithm},
	{name: "Sin", arity: 1, periodic: true, compute: func(b *bundle) any { return sine(b, 0) }},
	{name: "Cos", arity: 1, periodic: true, compute: func(b *bundle) any { return sine(b, 1) }},
	{name: "Tanh", arity: 1, compute: hyperbolicTangent},
	{name: "Minmod", arity: 3, compute: func(b *bundle) any { return b.minmod(b.load(0), b.load(1), b.load(2)) }},
	{name: "HalfSlope", arity: 3, compute: func(b *bundle) any {
		before, middle, after := b.load(0), b.load(1), b.load(2)
		central := b.apply("sub", after, before)
		b.do("mul", central, central, b.number(0.25))
		b.do("sub", before, middle, before)
		b.do("sub", after, after, middle)
		return b.minmod(before, after, central)
	}},
}

// minmod overwrites x.
func (b *bundle) minmod(x, y, z value) value {
	high := b.apply("max", x, y)
	b.do("max", high, high, z)
	b.do("min", high, high, b.number(0))
	b.do("min", x, x, y)
	b.do("min", x, x, z)
	b.do("max", x, x, high)
	return x
}

// times returns a new value that holds factor times an argument of the step.
func (b *bundle) times(factor any, arg int) value {
	return b.apply("mul", factor, b.addresses(b.args[arg]))
}

func extremum(operation string) func(*bundle) any {
	return func(b *bundle) any {
		x := b.load(0)
		result := b.apply(operation, x, b.load(1))
		b.selectIf(result, x, "notEqual", x, x, result)
		return result
	}
}

func comparison(condition string) func(*bundle) any {
	return func(b *bundle) any {
		x := b.load(0)
		b.selectIf(x, x, condition, b.load(1), b.number(1), b.number(0))
		return x
	}
}
