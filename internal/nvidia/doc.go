// Package nvidia calls the CUDA driver, NVRTC, cuBLAS and cuSOLVER. It loads
// them at run time, so the program builds without cgo and starts without them.
// The build tag static leaves the loader out, and with it all dynamic linking.
package nvidia
