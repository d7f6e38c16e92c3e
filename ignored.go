package gridless

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/model"
)

// Without returns the columns for points that say nothing about some axes, as an integral over those allows.
// Such a point still has a coordinate for each, which may be any in its range.
func (c *Columns) Without(axes ...string) (*Columns, error) {
	idle := c.idleAxes()
	if i := slices.IndexFunc(axes, func(name string) bool { return !idle[name].idle }); i >= 0 {
		return nil, mistake("the points have no value for %s", axes[i])
	}
	free := *c
	if len(axes) > 0 {
		free.inner = c.inner.Unconfined()
		free.model = free.inner.Model()
	}
	return &free, nil
}

// Points is Model.Points, but the selection may leave out the axes that no column depends on. Tables then leave them out too.
func (c *Columns) Points(s Selection) (*Points, error) {
	idle := c.idleAxes()
	if len(idle) < c.axes && s.isEmpty() {
		return (&Model{inner: c.model}).DefaultPoints(), nil
	}
	return s.points(c.model.Names, idle)
}

// idleAxes returns a stand-in for each axis that no column depends on.
func (c *Columns) idleAxes() map[string]coordinates {
	idle := map[string]coordinates{}
	if c.inner == nil {
		return idle
	}
	for i, ignored := range c.inner.Ignored() {
		if a := c.model.Names.Axes[i]; ignored {
			idle[a.Name] = coordinates{fixed: model.Coordinate(a, 0, 1), idle: true}
		}
	}
	return idle
}

// over returns the columns without the idle axes of some points.
func (c *Columns) over(points *Points) (*Columns, error) {
	if len(points.axes) != c.axes {
		return nil, mistake("the points have %d coordinates, but the model has %d axes", len(points.axes), c.axes)
	}
	return c.Without(points.Omitted()...)
}

// Omitted names the axes that Columns.Points has left out. Their coordinates only fill their place; see Columns.Without.
func (p *Points) Omitted() (axes []string) {
	for i, a := range p.axes {
		if p.along[i].idle {
			axes = append(axes, a.Name)
		}
	}
	return axes
}
