package gridless

import (
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/runfolder"
)

// Model is a solved problem. It does not change, and is safe for concurrent use.
type Model struct{ inner *model.Model }

// Axis is one coordinate of a point. Its fields are:
//
//   - Name, and Role, which is [Space], [Time] or [Parameter].
//   - Lo and Hi, its range, and Periodic and Log, as in the file.
//   - Vector, which names the vector axis x that x1, x2, ... are components of.
//   - Shape, the shape as typed that confines it, if any. Lo and Hi are then its bounds.
//   - Values, which is nil unless it is a parameter that takes only some.
//   - OpenBelow and OpenAbove, for an end at infinity. Lo or Hi is then how far the solution reaches from Around.
type Axis = problem.Axis

// The roles of an axis.
const (
	Space     = problem.Space
	Time      = problem.Time
	Parameter = problem.Parameter
)

// Open reads a model file, or the model of a run folder.
func Open(path string) (*Model, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, runfolder.Model)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, mistake("cannot read the model: %w; name a run folder or a model file", err)
	}
	defer file.Close()
	m, err := ReadModel(file)
	if err != nil {
		return nil, mistake("%s: %w", path, err)
	}
	return m, nil
}

// ReadModel reads what Model.Save wrote.
func ReadModel(input io.Reader) (*Model, error) {
	inner, err := model.Load(input)
	if err != nil {
		return nil, inputError{err}
	}
	return &Model{inner}, nil
}

// Save writes the model as a safetensors file that needs no other.
func (m *Model) Save(w io.Writer) error { return m.inner.Save(w) }

// Title returns the problem's title.
func (m *Model) Title() string { return m.inner.Title }

// Axes returns the coordinates of a point, in order: the domain's axes, then the parameters.
func (m *Model) Axes() []Axis { return slices.Clone(m.inner.Names.Axes) }

// Unknowns returns the names of the fields.
func (m *Model) Unknowns() []string { return slices.Clone(m.inner.Names.Unknowns) }

// Fields returns the unknowns as the problem declares them. Unknowns has re(h) and im(h) in place of a complex field h.
func (m *Model) Fields() (names []string) {
	for _, name := range m.inner.Names.Unknowns {
		if field, other := problem.ComplexField(name); other > 0 {
			names = append(names, field)
		} else if other == 0 {
			names = append(names, name)
		}
	}
	return names
}

// Contains reports whether a point lies in the domain, or within a millionth of its extent.
func (m *Model) Contains(point ...float64) bool {
	return len(point) == len(m.inner.Names.Axes) && m.inner.Contains(point)
}
