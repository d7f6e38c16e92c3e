package problem

import "github.com/gridless-pde/gridless/internal/document"

// Position is a spot in a file.
type Position = document.Position

// Mistake is something wrong, or in a warning doubtful, at a spot in the input.
type Mistake = document.Mistake

// Mistakes is all that is wrong with an input.
type Mistakes = document.Mistakes

// MistakeAt returns a mistake that a later stage has found, with its line of the input.
func (p *Problem) MistakeAt(at Position, cause, remedy string) Mistake {
	return p.lines.MistakeAt(at, cause, remedy)
}
