// Package gridless solves differential equations with neural networks, and
// says how large the error is.
//
// State a problem with [Load], [Parse] or a [Spec], train with [Solve], and
// evaluate the [Model] with [Model.Func] or [Model.Columns]. [Open] reads a saved
// model. Plots are in the package report, so that a program that only solves
// does not link them.
package gridless
