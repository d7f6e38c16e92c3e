package ranks

import (
	"context"
	"errors"
	"hash/crc32"
	"sync/atomic"
	"unsafe"

	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
)

// World is the processes of a run. Its reductions work in place, and give every rank the same bits.
type World interface {
	Rank() int
	Size() int
	Sum(numbers []float64)
	Max(numbers []float64)
}

// ErrDrifted says that the ranks no longer hold the same weights.
var ErrDrifted = errors.New("the ranks have come to hold different weights; give all the same program, files and kind of processor")

// Group keeps the engines of one run in step with those of the other ranks.
type Group struct {
	world   World
	ctx     context.Context
	cancel  func()
	engines []engine.Engine
	// interrupted is this rank's own state, and halted the one that all have learned.
	interrupted   atomic.Bool
	halted, alone bool
	err           error
	message       []float64
}

// flags is the room at the end of each message for whether a rank is interrupted, and whether it is cancelled.
const flags = 2

// NewGroup also returns a context that is cancelled once that of any rank is.
func NewGroup(ctx context.Context, world World) (*Group, context.Context) {
	g := &Group{world: world}
	g.ctx, g.cancel = context.WithCancel(ctx)
	return g, g.ctx
}

// Close releases the context.
func (g *Group) Close() { g.cancel() }

// Halted reports whether the engines drop their work. Unlike an engine's own state, it changes at the same call on all ranks.
func (g *Group) Halted() bool { return g.halted }

// Err returns why the group has halted by itself, if it has.
func (g *Group) Err() error { return g.err }

// Disband has the engines work again, with each rank doing all of it alone.
func (g *Group) Disband() {
	g.alone = true
	g.setHalted(false)
}

func (g *Group) setHalted(on bool) {
	g.halted = on
	for _, e := range g.engines {
		e.Interrupt(on)
	}
}

// Confer returns whether any rank is out of time or halted, and whether any is cancelled. It also checks that all hold the same weights.
func (g *Group) Confer(late bool, weights []float64) (anyLate, cancelled bool) {
	if !g.alone {
		checksum := float64(crc32.ChecksumIEEE(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(weights))), 8*len(weights))))
		message := g.compose(3)
		message[0], message[1], message[2] = number(late), checksum, -checksum
		g.exchange(World.Max)
		if late = message[0] > 0; message[1] != -message[2] {
			g.err, g.alone = ErrDrifted, true
			g.setHalted(true)
		}
	}
	return late || g.halted, g.alone && g.ctx.Err() != nil
}

// compose returns the next message, of so many zeros.
func (g *Group) compose(size int) []float64 {
	g.message = num.Resized(g.message, size+flags)
	clear(g.message)
	return g.message[:size]
}

// exchange reduces the message over the ranks, and reports whether it means anything.
func (g *Group) exchange(reduce func(World, []float64)) bool {
	end := g.message[len(g.message)-flags:]
	end[0], end[1] = number(g.interrupted.Load()), number(g.ctx.Err() != nil)
	if reduce(g.world, g.message); end[1] > 0 {
		g.cancel()
	}
	if end[0]+end[1] > 0 {
		g.alone = true
		g.setHalted(true)
	}
	return !g.halted
}

// isSound reports whether the work since the last exchange was finished on every rank.
func (g *Group) isSound() bool {
	g.compose(0)
	return g.exchange(World.Sum)
}

func number(flag bool) float64 {
	if flag {
		return 1
	}
	return 0
}
