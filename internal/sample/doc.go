// Package sample draws points: uniform, Sobol, and stratified by cells that
// follow a measure of importance. Every random number is a function of a key and
// an index, so a draw never depends on the draws before it or on threads.
package sample
