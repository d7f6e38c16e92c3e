// Package cpu runs compiled programs on the processor's vector units.
//
// Each worker takes a tile of points through a whole program in its own small
// arena, which stays in cache. Tiles are grouped into chunks by the size of the
// problem alone, and chunks are added in order, so the same input gives the
// same bits on any number of threads.
package cpu
