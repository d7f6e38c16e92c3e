package gridless

import (
	"bytes"
	"cmp"
	"math"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v4"
)

// Spec is a problem file as a Go literal: each field holds what the key of its name would.
// A value of type any may be a number, a string, a slice, a Go map or a [Map].
type Spec struct {
	Title      string
	Domain     []Interval
	Shapes     map[string]string
	Constants  map[string]any
	Parameters []Interval
	// Unknowns is a []string such as {"rho > 0", "u"}, or a Map from name to options.
	Unknowns any
	Eigen    map[string]any
	Minimize string
	// Fit maps a name to a guess or to options.
	Fit any
	// Tables maps a name to a file or to options.
	Tables map[string]any
	Define map[string]string
	// Equations is a []string, or a Map from name to equation.
	Equations any
	// Conditions maps a place to an equation or a []string.
	Conditions map[string]any
	// Data is a file's name, or a slice of names and of maps with options. Sources is like Unknowns.
	Data, Sources  any
	Candidates     []string
	Outputs        []string
	Reference      any
	Network, Train map[string]any
}

// Interval declares an axis of the domain or a parameter.
type Interval struct {
	Name   string
	Lo, Hi float64
	// Around is a number or a slice of them, for a range with an infinite end.
	Around any
	// Shape takes the place of a range, for a Name such as "x, y". A further Interval makes one of those axes periodic.
	Shape string
	// Periodic is for the domain, and Log for a parameter. Dim makes a vector.
	Periodic bool
	Dim      int
	Log      bool
	// Values, a slice of names or numbers, takes the place of a parameter's range.
	Values any
}

// Map is a mapping that keeps its order.
type Map []Entry

// Entry is one key of a Map.
type Entry struct {
	Key   string
	Value any
}

// MarshalYAML writes the entries in order.
func (m Map) MarshalYAML() (any, error) {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for _, e := range m {
		var key, value yaml.Node
		if err := cmp.Or(key.Encode(e.Key), value.Encode(e.Value)); err != nil {
			return nil, err
		}
		mapping.Content = append(mapping.Content, &key, &value)
	}
	return mapping, nil
}

// given drops the entries that have a zero value.
func (m Map) given() Map {
	return slices.DeleteFunc(m, func(e Entry) bool { return e.Value == nil || reflect.ValueOf(e.Value).IsZero() })
}

func intervals(list []Interval) (m Map) {
	for _, a := range list {
		options := Map{{"range", []float64{a.Lo, a.Hi}}, {"periodic", a.Periodic}, {"dim", a.Dim}, {"log", a.Log}}
		if a.Values != nil {
			options = Map{{"values", a.Values}}
		}
		if math.IsInf(a.Lo, 0) || math.IsInf(a.Hi, 0) {
			options = append(options, Entry{"around", &a.Around}) // a pointer, since 0 is a value like any other
		}
		if a.Shape != "" {
			options = Map{{"shape", a.Shape}}
		} else if a.Periodic && a.Lo == a.Hi {
			options = options[1:]
		}
		m = append(m, Entry{a.Name, options.given()})
	}
	return m
}

// YAML returns the problem file that the spec stands for.
func (s Spec) YAML() (text []byte, err error) {
	defer func() {
		// The encoder panics at a value such as a function.
		if cause := recover(); cause != nil {
			text, err = nil, mistake("the spec holds a value that a problem file cannot: %v", cause)
		}
	}()
	text, err = yaml.Marshal(Map{
		{"title", s.Title}, {"domain", intervals(s.Domain)}, {"shapes", s.Shapes},
		{"constants", s.Constants}, {"parameters", intervals(s.Parameters)},
		{"unknowns", s.Unknowns}, {"fit", s.Fit}, {"eigen", s.Eigen}, {"minimize", s.Minimize},
		{"tables", s.Tables}, {"define", s.Define}, {"equations", s.Equations}, {"conditions", s.Conditions},
		{"data", s.Data}, {"sources", s.Sources}, {"candidates", s.Candidates}, {"outputs", s.Outputs},
		{"reference", s.Reference}, {"network", s.Network}, {"train", s.Train},
	}.given())
	if err != nil {
		return nil, mistake("the spec holds a value that a problem file cannot: %w", err)
	}
	return text, nil
}

// Problem checks the spec. Mistakes quote the lines of its YAML, and paths are relative to the current folder.
func (s Spec) Problem() (*Problem, error) {
	text, err := s.YAML()
	if err != nil {
		return nil, err
	}
	return Read("spec", bytes.NewReader(text))
}
