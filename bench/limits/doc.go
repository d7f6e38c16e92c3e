// Limits runs the command at the edge of each limit that the manual states, with 2 GB of memory.
//
//	go run ./bench/limits [-run PATTERN] [-heavy]
//
// Just past a limit, the input must be refused with its cause within a second of CPU time. At the limit it must be accepted, or be refused
// for the memory that it needs. Inputs with no limit of their own are run at two sizes, and the time may grow at most twice
// as fast as the size. With -heavy it also runs the inputs that take gigabytes of disk, or minutes. The exit code is 1 if any row fails.
package main
