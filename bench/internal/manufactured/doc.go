// Package manufactured makes random problems whose solutions are known. A seed picks an operator, a domain,
// units and a solution; the sources and conditions are derived from them, by a differentiator that shares nothing with the solver's.
//
// Every problem has one solution. Steady operators are coercive or monotone, or lie between two resonances,
// and evolutions get the conditions that their energy estimates ask for. Boundary data never hold the solution's
// formula: they are restricted to their side, or differ from it by a term that vanishes there.
package manufactured
