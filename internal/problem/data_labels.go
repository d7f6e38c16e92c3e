package problem

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/table"
)

// label is text that a test compares a column with, as in sensor = "A".
type label struct {
	column, text string
	at           syntax.Pos
}

// eachComparison visits the parts of the trees that are = or != between two names.
func eachComparison(trees []*syntax.Node, visit func(left, right *syntax.Node)) {
	for _, tree := range trees {
		if tree == nil {
			continue
		}
		if (tree.Is("=") || tree.Is("!=")) && tree.Args[0].Kind == syntax.Name && tree.Args[1].Kind == syntax.Name {
			visit(tree.Args[0], tree.Args[1])
		}
		eachComparison(tree.Args, visit)
	}
}

// numberLabels replaces the labels in some tests by numbers, and has a request read their columns as the same numbers.
func (r *reader) numberLabels(request *table.Request, tests ...*syntax.Node) (labels []label) {
	request.Words = map[string]map[string]float64{}
	eachComparison(tests, func(left, right *syntax.Node) {
		column, text := left.Text, strings.Trim(right.Text, `"`)
		switch {
		case text == right.Text || text == "":
		case r.scope.Find(column) != nil: // such as a parameter, whose values have names
			right.Text = text
		default:
			if request.Words[column] == nil {
				request.Words[column] = map[string]float64{table.OtherWords: 0}
			}
			words := request.Words[column]
			if !hasKey(words, text) {
				words[text], labels = float64(len(words)), append(labels, label{column, text, right.Start})
			}
			right.Kind, right.Value = syntax.Number, words[text]
		}
	})
	return labels
}

// checkLabels warns of those that no row has, which may be misspelt.
func (r *reader) checkLabels(d *dataFile, labels []label, words map[string]map[string]float64) {
	for _, l := range labels {
		if !slices.Contains(d.table.Columns[l.column], words[l.column][l.text]) {
			r.Warn(r.Locate(l.at), fmt.Sprintf("no row of %s has %s = %.40q", d.file.Text, l.column, l.text), "check its spelling and letter case")
		}
	}
}

// suggestLabels follows a mistake in a file, which a label without quotes may have caused.
func (r *reader) suggestLabels(tests ...*syntax.Node) {
	eachComparison(tests, func(left, right *syntax.Node) {
		if r.scope.Find(left.Text) == nil && r.scope.Find(right.Text) == nil {
			r.FailIn(right.Start, syntax.Brief(right.Text)+" is read as the name of a column",
				fmt.Sprintf("write %q if it is a label", syntax.Brief(right.Text)))
		}
	})
}
