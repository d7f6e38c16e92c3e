// Package cuda runs compiled programs on an NVIDIA GPU.
//
// One kernel does a whole sweep: each block takes tiles of points through their
// program. Blocks leave their own parts of a gradient, which a second kernel adds
// in a fixed order, so the same input gives the same bits on the same model of GPU.
// Before a system first does a kind of work, it checks itself against the CPU.
package cuda
