// Package nvidiatest lets tests run CUDA kernels without a GPU.
//
// It builds stand-ins for the driver, NVRTC, cuBLAS and cuSOLVER with g++, and
// loads them under the real libraries' names. Kernels are then compiled for the
// host, and run by the product's own launch code. New memory holds NaN, guards follow
// it, and a thread runs ahead to its next barrier, so that mistakes show.
package nvidiatest
