// Package cusource prints compiled programs as CUDA C++.
//
// One kernel takes a tile of points through a whole program, forward and in
// reverse. A layer's products run on the tensor cores, and its formula is applied
// to their results in registers. The files *.cu hold what is the same for every
// problem, and no formula of a network, an equation or an optimizer.
package cusource
