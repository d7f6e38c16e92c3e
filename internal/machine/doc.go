// Package machine tells how much memory this process may take.
package machine
