// Package mpi joins the processes that mpiexec or srun has started. It loads
// MPICH or Open MPI at run time, so the program builds and starts without them.
//
// A call that fails after Join ends the whole job, which is MPI's own default.
package mpi
