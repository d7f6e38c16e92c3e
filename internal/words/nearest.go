package words

import "strings"

// Nearest returns the candidate that name is most likely a slip for, or nothing.
func Nearest(name string, candidates []string) string {
	const longest = 40
	typed := []rune(strings.ToLower(name))
	best, fewest := "", min((len(typed)+1)/3, 3)+1
	for _, candidate := range candidates {
		if len(typed) > longest || len(candidate) > 4*longest {
			continue
		}
		letters := []rune(strings.ToLower(candidate))
		edits := distance(typed, letters)
		// In a name of two letters, a wrong one is likelier than an extra one: mu is nu rather than u.
		if edits < fewest || edits == fewest && len(letters) == 2 && len(typed) == 2 && len([]rune(best)) == 1 {
			best, fewest = candidate, edits
		}
	}
	return best
}

// distance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func distance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			change := 1
			if a[i] == b[j] {
				change = 0
			}
			row[j+1] = min(old[j+1]+1, row[j]+1, old[j]+change)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
