// Package network describes architectures as graphs of matrix products and
// pointwise formulas, and solutions as formulas of their outputs. It holds no
// weights and computes nothing: all networks of a solution index one weight vector.
package network
