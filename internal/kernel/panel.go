package kernel

var (
	panelTiles = 16
	gramRows   = 96
	gramBands  = 2
)

// A Panel is some rows of a Jacobian J, stored as tensors of n rows. Row w of a
// tile holds the derivative of the residual by weight w at the tile's points.
// Different goroutines may fill different tiles at once.
type Panel[T Float] struct {
	n       int
	set     *Set[T]
	data    []T
	offsets []int // of the tiles in data

	// The state of AddGram.
	target  *Symmetric
	used    []int
	addTask func(worker, task int)
	tasks   []gramTask
}

type gramTask struct{ top, bottom, first, last int }

// tileRows pads n so that the same rows of successive tiles fall in different
// sets of the caches.
func tileRows(n int) int { return n + (38-n)&63 }

// NewPanel returns a panel of zeros for n weights.
func NewPanel[T Float](n int, isa ISA) *Panel[T] {
	length := tileRows(n) * Lanes[T]()
	p := &Panel[T]{n: n, set: For[T](isa), data: Aligned[T](panelTiles * length)}
	for i := range panelTiles {
		p.offsets = append(p.offsets, i*length)
	}
	p.addTask = p.addGramTask
	for last := groups(n, side); last > 0; last -= gramBands {
		rows := min(n, last*side)
		for top := 0; top < rows; top += gramRows {
			p.tasks = append(p.tasks, gramTask{top, min(top+gramRows, rows), max(0, last-gramBands), last})
		}
	}
	return p
}

// PanelBytes returns the memory that NewPanel takes.
func PanelBytes[T Float](n int) int64 { return int64(panelTiles) * int64(tileRows(n)) * RowBytes }

// Tiles returns the number of tiles.
func (p *Panel[T]) Tiles() int { return len(p.offsets) }

// Tile returns tile i, a tensor of n rows.
func (p *Panel[T]) Tile(i int) []T {
	end := p.offsets[i] + p.n*Lanes[T]()
	return p.data[p.offsets[i]:end:end]
}

// AddGram adds JᵀJ, over the given number of leading tiles, to m.
func (p *Panel[T]) AddGram(m *Symmetric, tiles int) {
	require(m.n == p.n && 0 <= tiles && tiles <= p.Tiles())
	if tiles == 0 {
		return
	}
	p.target, p.used = m, p.offsets[:tiles]
	m.team.Run(len(p.tasks), p.addTask)
}

func (p *Panel[T]) addGramTask(worker, task int) {
	t := p.tasks[task]
	for b := t.first; b < t.last; b++ {
		if bottom := min(t.bottom, (b+1)*side); t.top < bottom {
			p.addBlock(worker, b, t.top, bottom)
		}
	}
}

// addBlock adds to rows [top, bottom) of band b of the target.
func (p *Panel[T]) addBlock(worker, b, top, bottom int) {
	dst := p.target.upper.band(b, top)[:(bottom-top)*side]
	if sums, direct := any(dst).([]T); direct {
		p.correlate(sums, b, top, bottom)
		return
	}
	sums := any(p.target.singles[worker*gramRows*side:][:len(dst)]).([]T)
	clear(sums)
	p.correlate(sums, b, top, bottom)
	p.set.addTo(dst, sums)
}

func (p *Panel[T]) correlate(sums []T, b, top, bottom int) {
	lanes := Lanes[T]()
	p.set.correlate(sums, side, p.data[top*lanes:], p.data[b*side*lanes:], p.used, p.used, bottom-top, p.target.width(b))
}
