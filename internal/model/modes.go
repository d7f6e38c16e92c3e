package model

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/problem"
)

// alignModes turns each mode of an eigenproblem's field to the sign of its reference, since either sign is right.
func (m *Model) alignModes(unknown int, points, found, known []float64) {
	if unknown >= len(m.Names.Unknowns) || !slices.ContainsFunc(m.Names.Fit, func(f problem.Fitted) bool { return f.Eigenvalue }) {
		return
	}
	modeOf := func(i int) float64 { return points[(i+1)*len(m.Names.Axes)-1] }
	agreement := map[float64]float64{}
	for i := range found {
		agreement[modeOf(i)] += found[i] * known[i]
	}
	for i := range found {
		if agreement[modeOf(i)] < 0 {
			found[i] = -found[i]
		}
	}
}
