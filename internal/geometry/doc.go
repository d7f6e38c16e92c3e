// Package geometry holds shapes in one to three dimensions: what lies in them,
// their boundaries with normals and corners, and maps from the unit cube onto both.
//
// A Shape is a description, and a Body is a shape made ready within a problem's
// axes. Points always have all of those axes, so that a shape can depend on
// parameters: a caller sets their coordinates first, and a map fills in space.
// Shapes, bodies and patches are safe for concurrent use.
package geometry
