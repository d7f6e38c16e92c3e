// Package optimize lowers the sum of squares of an engine.System. It knows
// nothing of equations or networks. What an optimizer carries from step to step
// is a plain value that its caller owns, so that a run can be saved and resumed.
package optimize
