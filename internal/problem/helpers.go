package problem

import "strconv"

func hasKey[K comparable, V any](m map[K]V, key K) bool {
	_, has := m[key]
	return has
}

func setOf[T comparable](members []T) map[T]bool {
	set := make(map[T]bool, len(members))
	for _, m := range members {
		set[m] = true
	}
	return set
}

// format writes a number for a message.
func format(value float64) string { return strconv.FormatFloat(value, 'g', 7, 64) }
