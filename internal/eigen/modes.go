package eigen

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/quadrature"
)

// Modes are the wanted ones, as mixtures of those that were trained.
type Modes struct {
	// Doubt, unless empty, says why they cannot be relied on. Caveats say what the problem leaves open.
	Doubt   string
	Caveats []string

	*Subspace
	modes []mode
}

type mode struct {
	block
	value float64
	// mixture has a factor for each mode of the block. Values holds each field in turn at the nodes, times the roots of their weights.
	mixture, values []float64
}

// nodes returns the points, one after another, and the weights of a rule for integrals over the domain.
func (s *Subspace) nodes() (points, weights []float64) {
	const mostNodes, mostAlongAxis = 1 << 15, 400
	body, count := problem.BodyOf(s.axes), min(mostNodes, math.Pow(mostAlongAxis, float64(len(s.axes))))
	var space []int
	inShape := []geometry.Node{{Weight: 1}}
	if body != nil {
		space = body.Frame().Space
		inShape = body.Rule(body.Frame().Lo, body.Bounds(), int(math.Pow(count, float64(len(space))/float64(len(s.axes))))/2)
	}
	others := len(s.axes) - len(space)
	for shares := range slices.Chunk(quadrature.Cube(others, int(math.Pow(count, float64(others)/float64(len(s.axes))))), others+1) {
		for _, node := range inShape {
			weight, share := node.Weight*shares[others], 0
			for a, axis := range s.axes {
				if k := slices.Index(space, a); k >= 0 {
					points = append(points, node.At[k])
				} else {
					points, weight, share = append(points, axis.Lo+shares[share]*(axis.Hi-axis.Lo)), weight*(axis.Hi-axis.Lo), share+1
				}
			}
			weights = append(weights, weight)
		}
	}
	return points, weights
}

// Resolve finds the modes from a solution, which evaluate gives for some of its unknowns, each in turn at all the points.
func (s *Subspace) Resolve(evaluate func(first, end int, points []float64) []float64, tolerance float64) *Modes {
	m := &Modes{Subspace: s, Doubt: s.Doubt}
	points, weights := s.nodes()
	for i, b := range s.blocks {
		trained := evaluate(b.first*s.fields, b.end*s.fields, points)
		for at := range trained {
			trained[at] *= math.Sqrt(weights[at%len(weights)])
		}
		lambda := mat.NewDense(b.size(), b.size(), evaluate(b.matrix, b.matrix+b.size()*b.size(), points[:len(s.axes)]))
		for _, candidate := range m.diagonalize(i, lambda, mat.NewDense(b.size(), len(trained)/b.size(), trained), tolerance) {
			if m.orthogonalize(&candidate, tolerance) {
				m.normalize(&candidate, points, weights)
				m.modes = append(m.modes, candidate)
			}
		}
	}
	wanted := s.typed.Eigen.Modes
	for k := range min(wanted, len(m.modes)-1) {
		if m.isRepeated(&m.modes[k], &m.modes[k+1], tolerance) {
			m.Caveats = append(m.Caveats, fmt.Sprintf("modes %d and %d share their eigenvalue within the tolerance, so any mixture of them is a mode", k+1, k+2))
		}
	}
	for len(m.modes) < wanted {
		m.Doubt, m.modes = "the modes are not independent", append(m.modes, mode{block: s.blocks[0], mixture: make([]float64, s.blocks[0].size())})
	}
	m.modes = m.modes[:wanted]
	return m
}

// diagonalize returns the modes of a block in rising order.
func (m *Modes) diagonalize(block int, lambda, trained *mat.Dense, tolerance float64) (modes []mode) {
	b := m.blocks[block]
	lo, hi := m.bounds(block)
	values, vectors := decompose(lambda)
	for k, value := range values {
		if real(value) < lo || real(value) > hi {
			m.Doubt = "training has left the modes that the first survey found"
		} else if math.Abs(imag(value)) > tolerance*m.yardstick(b.first, real(value)) {
			m.Doubt = "some eigenvalues are complex, and only their real parts are given"
		}
		var mixed mat.VecDense
		mixed.MulVec(trained.T(), mat.NewVecDense(b.size(), vectors[k]))
		modes = append(modes, mode{b, real(value), vectors[k], mixed.RawVector().Data})
	}
	slices.SortStableFunc(modes, func(a, b mode) int { return cmp.Compare(a.value, b.value) })
	return modes
}

