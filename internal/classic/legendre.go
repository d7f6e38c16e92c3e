package classic

import "github.com/gridless-pde/gridless/internal/quadrature"

// gauss returns Gauss's rule in a cell's own coordinate, which runs from -1 to 1.
func gauss(count int) (nodes, weights []float64) {
	nodes, weights = quadrature.Gauss(count)
	for i := range nodes {
		nodes[i], weights[i] = 2*nodes[i]-1, 2*weights[i]
	}
	return nodes, weights
}

// legendre returns a derivative, up to the second, of the Legendre polynomial of a degree.
func legendre(degree, derivative int, x float64) float64 {
	previous, current := [3]float64{}, [3]float64{1, 0, 0}
	for k := range degree {
		n := float64(k)
		previous, current = current, [3]float64{
			((2*n+1)*x*current[0] - n*previous[0]) / (n + 1),
			previous[1] + (2*n+1)*current[0],
			previous[2] + (2*n+1)*current[1],
		}
	}
	return current[derivative]
}
