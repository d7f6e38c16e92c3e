// Command magill follows the study of Magill, Qureshi and de Haan (2018) on a family of Poisson problems:
// which hidden layers stay the same across the family and across seeds, how the weights
// spread across seeds, and what taking layers over from another problem gains.
//
//	go run ./examples/magill -size quick
//
// It prints its tables as Markdown. docs/studies/layers.md describes the results.
package main
