// Package quadrature writes integrals and fractional derivatives as means over
// rules of nodes. It cuts a range where the integrand jumps, bends or is
// singular, so that each piece suits a rule of high order.
package quadrature
