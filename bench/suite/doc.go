// Package suite holds the benchmark problems, one file each, named
// FAMILY-NAME.yaml. They are solved with default settings, so none has a
// network or train key, and each has a closed form for every unknown.
//
// The package has no code of its own. Its test proves that each closed form
// satisfies its file's equations and conditions, so that an error measured
// against it is the solver's. It does the same for ../heldout, whose problems
// were written without running the solver on them.
package suite
