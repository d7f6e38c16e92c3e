package gridless

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Problem is a checked problem. It does not change, and may be solved many times at once.
type Problem struct{ inner *problem.Problem }

// Load reads a problem file. Each override sets a key, as in "constants.nu=0.1".
func Load(path string, overrides ...string) (*Problem, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, mistake("cannot read the problem: %w", err)
	}
	defer file.Close()
	return read(path, file, filepath.Dir(path), overrides)
}

// Read is Load for a stream. The name labels mistakes, and paths are relative to the current folder.
func Read(name string, input io.Reader, overrides ...string) (*Problem, error) {
	return read(name, input, ".", overrides)
}

// Parse is Load for the text of a problem file. Paths are relative to the current folder.
func Parse(text string, overrides ...string) (*Problem, error) {
	return Read("problem", strings.NewReader(text), overrides...)
}

func read(name string, input io.Reader, dir string, overrides []string) (*Problem, error) {
	// One byte over the limit is enough for the file to be refused.
	text, err := io.ReadAll(io.LimitReader(input, document.MaxFileSize+1))
	if err != nil {
		return nil, mistake("cannot read the problem: %w", err)
	}
	inner, err := problem.Read(name, text, dir, overrides)
	if err != nil {
		return nil, err
	}
	return &Problem{inner}, nil
}

// Warnings returns what is doubtful in the problem but does not prevent solving it.
func (p *Problem) Warnings() []string {
	warnings := []string{}
	for _, w := range p.inner.Warnings {
		warnings = append(warnings, w.Error())
	}
	return warnings
}

// Annealed names the constants that change during training, in the order of Progress.Annealed.
func (p *Problem) Annealed() []string {
	var names []string
	for _, a := range p.inner.Annealed {
		names = append(names, a.Name)
	}
	return names
}

// Schema returns a JSON Schema of the problem file, with which editors complete keys and mark slips.
func Schema() []byte { return problem.Schema() }
