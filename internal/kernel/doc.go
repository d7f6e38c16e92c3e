// Package kernel holds the numerical inner loops: matrix products, pointwise
// formulas, and the Gram product and Cholesky factor of the normal equations.
//
// Points lie in the vector lanes. A row is [RowBytes] bytes: one value at each
// point of a tile. A tensor is consecutive rows, one for each unit of a layer,
// and should start on a 64-byte boundary (see [Aligned]).
//
// Each routine exists in plain Go and in assembly written by the program in the
// gen directory. The noasm build tag leaves the assembly out. Results depend on
// the instruction set but never on the number of threads, and nothing but
// constructors allocates. A slice that is too short is a bug in the caller, and
// panics before any memory is touched.
package kernel

//go:generate go run ./gen
