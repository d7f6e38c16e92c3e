package gridless

import (
	"errors"
	"fmt"

	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/runfolder"
)

// Mistake is something wrong at a spot in a problem or an expression. Its
// fields are File, Line, Column, Cause, Remedy and Source, the text of the line.
type Mistake = problem.Mistake

// Mistakes is the error that lists all that is wrong with a problem or an expression.
type Mistakes = problem.Mistakes

// IsMistake tells an error in the input from an error of the system.
func IsMistake(err error) bool {
	_, positioned := errors.AsType[Mistakes](err)
	_, plain := errors.AsType[inputError](err)
	return positioned || plain || errors.Is(err, runfolder.ErrNotPlain)
}

// inputError is a mistake that has no position.
type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

func mistake(format string, args ...any) error { return inputError{fmt.Errorf(format, args...)} }

// AsMistake marks an error as one in the input, for packages that build on this one.
func AsMistake(err error) error { return inputError{err} }
