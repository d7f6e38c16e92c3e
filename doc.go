// Package gridless solves differential equations with neural networks, and
// says how large the error is.
//
// State a problem with [Load], [Parse] or a [Spec], train with [Solve], and
// evaluate the [Model] with [Model.Func] or [Model.Columns]. [Open] reads a saved
// model, and [Model.Stats] describes it under uncertain parameters. Plots are in the
// package report and other programs' formats in the package export, so that a
// program that only solves links neither.
package gridless
