// Command warm measures how much sooner a problem reaches its tolerance from the
// solution of a neighbouring one than from random weights. Run it in the module's root:
//
//	go run ./bench/warm [-seeds 3] [-threads 0] [-only NAME]
package main
