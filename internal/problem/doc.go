// Package problem reads a problem file into a checked Problem, whose equations
// are scalar formulas, or else reports all of the file's mistakes at once.
//
// Reading goes in three steps: the YAML becomes a tree of items with positions;
// each key's items become part of the Problem; and checks that need the whole
// problem, or numbers from sampling it, come last.
package problem
