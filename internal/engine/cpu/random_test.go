package cpu

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine/enginetest"
	"github.com/gridless-pde/gridless/internal/kernel"
)

func TestRandomResiduals(t *testing.T) {
	const cases, count, h = 250, 5, 1e-4
	for seed := range uint64(cases) {
		c := enginetest.RandomCase(seed)
		t.Run(c.Name, func(t *testing.T) {
			expect := func(what string, got, want float64) {
				t.Helper()
				if !(math.Abs(got-want) <= 1e-7*(1+math.Abs(want))) {
					t.Errorf("%s is %v, want %v", what, got, want)
				}
			}
			n, isas := c.Ansatz.Weights, kernel.Supported()
			points, weights, direction := enginetest.RandomVector(seed, count*enginetest.Axes, 1), enginetest.RandomVector(seed+cases, n, 0.5), enginetest.RandomVector(seed+2*cases, n, 1)
			s, matrix := newTestSystem[float64](t, c, isas[int(seed)%len(isas)], 1, points)
			rows, moved, slopes := make([]float64, s.Len()), make([]float64, n), make([]float64, s.Len())
			for _, stencil := range [][2]float64{{-2, 1}, {-1, -8}, {1, 8}, {2, -1}} {
				s.Residuals(floats.AddScaledTo(moved, weights, stencil[0]*h, direction), rows)
				floats.AddScaled(slopes, stencil[1]/(12*h), rows)
			}
			s.Residuals(weights, rows)
			for f, formula := range c.Formulas {
				expect("a row", rows[f*count], oracle{c.Ansatz, weights, enginetest.Slots}.value(formula, points[:enginetest.Axes]))
			}

			gradient := make([]float64, n)
			s.Gradient(weights, gradient)
			expect("the gradient along the direction", floats.Dot(gradient, direction), floats.Dot(rows, slopes))
			s.Pushforward(weights, direction, rows)
			for i := range rows {
				expect("a row's slope", rows[i], slopes[i])
			}
			s.Normal(weights, matrix)
			curvature := 0.0
			for i, element := range elements(matrix, n) {
				curvature += direction[i/n] * element * direction[i%n]
			}
			expect("JᵀJ along the direction", curvature, floats.Dot(slopes, slopes))
		})
	}
}
