// Many solves this folder's problems in many dimensions with default settings, and scores each against its reference.
//
//	go run ./bench/many [-seeds 0,1] [NAME...]
//	go run ./bench/many -step [-python PATH]
//
// The error of a value is relative to that value, and that of a field to its variation. The script values.py finds
// the published values by other methods. With -step it times a training step for the HJB problem from 10 to 1,000
// dimensions instead, and with -python also the same step under jax.jit, which is step_peer.py.
package main
