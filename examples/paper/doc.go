// Command paper repeats the study of Michoski, Milosavljevic, Oliver and Hatch
// (arXiv 1905.04351): it trains the problem files in this folder, and makes the
// paper's Tables 1 and 2 and Figures 1 to 14.
//
//	go run ./examples/paper -size quick -out paper.out
//
// Each run is saved as it ends, and is not trained again while its problem stays the same.
// docs/studies/paper.md describes the results.
package main
