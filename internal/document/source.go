package document

import "github.com/gridless-pde/gridless/internal/syntax"

// Lines holds the lines of each input, by the name that positions give it.
type Lines map[string][]string

// At returns the line that a position is in, or nothing.
func (s Lines) At(p Position) string {
	if lines := s[p.File]; p.Line >= 1 && p.Line <= len(lines) {
		return lines[p.Line-1]
	}
	return ""
}

// MistakeAt returns a mistake with its line of the input.
func (s Lines) MistakeAt(at Position, cause, remedy string) Mistake {
	return Mistake{at, cause, remedy, s.At(at)}
}

// Source parses the expressions of an input, and collects mistakes at their lines and columns.
type Source struct {
	lines              Lines
	mistakes, warnings Mistakes
	// failures counts the mistakes reported, also those left out of the list.
	failures int
	spans    []span
	next     syntax.Pos
	// The last line that characters gave. A file may be one long line of many expressions.
	lastLine       Position
	lastCharacters []rune
}

// NewSource returns one that has read nothing yet.
func NewSource() *Source { return &Source{lines: Lines{}} }

// Lines returns the text of all that has been read.
func (s *Source) Lines() Lines { return s.lines }

// Mistakes returns those reported so far, in order.
func (s *Source) Mistakes() Mistakes { return s.mistakes.sorted() }

// Doubts returns the warnings so far, in order.
func (s *Source) Doubts() Mistakes { return s.warnings.sorted() }

// HasMistakes reports whether any has been reported.
func (s *Source) HasMistakes() bool { return len(s.mistakes) > 0 }

// HasFailed reports whether any step has failed, with or without a report.
func (s *Source) HasFailed() bool { return s.failures > 0 }

// Fail reports a mistake.
func (s *Source) Fail(at Position, cause, remedy string) {
	s.failures++
	s.mistakes.add(s.lines.MistakeAt(at, cause, remedy))
}

// Warn reports something doubtful.
func (s *Source) Warn(at Position, cause, remedy string) {
	s.warnings.add(s.lines.MistakeAt(at, cause, remedy))
}

// FailIn reports a mistake within an expression.
func (s *Source) FailIn(at syntax.Pos, cause, remedy string) {
	if len(s.mistakes) >= mostMistakes {
		s.failures++
		return
	}
	s.Fail(s.Locate(at), cause, remedy)
}

// Report is FailIn for the error of an expression.
func (s *Source) Report(e *syntax.Error) { s.FailIn(e.Pos, e.Cause, e.Remedy) }

// Unsupported refuses a feature by name.
func (s *Source) Unsupported(at Position, what, remedy string) {
	s.Fail(at, what+" is not supported yet", remedy)
}

// FailSilently fails the present step for a mistake that is reported elsewhere.
func (s *Source) FailSilently() { s.failures++ }

// Sound reports whether a step ran with no failure.
func (s *Source) Sound(step func()) bool {
	before := s.failures
	step()
	return s.failures == before
}

// AsWarnings runs a step whose mistakes only warn, adds to the remedy of each of its warnings, and reports whether it gave any.
func (s *Source) AsWarnings(step func(), furtherRemedy string) bool {
	mistakes, warnings, failures := len(s.mistakes), len(s.warnings), s.failures
	step()
	for _, m := range s.mistakes[mistakes:] {
		s.warnings.add(m)
	}
	for i := warnings; i < len(s.warnings); i++ {
		s.warnings[i].Remedy += furtherRemedy
	}
	s.mistakes, s.failures = s.mistakes[:mistakes], failures
	return len(s.warnings) > warnings
}
