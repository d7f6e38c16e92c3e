// Package nvidia calls the CUDA driver, NVRTC, cuBLAS and cuSOLVER. It loads
// them at run time, so the program builds without cgo and starts without them.
package nvidia
