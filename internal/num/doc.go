// Package num holds the few helpers for numbers and buffers that many packages need, and the standard library lacks.
package num
