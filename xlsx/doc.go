// Package xlsx lets problems read their tables and data from Excel workbooks. Import it for that effect:
//
//	import _ "github.com/gridless-pde/gridless/xlsx"
//
// It is a package of its own so that other programs do not link the library behind it.
package xlsx