func (m *Modes) isRepeated(a, b *mode, tolerance float64) bool {
	return a.block == b.block && math.Abs(a.value-b.value) <= tolerance*m.yardstick(a.first, a.value)
}

// orthogonalize takes from a mode its parts along earlier ones of the same eigenvalue, and reports whether it is a new one.
// In a complex problem, i times an earlier one is not.
func (m *Modes) orthogonalize(own *mode, tolerance float64) bool {
	const leastNew = 0.1
	turned := 0.0
	for i := range m.modes {
		if other := &m.modes[i]; m.isRepeated(other, own, tolerance) {
			share := floats.Dot(own.values, other.values)
			floats.AddScaled(own.values, -share, other.values)
			floats.AddScaled(own.mixture, -share, other.mixture)
		}
	}
	for _, other := range m.modes {
		if other.block == own.block && m.isComplex() {
			turned += math.Pow(m.turnedDot(own.values, other.values), 2)
		}
	}
	square := floats.Dot(own.values, own.values)
	return square > 0 && turned < (1-leastNew)*square
}

// turnedDot returns the product of a with i*b.
func (m *Modes) turnedDot(a, b []float64) (dot float64) {
	count := len(a) / m.fields
	for re := 0; re < len(a); re += 2 * count {
		im := re + count
		dot += floats.Dot(a[im:][:count], b[re:][:count]) - floats.Dot(a[re:][:count], b[im:][:count])
	}
	return dot
}

// normalize gives a mode the norm 1, and makes it positive where it first grows large on the way from the domain's lower corner.
func (m *Modes) normalize(own *mode, points, weights []float64) {
	const large = 0.3
	size := func(at int) float64 { return math.Abs(own.values[at]) / math.Sqrt(weights[at%len(weights)]) }
	largest, nearest, sign := 0.0, math.Inf(1), 1.0
	for at := range own.values {
		largest = max(largest, size(at))
	}
	for at, value := range own.values {
		distance := float64(at / len(weights) * len(m.axes)) // an earlier field comes first
		for a, axis := range m.axes {
			distance += (points[at%len(weights)*len(m.axes)+a] - axis.Lo) / (axis.Hi - axis.Lo)
		}
		if distance < nearest && size(at) > large*largest {
			nearest, sign = distance, math.Copysign(1, value)
		}
	}
	factor := sign / floats.Norm(own.values, 2)
	floats.Scale(factor, own.values)
	floats.Scale(factor, own.mixture)
}

// Ansatz returns that of the problem as typed, from that of the subspace.
func (m *Modes) Ansatz(trained *network.Ansatz) *network.Ansatz {
	g, a := expr.NewGraph(), *trained
	unknowns, chosen := g.Rewrite(trained.Unknowns, nil), m.typed.Axes[len(m.axes)].Values.Indicators(g, len(m.axes))
	a.Lengths, a.Unknowns = append(slices.Clone(a.Lengths), 1), slices.Repeat([]*expr.Node{g.Const(0)}, m.fields+1)
	for k, own := range m.modes {
		for field := range m.fields {
			var terms []*expr.Node
			for j, factor := range own.mixture {
				terms = append(terms, g.Scale(factor, unknowns[(own.first+j)*m.fields+field]))
			}
			a.Unknowns[field] = g.Add(a.Unknowns[field], g.Mul(chosen[k], g.Sum(terms...)))
		}
		a.Unknowns[m.fields] = g.Add(a.Unknowns[m.fields], g.Scale(m.eigenvalue(own.value), chosen[k]))
	}
	return &a
}

// Errors turns the relative errors of the subspace's unknowns into those of the typed ones, and into the absolute error of each eigenvalue.
func (m *Modes) Errors(trained []float64) (relative, eigenvalues []float64) {
	relative = make([]float64, m.fields+1)
	for _, own := range m.modes {
		for field := range m.fields {
			relative[field] = max(relative[field], slices.Max(trained[own.first*m.fields:own.end*m.fields]))
		}
		worst := slices.Max(trained[own.matrix:][:own.size()*own.size()])
		relative[m.fields] = max(relative[m.fields], worst/float64(m.power))
		size := math.Abs(own.value)
		eigenvalues = append(eigenvalues, math.Abs(m.eigenvalue(size+worst*m.yardstick(own.first, own.value))-m.eigenvalue(size)))
	}
	return relative, eigenvalues
}
