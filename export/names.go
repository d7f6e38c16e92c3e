package export

import (
	"fmt"
	"go/token"
	"regexp"
	"strings"
)

var (
	identifier    = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)
	notIdentifier = regexp.MustCompile(`[^A-Za-z0-9]+`)
	notWord       = regexp.MustCompile(`[^\pL\pN_]+`)
)

// symbolName returns the name that was asked for, or else one made from a file's.
func symbolName(asked, file, extension string) (string, error) {
	valid := func(name string) bool { return identifier.MatchString(name) && !token.IsKeyword(name) }
	switch made := notIdentifier.ReplaceAllString(file, "_"); {
	case asked == "" && valid(made) && made != "main" && made != "init": // which Go cannot import
		return made, nil
	case asked == "":
		return "solution", nil
	case extension != ".c" && extension != ".go":
		return "", mistake("--name is for .c and .go files only; leave it out")
	case !valid(asked):
		return "", mistake("--name %q is no identifier; use letters, digits and _, starting with a letter", asked)
	}
	return asked, nil
}

// plainName makes a short word of an expression.
func plainName(label string) string {
	const longest = 50
	word := []rune(strings.Trim(notWord.ReplaceAllString(label, "_"), "_"))
	if len(word) == 0 || strings.HasPrefix(strings.TrimSpace(label), "-") {
		word = append([]rune("minus_"), word...)
	}
	return string(word[:min(len(word), longest)])
}

// distinct numbers the second and later uses of a name.
func distinct(names []string) []string {
	taken, unique := map[string]bool{}, make([]string, len(names))
	for i, name := range names {
		unique[i] = name
		for n := 2; taken[unique[i]]; n++ {
			unique[i] = fmt.Sprint(name, "_", n)
		}
		taken[unique[i]] = true
	}
	return unique
}
