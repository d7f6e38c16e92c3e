package main

import "math/big"

// Coefficients come from Taylor series by Chebyshev economization. The
// arithmetic is exact, so every machine generates the same bits.

// taylorTerms takes every series here well past float64 on its interval.
const taylorTerms = 20

var (
	ln2 = new(big.Rat).Mul(big.NewRat(2, 1), oddSeries(3, 1))
	// Machin's formula.
	pi = new(big.Rat).Sub(
		new(big.Rat).Mul(big.NewRat(16, 1), oddSeries(5, -1)),
		new(big.Rat).Mul(big.NewRat(4, 1), oddSeries(239, -1)))
)

// oddSeries returns atanh(1/n) if sign is 1 and atan(1/n) if it is -1, to over 200 bits.
func oddSeries(n, sign int64) *big.Rat {
	sum, power := new(big.Rat), big.NewRat(1, n)
	for k := range int64(70) {
		sum.Add(sum, new(big.Rat).Mul(power, big.NewRat(1, 2*k+1)))
		power.Mul(power, big.NewRat(sign, n*n))
	}
	return sum
}

// split returns numbers of precision p, largest first, whose sum is nearly x.
func split(p precision, x *big.Rat, count int) []float64 {
	rest := new(big.Rat).Set(x)
	parts := make([]float64, count)
	for i := range parts {
		narrow, _ := rest.Float32()
		wide, _ := rest.Float64()
		parts[i] = byPrecision(p, float64(narrow), wide)
		rest.Sub(rest, new(big.Rat).SetFloat64(parts[i]))
	}
	return parts
}

// expTail approximates (exp r - 1 - r)/r² for |r| ≤ ln(2)/2.
func expTail(terms int) []float64 {
	return economize(func(k int) *big.Rat { return overFactorial(1, k+2) }, big.NewRat(-347, 1000), big.NewRat(347, 1000), terms)
}

// quarterPiSquared is (π/4)², with room for a quadrant that was rounded the wrong way.
var quarterPiSquared = big.NewRat(63, 100)

// sinTail approximates (sin r - r)/r³ as a polynomial in r².
func sinTail(terms int) []float64 {
	return economize(func(k int) *big.Rat { return overFactorial(-alternate(k), 2*k+3) }, new(big.Rat), quarterPiSquared, terms)
}

// cosTail approximates (cos r - 1 + r²/2)/r⁴ as a polynomial in r².
func cosTail(terms int) []float64 {
	return economize(func(k int) *big.Rat { return overFactorial(alternate(k), 2*k+4) }, new(big.Rat), quarterPiSquared, terms)
}

// atanhTail approximates 2(atanh s - s)/s³ as a polynomial in s², for |s| ≤ 3 - 2√2.
func atanhTail(terms int) []float64 {
	return economize(func(k int) *big.Rat { return big.NewRat(2, int64(2*k+3)) }, new(big.Rat), big.NewRat(295, 10000), terms)
}

// cothTail approximates (r coth r - 1)/r² as a polynomial in r², for |r| ≤ ln(2)/4.
func cothTail(terms int) []float64 {
	// Long division of the series of cosh r by that of sinh(r)/r.
	var quotient []*big.Rat
	for k := range taylorTerms + 1 {
		next := overFactorial(1, 2*k)
		for j, earlier := range quotient {
			next.Sub(next, new(big.Rat).Mul(earlier, overFactorial(1, 2*(k-j)+1)))
		}
		quotient = append(quotient, next)
	}
	return economize(func(k int) *big.Rat { return quotient[k+1] }, new(big.Rat), big.NewRat(301, 10000), terms)
}

func alternate(k int) int64 { return int64(1 - k%2*2) }

func overFactorial(numerator int64, n int) *big.Rat {
	return new(big.Rat).SetFrac(big.NewInt(numerator), new(big.Int).MulRange(1, int64(n)))
}

// economize shortens a power series to the given number of terms. It cancels
// each higher term with a multiple of the Chebyshev polynomial of that degree,
// which is the change that is smallest on [low, high].
func economize(coefficient func(k int) *big.Rat, low, high *big.Rat, terms int) []float64 {
	series := make([]*big.Rat, taylorTerms)
	for k := range series {
		series[k] = coefficient(k)
	}
	basis := chebyshev(low, high)
	for degree := taylorTerms - 1; degree >= terms; degree-- {
		multiple := new(big.Rat).Quo(series[degree], &basis[degree][degree])
		for k := range degree {
			series[k].Sub(series[k], new(big.Rat).Mul(multiple, &basis[degree][k]))
		}
	}
	rounded := make([]float64, terms)
	for k := range rounded {
		rounded[k], _ = series[k].Float64()
	}
	return rounded
}

// chebyshev returns the coefficients of the Chebyshev polynomials of [low, high],
// from T₀ = 1, T₁ = u and Tₙ = 2u Tₙ₋₁ - Tₙ₋₂, where u maps the interval to [-1, 1].
func chebyshev(low, high *big.Rat) *[taylorTerms][taylorTerms]big.Rat {
	t := new([taylorTerms][taylorTerms]big.Rat)
	width := new(big.Rat).Sub(high, low)
	t[0][0].SetInt64(1)
	t[1][0].Add(low, high).Quo(&t[1][0], width).Neg(&t[1][0])
	t[1][1].Quo(big.NewRat(2, 1), width)
	for n := 2; n < taylorTerms; n++ {
		for k := range n + 1 {
			c := t[n][k].Mul(&t[1][0], &t[n-1][k])
			if k > 0 {
				c.Add(c, new(big.Rat).Mul(&t[1][1], &t[n-1][k-1]))
			}
			c.Add(c, c).Sub(c, &t[n-2][k])
		}
	}
	return t
}
