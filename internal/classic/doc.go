// Package classic solves one-dimensional systems of balance laws
//
//	dt(U(w)) + dx(F(w) + D(w, w_x)) = S(w)
//
// by finite volumes or discontinuous Galerkin elements. Read finds U, F, D and S in a
// problem's equations, and derives from them the unknowns w as functions of U, and the
// wave speeds. Solve composes these formulas with those of a scheme, and runs them on
// the vector engine with the cells in the lanes.
package classic
