package compile

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/machine"
)

// An operation takes about so many bytes while it is compiled.
const mostOperations, operationBytes = 2_000_000, 650

// CheckSize refuses, before they are compiled, formulas whose derivatives expand too far on their way through so many activations.
// The chain rule gives a derivative one term for each partition of its axes, in each activation.
func CheckSize(activations int, formulas []*expr.Node) error {
	const perDerivative, perTerm = 16, 2
	operations, seen, known := 0, map[expr.Order]bool{}, map[string]int{}
	for _, leaf := range expr.Leaves(expr.Field, formulas...) {
		if !seen[leaf.Order] {
			seen[leaf.Order] = true
			operations += perDerivative + perTerm*partitions(leaf.Order, known)
		}
	}
	if operations *= activations; operations > mostOperations {
		return fmt.Errorf("the derivatives expand to %.3g million operations within the network, and the limit is 2 million", float64(operations)/1e6)
	} else if bytes := operationBytes * int64(operations); bytes > machine.Memory() {
		return fmt.Errorf("the derivatives would need %s", machine.Shortage(bytes))
	}
	return nil
}

// partitions counts the ways to divide an order's axes into groups. Known holds the counts so far, by how often the axes repeat.
func partitions(order expr.Order, known map[string]int) int {
	var repeats []byte
	for _, axis := range slices.Compact(order.Axes()) {
		repeats = append(repeats, byte(order.Count(axis)))
	}
	if slices.Sort(repeats); known[string(repeats)] > 0 {
		return known[string(repeats)]
	}
	// A group is a number with a digit for each axis, and two groups join by a sum without carries.
	groups := 1
	for _, count := range repeats {
		groups *= int(count) + 1
	}
	fit := func(a, b int) bool {
		for _, count := range repeats {
			base := int(count) + 1
			if a%base+b%base >= base {
				return false
			}
			a, b = a/base, b/base
		}
		return true
	}
	ways := make([]int, groups)
	ways[0] = 1
	for group := 1; group < groups; group++ {
		for rest := range groups - group {
			if fit(group, rest) {
				ways[group+rest] += ways[rest]
			}
		}
	}
	known[string(repeats)] = ways[groups-1]
	return ways[groups-1]
}
