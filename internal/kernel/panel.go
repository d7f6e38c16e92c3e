package kernel

const panelTiles = 16

// A Panel is some rows of a Jacobian J, stored as tensors of n rows. Row w of a
// tile holds the derivative of the residual by weight w at the tile's points.
type Panel[T Float] struct {
	n       int
	set     *Set[T]
	data    []T
	offsets []int
	sums    []T
}

// NewPanel returns a panel of zeros for n weights.
func NewPanel[T Float](n int, isa ISA) *Panel[T] {
	p := &Panel[T]{n: n, set: For[T](isa), data: Aligned[T](panelTiles * n * Lanes[T]()), sums: Aligned[T](n * side)}
	for i := range panelTiles {
		p.offsets = append(p.offsets, i*n*Lanes[T]())
	}
	return p
}

// PanelBytes returns the memory that NewPanel takes.
func PanelBytes[T Float](n int) int64 { return panelTiles * int64(n) * RowBytes }

// Tiles returns the number of tiles.
func (p *Panel[T]) Tiles() int { return len(p.offsets) }

// Tile returns tile i, a tensor of n rows.
func (p *Panel[T]) Tile(i int) []T { return p.data[p.offsets[i]:][:p.n*Lanes[T]()] }

// AddGram adds JᵀJ, over the given number of leading tiles, to m.
func (p *Panel[T]) AddGram(m *Symmetric, tiles int) {
	for b := range m.bands {
		rows := min(p.n, (b+1)*side)
		sums := p.sums[:rows*side]
		clear(sums)
		p.set.correlate(sums, side, p.data, p.data[b*side*Lanes[T]():], p.offsets[:tiles], p.offsets[:tiles], rows, rows-b*side)
		p.set.addTo(m.upper.band(b, 0), sums)
	}
}
