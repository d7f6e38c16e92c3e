package kernel

import "github.com/gridless-pde/gridless/internal/num"

const (
	panelTiles = 16
	// sweepTiles is the number of tiles that one call of correlate sums over. The
	// rows that it reuses then fit in an L1 cache of 32 KB.
	sweepTiles = 8
	// A task of AddGram is gramRows rows of gramBands bands, whose inputs fit in L2.
	gramRows  = 96
	gramBands = 2
	// diagonalRows is the height of the stairs by which a task follows the diagonal.
	diagonalRows = 12
)

// A Panel is some rows of a Jacobian J, stored as tensors of n rows. Row w of a
// tile holds the derivative of the residual by weight w at the tile's points.
// Different goroutines may fill different tiles at once.
type Panel[T Float] struct {
	n       int
	set     *Set[T]
	data    []T
	offsets []int // of the tiles in data
	patches []patch

	// The state of AddGram.
	target   *Symmetric
	used     []int
	addPatch func(worker, task int)
}

// A patch is rows [top, bottom) of bands [first, last) of a triangle.
type patch struct{ top, bottom, first, last int }

// tileRows pads n so that the same rows of successive tiles fall in different
// sets of the caches.
func tileRows(n int) int {
	const period, remainder = 64, 38
	return n + (remainder-n)&(period-1)
}

// NewPanel returns a panel of zeros for n weights.
func NewPanel[T Float](n int, isa ISA) *Panel[T] {
	length := tileRows(n) * Lanes[T]()
	p := &Panel[T]{n: n, set: For[T](isa), data: Aligned[T](panelTiles * length)}
	for i := range panelTiles {
		p.offsets = append(p.offsets, i*length)
	}
	for last := num.CeilDiv(n, side); last > 0; last -= gramBands {
		rows := min(n, last*side)
		for top := 0; top < rows; top += gramRows {
			p.patches = append(p.patches, patch{top, min(top+gramRows, rows), max(0, last-gramBands), last})
		}
	}
	p.addPatch = p.addPatchTask
	return p
}

// Tiles returns the number of tiles.
func (p *Panel[T]) Tiles() int { return len(p.offsets) }

// Tile returns tile i, a tensor of n rows.
func (p *Panel[T]) Tile(i int) []T {
	end := p.offsets[i] + p.n*Lanes[T]()
	return p.data[p.offsets[i]:end:end]
}

// AddGram adds JᵀJ, over the given number of leading tiles, to m. It sums over
// the panel in precision T, and adds that sum to m in float64.
func (p *Panel[T]) AddGram(m *Symmetric, tiles int) {
	require(m.n == p.n && 0 <= tiles && tiles <= p.Tiles())
	p.target, p.used = m, p.offsets[:tiles]
	m.team.Run(len(p.patches), p.addPatch)
}

func (p *Panel[T]) addPatchTask(worker, task int) {
	patch := p.patches[task]
	for b := max(patch.first, patch.top/side); b < patch.last; b++ {
		bottom := min(patch.bottom, (b+1)*side)
		dst := p.target.upper.band(b, patch.top)[:(bottom-patch.top)*side]
		if sums, direct := any(dst).([]T); direct {
			p.correlate(sums, b, patch.top, bottom)
			continue
		}
		sums := any(p.target.singles[worker*gramRows*side:][:len(dst)]).([]T)
		clear(sums)
		p.correlate(sums, b, patch.top, bottom)
		p.set.addTo(dst, sums)
	}
}

// correlate adds rows [top, bottom) of band b of JᵀJ to sums, leaving out most
// of what lies below the diagonal.
func (p *Panel[T]) correlate(sums []T, b, top, bottom int) {
	lanes, left := Lanes[T](), b*side
	height := pick(bottom > left, diagonalRows, gramRows)
	for first := 0; first < len(p.used); first += sweepTiles {
		tiles := p.used[first:min(first+sweepTiles, len(p.used))]
		for row := top; row < bottom; row += height {
			skip := max(0, row-left)
			p.set.correlate(sums[(row-top)*side+skip:], side, p.data[row*lanes:], p.data[(left+skip)*lanes:],
				tiles, tiles, min(height, bottom-row), p.target.width(b)-skip)
		}
	}
}
