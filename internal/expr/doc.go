// Package expr holds scalar formulas as a shared graph, and simplifies,
// differentiates, evaluates, prints and stores them.
//
// Every derivative in Gridless comes from here: those that a user types, an
// activation's Taylor rule, and all adjoints. They rest on one table of
// functions and their partial derivatives.
package expr
