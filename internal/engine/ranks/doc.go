// Package ranks shares an engine's points among processes. Each holds the same
// weights and points, runs its own tiles, and gets the sums over all, so the
// code above the engine takes the same steps on every rank.
//
// That needs every rank to see an interruption at the same moment. It therefore
// travels with the sums, and once it has arrived each rank goes on alone.
package ranks
