// Geometry times loading an STL of a torus and drawing points in it, at two sizes.
//
//	go run ./bench/geometry
package main
