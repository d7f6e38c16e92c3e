package classic

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/expr"
)

// waves bounds the eigenvalues of the flux's derivative by the conserved quantities.
type waves struct {
	slowest, fastest *expr.Node
	// gas is nil unless the system is like Euler's.
	gas *gas
}

// gas is a system whose fluxes are U*velocity, plus the pressure for momentum and its work for energy.
type gas struct {
	density, velocity, pressure *expr.Node
	// These index the equations. Energy is -1 if there is none.
	momentum, energy int
}

// alikeEigenvalues is the relative error of an eigenvalue, which a multiple one takes to the root of rounding.
const alikeEigenvalues = 1e-6

func (l *Laws) findWaves() error {
	convection, diffusion := l.overMass(l.jacobian(l.flux, l.w)), l.overMass(l.jacobian(l.diffusive, l.slopes))
	if convection == nil {
		return l.refuseSystem("the quantities under dt do not determine all unknowns", useSolve)
	}
	l.diffusivity, l.stiffness = l.radius(diffusion), l.radius(l.overMass(l.jacobian(l.source, l.w)))
	// Explicit steps need the eigenvalues of diffusion near the negative axis.
	if l.atAllSamples(diffusion, func(value complex128, size float64) bool {
		return real(value)+math.Abs(imag(value)) > alikeEigenvalues*size
	}) {
		return l.refuseSystem("the second derivatives disperse waves or diffuse backward in time, which the classical methods cannot follow", "check their signs, or "+useSolve)
	}
	if l.atAllSamples(convection, func(value complex128, size float64) bool {
		return math.Abs(imag(value)) > math.Sqrt(alikeEigenvalues)*size
	}) {
		return l.refuseSystem("the system is not hyperbolic: its wave speeds at the initial values are not real", "check the signs of the fluxes, or "+useSolve)
	}
	if speeds := l.diagonal(convection); speeds != nil {
		l.slowest, l.fastest = l.extreme("min", speeds...), l.extreme("max", speeds...)
	} else {
		l.boundSpeeds(convection)
	}
	return nil
}

// spectra returns the eigenvalues at each sample.
func (l *Laws) spectra(m matrix) (spectra [][]complex128) {
	for _, entries := range sampled(l.samples, slices.Concat(l.formulas(m)...)...) {
		var eigen mat.Eigen
		if eigen.Factorize(mat.NewDense(len(m), len(m), entries), mat.EigenNone) {
			spectra = append(spectra, eigen.Values(nil))
		}
	}
	return spectra
}

// atAllSamples reports whether each sample has an eigenvalue that passes a test, given the size of the largest.
func (l *Laws) atAllSamples(m matrix, test func(value complex128, size float64) bool) bool {
	spectra := l.spectra(m)
	for _, values := range spectra {
		size := slices.Max(each(len(values), func(i int) float64 { return cmplx.Abs(values[i]) }))
		if !slices.ContainsFunc(values, func(value complex128) bool { return test(value, size) }) {
			return false
		}
	}
	return len(spectra) > 0
}

// boundSpeeds finds the mean of the speeds, and a bound on their distance from it. The bound is exact if
// only one pair of waves differs from the mean, as in any system of two equations, and in a gas.
func (l *Laws) boundSpeeds(m matrix) {
	g, n := l.g, len(m)
	mean := sum(each(n, func(i int) polynomial { return m[i][i] })...).scaled(1 / float64(n))
	var squares polynomial
	for i := range m {
		m[i][i] = m[i][i].minus(mean)
	}
	for i := range m {
		for j := range m {
			squares = sum(squares, l.times(m[i][j], m[j][i]))
		}
	}
	spectra := l.spectra(m)
	symmetric, onePair := len(spectra) > 0, len(spectra) > 0
	for _, values := range spectra {
		lo, hi, total := 0.0, 0.0, 0.0
		for _, value := range values {
			lo, hi, total = min(lo, real(value)), max(hi, real(value)), total+real(value)*real(value)
		}
		symmetric = symmetric && math.Abs(lo+hi) <= alikeEigenvalues*hi
		onePair = onePair && symmetric && total <= 2*hi*hi*(1+alikeEigenvalues)
	}

	middle := l.formula(mean)
	var reach *expr.Node
	switch {
	case onePair || n == 2:
		square := l.quotient(squares.scaled(0.5))
		if len(squares) > 1 { // where the speeds meet, rounding must not make them complex
			square = g.Add(square, g.Scale(alikeEigenvalues*alikeEigenvalues, g.Square(middle)))
		}
		reach = g.Call("sqrt", square)
		l.gas = l.findGas(mean)
	case symmetric:
		reach = l.powerMean(l.formulas(m), 3, 0.5)
	default:
		reach = l.powerMean(l.formulas(m), 3, 1)
	}
	l.slowest, l.fastest = g.Sub(middle, reach), g.Add(middle, reach)
}

// findGas returns the gas that moves at a velocity, or nil if the fluxes are not those of one.
func (l *Laws) findGas(velocity polynomial) *gas {
	if len(velocity) == 0 {
		return nil
	}
	g, u := l.g, l.formula(velocity)
	var forced []int
	for i := range l.w {
		if !l.alike(l.flux[i], g.Mul(u, l.conserved[i])) {
			forced = append(forced, i)
		}
	}
	if len(forced) > 2 || len(forced) == len(l.w) {
		return nil
	}
	force := func(i int) *expr.Node {
		return l.formula(l.expand(l.flux[i]).minus(l.times(velocity, l.expand(l.conserved[i]))))
	}
	for k, i := range forced {
		found := &gas{l.formula(l.divide(l.expand(l.conserved[i]), velocity)), u, force(i), i, -1}
		if len(forced) == 2 {
			found.energy = forced[1-k]
		}
		// A density that is left with the velocity in it would be 0/0 at rest.
		moves := slices.ContainsFunc(expr.Leaves(expr.Field, u), func(leaf *expr.Node) bool { return !holds(found.density, leaf) })
		negative := slices.ContainsFunc(sampled(l.samples, found.density), func(v []float64) bool { return v[0] <= 0 })
		if moves && !negative && (found.energy < 0 || l.alike(force(found.energy), g.Mul(u, found.pressure))) {
			return found
		}
	}
	return nil
}
