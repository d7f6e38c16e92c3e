// Shocks solves problems with shocks, and tabulates each field's root mean square error at the last
// time, as a share of its range then. The truth is the problem's reference, or else fv2 on fine cells.
//
//	go run ./bench/shocks [-seconds S] FILE...
//	go run ./bench/shocks -scan
//
// With -scan it solves the example sod-gamma, and tabulates its mean squared errors across the range of gamma.
package main
