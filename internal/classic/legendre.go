package classic

import "gonum.org/v1/gonum/integrate/quad"

// gauss returns the nodes and weights of Gauss's rule on [-1, 1].
func gauss(count int) (nodes, weights []float64) {
	nodes, weights = make([]float64, count), make([]float64, count)
	quad.Legendre{}.FixedLocations(nodes, weights, -1, 1)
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
