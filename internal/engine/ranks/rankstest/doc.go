// Package rankstest runs ranks as goroutines, so that tests need no MPI.
package rankstest
