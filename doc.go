// Package gridless solves differential equations with neural networks, and
// says how large the error is.
//
// # Solving
//
// State a problem with [Load], [Parse] or a [Spec], see how it was understood
// with [Problem.Check], and train with [Solve]. The [Result] says whether the
// tolerance was met, and holds the [Model]. [IsMistake] tells an error in the
// input from one of the system.
//
// # Using a solution
//
// [Model.Func] and [Model.Columns] evaluate any expression of the solution, with
// derivatives and integrals. [Model.Save] and [Open] keep it in a file, and
// [Model.Stats] describes it under uncertain parameters.
//
// # Other questions
//
// [Classic] solves balance laws by finite volumes or discontinuous Galerkin, and
// [Compare] sets those beside networks. [Diagnose] tests equations against data,
// and [CompareLayers] tells how alike some networks are within.
//
// Plots are in the package report and other programs' formats in the package
// export, so that a program that only solves links neither.
package gridless
