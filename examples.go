package gridless

import (
	"embed"
	"strings"
)

//go:embed examples/*.yaml
var exampleFiles embed.FS

// Example is a built-in problem file.
type Example struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

// Examples returns the built-in problems, by name.
func Examples() []Example {
	// Embedded files can always be read.
	entries, _ := exampleFiles.ReadDir("examples")
	var examples []Example
	for _, entry := range entries {
		text, _ := exampleFiles.ReadFile("examples/" + entry.Name())
		_, rest, _ := strings.Cut(string(text), "\ntitle: ")
		title, _, _ := strings.Cut(rest, "\n")
		examples = append(examples, Example{strings.TrimSuffix(entry.Name(), ".yaml"), strings.TrimSpace(title), string(text)})
	}
	return examples
}

// FindExample returns the built-in problem of that name, with or without ".yaml".
func FindExample(name string) (Example, error) {
	var names []string
	for _, e := range Examples() {
		names = append(names, e.Name)
		if e.Name == strings.TrimSuffix(name, ".yaml") {
			return e, nil
		}
	}
	return Example{}, mistake("there is no example %q; the examples are %s", name, strings.Join(names, ", "))
}
