// Diagnose scores gridless.Diagnose on ten models. Each is solved, sampled on a grid with noise, and then
// diagnosed twice: with a term left out, and complete. Two are also diagnosed from u_t = 0.
//
//	go run ./bench/diagnose [-noise 0.01] [-seed 0] [NAME...]
//
// A row passes if just the right terms are named, each with its coefficient within 5%.
package main
