// Package team runs short parallel loops on persistent workers.
//
// A training step can last less than a millisecond, and waking a parked thread
// takes a tenth of that. Workers therefore spin for a moment after each loop,
// and park only when no further work arrives.
package team
