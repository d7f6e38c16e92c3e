// Package harness is what the benchmarks share: it runs the gridless command and
// Python peers as a user would, saves each row as it ends, and prints tables.
package harness
