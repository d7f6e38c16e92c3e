package kernel

// Solving is limited by memory, which one core cannot saturate. So it takes a
// group of bands at a time, and shares out the part above the group's diagonal.
const (
	solveGroup = 8   // bands
	solveRows  = 256 // rows in a task of the backward pass
)

// A solution is the state of Solve.
type solution struct {
	x       []float64 // padded with zeros to whole bands
	negated []float64 // minus the group's part of x
	group   int       // its first band

	forwardAbove, backwardAbove func(worker, task int)
}

var offsetZero = []int{0}

// Solve replaces x with the solution of (M + diag(shift)) y = x, using the last
// call of Factor, which must have succeeded.
func (m *Symmetric) Solve(x []float64) {
	require(m.n <= len(x) && !m.failed)
	clear(m.x[copy(m.x, x[:m.n]):])
	for m.group = 0; m.group < m.bands; m.group += solveGroup {
		if m.group > 0 {
			m.team.Run(m.groupEnd()-m.group, m.forwardAbove)
		}
		for b := m.group; b < m.groupEnd(); b++ {
			m.forwardBand(b, m.group*side, b*side)
			m.forwardBlock(b)
		}
	}
	for m.group -= solveGroup; m.group >= 0; m.group -= solveGroup {
		for b := m.groupEnd() - 1; b >= m.group; b-- {
			m.backwardBlock(b)
			m.backwardBand(b, m.group*side, b*side)
		}
		m.team.Run(m.group*side/solveRows, m.backwardAbove)
	}
	copy(x, m.x[:m.n])
}

func (m *Symmetric) groupEnd() int { return min(m.group+solveGroup, m.bands) }

func (m *Symmetric) forwardAboveTask(_, task int) { m.forwardBand(m.group+task, 0, m.group*side) }

func (m *Symmetric) backwardAboveTask(_, task int) {
	for b := m.group; b < m.groupEnd(); b++ {
		m.backwardBand(b, task*solveRows, (task+1)*solveRows)
	}
}

// forwardBand removes the unknowns [first, last) from the equations of band b in Uᵀy = x.
func (m *Symmetric) forwardBand(b, first, last int) {
	x := m.x[b*side:]
	m.set.product(x, m.x[first:], 0, 1, m.factor.band(b, first), 1, last-first, x, subtractFromTensor)
}

// backwardBand removes the unknowns of band b from the equations [first, last) of Uy = x.
func (m *Symmetric) backwardBand(b, first, last int) {
	if first < last {
		m.set.correlate(m.x[first:], 1, m.factor.band(b, first), m.negated[(b-m.group)*side:], offsetZero, offsetZero, last-first, 1)
	}
}

func (m *Symmetric) forwardBlock(b int) {
	block, x := m.factor.block(b, b), m.x[b*side:][:m.width(b)]
	for i := range x {
		row := block[i*side:][:len(x)]
		solved := x[i] * row[i]
		x[i] = solved
		for j := i + 1; j < len(x); j++ {
			x[j] -= row[j] * solved
		}
	}
}

func (m *Symmetric) backwardBlock(b int) {
	block, x := m.factor.block(b, b), m.x[b*side:][:m.width(b)]
	negated := m.negated[(b-m.group)*side:][:side]
	clear(negated)
	for j := len(x) - 1; j >= 0; j-- {
		solved := x[j] * block[j*side+j]
		x[j], negated[j] = solved, -solved
		for i := range j {
			x[i] -= block[i*side+j] * solved
		}
	}
}
