package main

import (
	"math"
	"math/big"
)

// rounder returns the constant that, added to a small number, rounds it to an
// integer n and leaves n + offset in the low bits of the sum.
func (b *bundle) rounder(offset int) float64 { return float64(3<<(b.mantissaBits-1) + offset) }

// reduce subtracts from x the nearest multiple n of period, carrying the period
// in the given number of parts. It returns n, and a value whose low bits are n + offset.
func (b *bundle) reduce(x value, period *big.Rat, parts, offset int) (n, low value) {
	frequency, _ := new(big.Rat).Inv(period).Float64()
	rounder := b.number(b.rounder(offset))
	low = b.apply("copy", rounder)
	b.do("mulAdd", low, x, b.number(frequency))
	n = b.apply("sub", low, rounder)
	for _, part := range split(b.precision, period, parts) {
		b.do("mulSub", x, n, b.number(part))
	}
	return n, low
}

// exponential uses exp(n ln 2 + r) = 2ⁿ exp(r).
func exponential(b *bundle) any {
	// The clamp lies past overflow and underflow, and lets NaN through.
	limit := byPrecision(b.precision, 110.0, 750.0)
	x := b.load(0)
	b.do("min", x, b.number(limit), x)
	b.do("max", x, b.number(-limit), x)
	n, result := b.reduce(x, ln2, 2, 0)
	b.polynomial(result, x, append([]float64{1, 1}, expTail(byPrecision(b.precision, 5, 10))...))

	// 2ⁿ itself may be out of range, so it is applied in two halves.
	rounder := b.number(b.rounder(b.exponentBias))
	first := b.apply("copy", rounder)
	b.do("mulAdd", first, n, b.number(0.5))
	second := b.apply("sub", rounder, first)
	b.do("add", second, second, n)
	b.do("add", second, second, rounder)
	for _, half := range []value{first, second} {
		b.do("shiftLeft", half, half, literal(b.mantissaBits))
		b.do("mul", result, result, half)
	}
	return result
}

// hyperbolicTangent writes |x| = n ln(2)/2 + r. With q = r coth r, which is a
// short polynomial in r², and h = (2ⁿ - 1)/2, the addition theorem gives
//
//	tanh |x| = (h(q + r) + r) / (h(q + r) + q).
//
// Near zero that is r/q, with nothing to cancel, and it never exceeds 1.
func hyperbolicTangent(b *bundle) any {
	const saturated = 30
	r := b.load(0)
	sign := b.apply("and", r, b.pattern(b.signBit()))
	b.do("xor", r, r, sign)
	b.do("min", r, b.number(saturated), r)
	// One part is enough: its error grows with n, but tanh flattens faster.
	scratch, h := b.reduce(r, new(big.Rat).Mul(ln2, big.NewRat(1, 2)), 1, b.exponentBias-1)
	b.do("shiftLeft", h, h, literal(b.mantissaBits))
	b.do("sub", h, h, b.number(0.5))
	b.do("mul", scratch, r, r)
	q := b.newValue()
	b.polynomial(q, scratch, append([]float64{1}, cothTail(byPrecision(b.precision, 2, 5))...))
	b.do("add", scratch, q, r)
	b.do("mulAdd", r, h, scratch)
	b.do("mulAdd", q, h, scratch)
	b.do("div", r, r, q)
	b.do("or", r, r, sign)
	return r
}

// logarithm writes x = 2ⁿ(1 + f) with 1 + f between √½ and √2. With
// s = f/(2 + f), log(1 + f) = 2 atanh s = f - s(f - s² tail(s²)).
func logarithm(b *bundle) any {
	x := b.load(0)

	// Subnormal numbers are scaled into the normal range first.
	const boost = 64
	smallest := math.Ldexp(1, 1-b.exponentBias)
	f, s := b.apply("mul", x, b.number(1<<boost)), b.newValue()
	b.selectIf(f, x, "less", b.number(smallest), f, x)
	b.selectIf(s, x, "less", b.number(smallest), b.number(b.rounder(b.exponentBias+boost)), b.number(b.rounder(b.exponentBias)))

	rootHalf := b.bits(math.Sqrt2 / 2)
	b.do("addBits", f, f, b.pattern(b.bits(1)-rootHalf))
	n := b.apply("shiftRight", f, literal(b.mantissaBits))
	b.do("or", n, n, b.number(b.rounder(0)))
	b.do("sub", n, n, s)
	b.do("and", f, f, b.pattern(1<<b.mantissaBits-1))
	b.do("addBits", f, f, b.pattern(rootHalf))
	b.do("add", s, f, b.number(1))
	b.do("sub", f, f, b.number(1))
	b.do("div", s, f, s)

	square, tail := b.apply("mul", s, s), b.newValue()
	b.polynomial(tail, square, atanhTail(byPrecision(b.precision, 3, 7)))
	b.do("mul", tail, tail, square)
	b.do("sub", tail, f, tail)
	b.do("mulSub", f, s, tail)
	parts := split(b.precision, ln2, 2)
	b.do("mulAdd", f, n, b.number(parts[1]))
	b.do("mulAdd", f, n, b.number(parts[0]))

	const allOnes = math.MaxUint64 // a NaN in either precision
	b.selectIf(f, x, "less", b.number(math.Inf(1)), f, x)
	zero := b.number(0)
	b.selectIf(f, x, "equal", zero, b.number(math.Inf(-1)), f)
	b.selectIf(f, x, "less", zero, b.pattern(allOnes>>(64-8*b.size)), f)
	return f
}

// periodicLimit is the largest argument for which sine finds the right multiple
// of π/2, and an accurate remainder.
func periodicLimit(p precision) float64 { return byPrecision(p, 1e5, 1e12) }

// sine returns sin(x + quarterTurns·π/2). It evaluates the sine and the cosine
// of the remainder, and picks one and its sign by the quadrant.
func sine(b *bundle, quarterTurns int) value {
	r := b.load(0)
	square, quadrant := b.reduce(r, new(big.Rat).Mul(pi, big.NewRat(1, 2)), 3, quarterTurns)
	b.do("mul", square, r, r)
	tail := b.newValue()
	b.polynomial(tail, square, sinTail(byPrecision(b.precision, 3, 6)))
	b.do("mul", tail, tail, square)
	b.do("mulAdd", r, r, tail)
	cosine := tail
	b.polynomial(cosine, square, append([]float64{1, -0.5}, cosTail(byPrecision(b.precision, 3, 6))...))

	top := 8*b.size - 1
	b.do("selectNegative", r, cosine, r, b.apply("shiftLeft", quadrant, literal(top)))
	b.do("shiftLeft", quadrant, quadrant, literal(top-1))
	b.do("and", quadrant, quadrant, b.pattern(b.signBit()))
	b.do("xor", r, r, quadrant)
	return r
}
