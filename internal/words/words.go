package words

import (
	"fmt"
	"strings"
)

// List joins items for a message, and cuts a long list short.
func List(items []string) string {
	const most = 20
	if len(items) > most {
		return strings.Join(items[:most], ", ") + ", …"
	}
	return strings.Join(items, ", ")
}

// Count returns a count with its noun, as in "1 equation" or "3 equations".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Ordinal returns "first" for 1, and so on.
func Ordinal(n int) string {
	if names := []string{1: "first", "second", "third", "fourth"}; n < len(names) {
		return names[n]
	}
	return fmt.Sprintf("%dth", n)
}

// OneLine returns a text with one space in place of each run of white space, and none at its ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
