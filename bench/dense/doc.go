// Dense times the Gram product and the Cholesky factorization of the normal
// equations, and prints one JSON line a measurement. The script peer.py prints
// the same for SciPy.
//
// The Gram product reuses one panel for all its rows, as training does: the
// whole Jacobian is never held in memory.
package main
