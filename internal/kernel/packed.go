package kernel

import (
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/team"
)

const (
	// packedShares is the number of partial products. It is fixed so that their sum does not depend on the threads.
	packedShares = 16
	// packedRows of a band are updated and then multiplied while they are in the L1 cache.
	packedRows = 2 * side
)

// Packed works on symmetric matrices of one size whose elements its caller
// keeps, in half the memory of a full matrix. It is not safe for concurrent use.
type Packed struct {
	n, bands int
	set      *Set[float64]
	team     *team.Team
	x        []float64 // padded with zeros to whole bands
	shares   []packedShare

	// The state of UpdateAndMultiply.
	elements    triangle
	left, right []float64
	share       func(worker, task int)
}

type packedShare struct {
	product []float64
	right   []float64 // one band of each of the update's right vectors
}

// NewPacked returns the routines for n by n matrices, which do their work on t.
func NewPacked(n int, isa ISA, t *team.Team) *Packed {
	bands := num.CeilDiv(n, side)
	p := &Packed{n: n, bands: bands, set: For[float64](isa), team: t, x: Aligned[float64](bands * side)}
	for range min(bands, packedShares) {
		p.shares = append(p.shares, packedShare{Aligned[float64](bands * side), Aligned[float64](2 * side)})
	}
	p.share = p.shareTask
	return p
}

// Identity returns the elements of the identity matrix, in the place of old ones unless those are nil.
func (p *Packed) Identity(elements []float64) []float64 {
	if elements == nil {
		elements = Aligned[float64](triangleLength(p.bands))
	}
	clear(elements)
	for i := range p.n {
		triangle(elements).band(i/side, i)[i%side] = 1
	}
	return elements
}

// UpdateAndMultiply adds l₀r₀ᵀ + l₁r₁ᵀ, which must be symmetric, to a matrix and
// stores its product with x, all in one pass over memory. Left and right each
// hold two vectors end to end, or are empty for no update.
func (p *Packed) UpdateAndMultiply(elements, left, right, x, product []float64) {
	require(len(elements) == triangleLength(p.bands) && len(x) == p.n && len(product) == p.n &&
		len(left) == len(right) && (len(left) == 0 || len(left) == 2*p.n))
	copy(p.x, x)
	p.elements, p.left, p.right = elements, left, right
	p.team.Run(len(p.shares), p.share)
	p.elements = nil
	clear(product)
	for _, share := range p.shares {
		p.set.AddTo(product, share.product[:p.n])
	}
}

func (p *Packed) shareTask(_, task int) {
	share := &p.shares[task]
	clear(share.product)
	for b := p.bands - 1 - task; b >= 0; b -= len(p.shares) {
		first, end := b*side, min(p.n, (b+1)*side)
		if len(p.right) > 0 {
			clear(share.right)
			copy(share.right, p.right[first:end])
			copy(share.right[side:], p.right[p.n+first:p.n+end])
		}
		sums := share.product[first:]
		for top := 0; top < first; top += packedRows {
			count := min(packedRows, first-top)
			rows := p.update(share, b, top, count)
			p.set.product(sums, p.x[top:], 0, 1, rows, 1, count, sums, addToTensor)
			p.set.correlate(share.product[top:], 1, rows, p.x[first:], offsetZero, offsetZero, count, 1)
		}
		block := p.update(share, b, first, end-first)
		// No symmetric update could remove what rounding adds to the antisymmetric part.
		for i := range end - first {
			for j := range i {
				block[i*side+j] = block[j*side+i]
			}
		}
		p.set.product(sums, p.x[first:], 0, 1, block, 1, end-first, sums, addToTensor)
	}
}

// update returns count rows of band b, brought up to date.
func (p *Packed) update(share *packedShare, b, top, count int) []float64 {
	rows := p.elements.band(b, top)
	if len(p.left) > 0 {
		p.set.product(rows, p.left[top:], 1, p.n, share.right, count, 2, rows, addToTensor)
	}
	return rows
}
