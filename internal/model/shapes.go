package model

import (
	"errors"
	"slices"

	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/problem"
)

// storedShapes holds the named shapes, and that of the domain unless it is one of them.
type storedShapes struct {
	Shapes map[string]geometry.Stored `json:"shapes,omitempty"`
	Domain *geometry.Stored           `json:"domain,omitempty"`
}

func storeShapes(names problem.Names) storedShapes {
	stored := storedShapes{Shapes: map[string]geometry.Stored{}}
	for name, shape := range names.Shapes {
		stored.Shapes[name] = shape.Store()
	}
	if body := problem.BodyOf(names.Axes); body != nil && body.Shape != names.Shapes[body.Shape.Name()] {
		stored.Domain = new(body.Shape.Store())
	}
	return stored
}

// restoreShapes gives the names their shapes, and confines their axes.
func (s storedShapes) restoreShapes(names *problem.Names) (err error) {
	for name, stored := range s.Shapes {
		if names.Shapes == nil {
			names.Shapes = map[string]*geometry.Shape{}
		}
		if names.Shapes[name], err = geometry.Load(stored); err != nil {
			return err
		}
	}
	first := slices.IndexFunc(names.Axes, func(a problem.Axis) bool { return a.Shape != "" })
	if first < 0 {
		return nil
	}
	domain := names.Shapes[names.Axes[first].Shape]
	if s.Domain != nil {
		if domain, err = geometry.Load(*s.Domain); err != nil {
			return err
		}
	}
	if domain == nil {
		return errors.New("the shape of its domain is missing")
	}
	return problem.Confine(names.Axes, domain)
}
