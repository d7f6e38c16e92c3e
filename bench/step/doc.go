// Step times one Adam step of the gridless command beside JAX and PyTorch, on
// the problem files of this folder, which mirror the workloads of the peers'
// step.py. Gridless also trains on initial and boundary points; the peers do not.
//
//	go run ./bench/step -peers DIR -python PATH [WORKLOAD...]
//
// A step's time is that of a long run minus that of a short one, which cancels
// start-up and the writing of results. Without -peers only Gridless is timed.
// With -isa cuda all solvers run on the GPU, the peers through gpu_peer.py.
package main
