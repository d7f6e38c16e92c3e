// Package problem reads a problem file into a checked Problem, whose equations
// are scalar formulas, or else reports all of the file's mistakes at once.
//
// The types are in the files problem*.go, and read.go takes the steps in order. The other
// files come in families, by the first word of their names:
//
//   - keys: the keys of the file with their help, from which the manual's tables and the schema are made.
//   - domain, unknowns, equations, data, train and so on: the key of that name.
//   - places: where conditions hold.
//   - materials: the parts that jumps divide the domain into, and what joins them.
//   - nonlocal: integrals, fractional derivatives and values at other places.
//   - minimize: from an objective to the equations of its stationary points.
//   - check: the mistakes that show only in the whole problem.
//   - probe: formulas at random spots, by which checks find what symbols do not show.
package problem
