// Conditions solves the problems of this folder with their conditions left to the
// loss, built in by formulas, and built in by small networks, and prints the medians over seeds.
//
//	go run ./bench/conditions -tolerance 1e-5 bench/conditions/*.yaml
package main
