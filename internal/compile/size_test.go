package compile

import (
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
)

// The counts are partition numbers, Bell numbers, and those of a multiset with two pairs.
func TestPartitions(t *testing.T) {
	known := map[string]int{}
	for want, axes := range map[int][]int{1: nil, 2: {4, 7}, 9: {0, 0, 1, 1}, 11: {3, 3, 3, 3, 3, 3}, 203: {0, 1, 2, 3, 4, 5}} {
		if got := partitions(expr.OrderOf(axes...), known); got != want {
			t.Errorf("%v has %d partitions, not %d", axes, got, want)
		}
	}
}
