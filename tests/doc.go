// Package tests solves whole problems through the public library, and holds the results
// against closed forms and independent methods. GRIDLESS_SLOW=1 adds the longer runs.
package tests
