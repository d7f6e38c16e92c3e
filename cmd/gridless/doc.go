// Gridless solves the differential equations of a problem file with a neural
// network. It is a thin shell over the package gridless; docs/reference/commands.md is its manual.
package main
