// Package stats describes a function of independent random inputs: its moments,
// quantiles, chances of exceeding values, Sobol indices, and its extremes.
package stats
