package main

// The first vector registers hold constants; the rest are shared out among the
// vectors of a bundle.
const constantRegisters = 3

// A bundle is a few vectors of a row that go through an operation side by side,
// so that the CPU always has independent instructions at hand.
type bundle struct {
	*interpreter
	offset    int // bytes from the start of the row
	values    int
	constants int
}

// A value is one register for each vector of a bundle.
type value []string

// Operations that use α and β use no other constant.
func (in *interpreter) alpha() string { return in.vectors[0] }
func (in *interpreter) beta() string  { return in.vectors[1] }

func (b *bundle) newValue() value {
	first := constantRegisters + b.values*b.interleave
	b.values++
	return b.vectors[first : first+b.interleave]
}

// do emits an operation for each vector. Operands that are not values are common to all.
func (b *bundle) do(operation string, operands ...any) {
	for v := range b.interleave {
		own := make([]any, len(operands))
		for i, operand := range operands {
			own[i] = operand
			if each, ok := operand.(value); ok {
				own[i] = each[v]
			}
		}
		b.emit(operation, own...)
	}
}

// apply returns a new value that holds the result of an operation.
func (b *bundle) apply(operation string, operands ...any) value {
	result := b.newValue()
	b.do(operation, append([]any{result}, operands...)...)
	return result
}

// pattern returns a register with the given bits in each element. It stays
// valid until constantRegisters more have been asked for.
func (b *bundle) pattern(bits uint64) string {
	register := b.vectors[b.constants%constantRegisters]
	b.constants++
	b.emit("broadcast", register, b.constant(bits))
	return register
}

func (b *bundle) number(x float64) string { return b.pattern(b.bits(x)) }

func (b *bundle) signBit() uint64 { return 1 << (8*b.size - 1) }

// addresses returns where the bundle lies in the row at pointer.
func (b *bundle) addresses(pointer string) value {
	var each value
	for v := range b.interleave {
		each = append(each, b.at(pointer, b.offset+v*b.vectorBytes))
	}
	return each
}

// load returns a new value that holds an argument of the step.
func (b *bundle) load(arg int) value { return b.apply("load", b.addresses(b.args[arg])) }

func (b *bundle) store(result any) { b.do("store", b.addresses(b.dst), result) }

// selectIf sets dst to yes where left and right meet the condition, and to no elsewhere.
func (b *bundle) selectIf(dst value, left any, condition string, right, yes, no any) {
	b.do("selectIf", dst, yes, no, left, right, b.expand(condition))
}

// abs clears the signs of x, in place.
func (b *bundle) abs(x value) value {
	b.do("and", x, x, b.pattern(b.signBit()-1))
	return x
}

// polynomial sets dst to the polynomial in x with the given coefficients, lowest first.
func (b *bundle) polynomial(dst, x value, coefficients []float64) {
	last := len(coefficients) - 1
	b.do("copy", dst, b.number(coefficients[last]))
	for i := last - 1; i >= 0; i-- {
		b.do("horner", dst, x, b.number(coefficients[i]))
	}
}
