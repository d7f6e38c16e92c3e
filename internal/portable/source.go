package portable

import (
	"embed"
	"io"
	"strings"
	"text/template"

	"github.com/gridless-pde/gridless/internal/model"
)

//go:embed *.tmpl
var templates embed.FS

// source is a file that is being printed. Its exported fields are for the language's template.
type source struct {
	*Language
	*model.Program
	speller *speller
	Name    string
	// Steps holds the bodies of functions of x, the point, w, the weights, and y, the results. Each calls earlier ones only.
	Steps []string
	Lists [][]float64
	// Solution is the number of the function that evaluates the program.
	Solution int
	// Block is how many points an array language takes at once.
	Block int
	Uses  map[string]bool

	template *template.Template
	// solutions, and the weights by their first, have the numbers of what has been printed.
	solutions map[*model.Program]int
	weights   map[*float64]int
	*function
}

// Write prints a file that evaluates the program. Name is an identifier: the prefix of C's symbols, or Go's package.
func (l *Language) Write(w io.Writer, p *model.Program, name string) error {
	s := &source{Language: l, Program: p, Name: name, Block: 4096, Uses: map[string]bool{}, solutions: map[*model.Program]int{}, weights: map[*float64]int{}}
	s.speller = newSpeller(s)
	s.template = template.Must(template.New(l.file).Funcs(template.FuncMap{"quote": l.quote, "numbers": s.numbers}).ParseFS(templates, l.file))
	s.Solution = s.solution(p)
	if err := s.speller.err(l.name); err != nil {
		return err
	}
	return s.template.Execute(w, s)
}

// solution prints the function that hands each point to its piece, and returns its number.
func (s *source) solution(p *model.Program) int {
	if number, done := s.solutions[p]; done {
		return number
	}
	type piece struct{ Steps, Weights int }
	choice := struct {
		Steps, Columns int
		Pieces         []piece
	}{Steps: s.program(p.Choice), Columns: len(p.Labels)}
	for _, each := range p.Pieces {
		if _, done := s.weights[&each.Weights[0]]; !done {
			s.weights[&each.Weights[0]] = s.list(each.Weights)
		}
		choice.Pieces = append(choice.Pieces, piece{s.program(each.Program), s.weights[&each.Weights[0]]})
	}
	var body strings.Builder
	_ = s.template.ExecuteTemplate(&body, "choice", choice) // a Builder cannot fail
	s.solutions[p], s.Steps = len(s.Steps), append(s.Steps, body.String())
	return s.solutions[p]
}

func (s *source) list(values []float64) int {
	s.Lists = append(s.Lists, values)
	return len(s.Lists) - 1
}

// numbers returns the lines of a list.
func (s *source) numbers(values []float64) string {
	const perLine = 4
	var text strings.Builder
	for i, value := range values {
		if i%perLine == 0 {
			text.WriteString("\n" + s.indent)
		} else {
			text.WriteByte(' ')
		}
		text.WriteString(s.literal(value) + ",")
	}
	return text.String()
}
