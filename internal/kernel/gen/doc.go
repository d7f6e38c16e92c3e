// Gen writes the assembly of package kernel into the current directory.
//
// Each routine is written once, in the named operations of an instruction set's
// table (see [instructionSet]), and is emitted for every table in both
// precisions. Adding an instruction set takes a table, an entry in
// [architectures], and a test for its CPU feature in package kernel.
package main
