package cpu

import (
	"fmt"
	"os"
	"slices"
	"sync/atomic"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/team"
)

// ChooseISA returns the instruction set that GRIDLESS_ISA names, or else the processor's best.
func ChooseISA() (kernel.ISA, error) {
	isa, err := kernel.Choose(os.Getenv("GRIDLESS_ISA"))
	if err != nil {
		return "", fmt.Errorf("GRIDLESS_ISA: %w", err)
	}
	return isa, nil
}

// Engine is an engine.Engine whose networks compute in T.
type Engine[T kernel.Float] struct {
	team    *team.Team
	isa     kernel.ISA
	kernels *kernel.Set[T]
	wide    *kernel.Set[float64]
	tiles   []*tile[T] // one for each worker
	slots   []float64
	// slotChanges tells a batch that its per-draw values are out of date.
	slotChanges int
	interrupted atomic.Bool
	panel       *kernel.Panel[T]
	multiplier  multiplier
}

// New returns an engine that works on the team.
func New[T kernel.Float](workers *team.Team, isa kernel.ISA) *Engine[T] {
	e := &Engine[T]{team: workers, isa: isa, kernels: kernel.For[T](isa), wide: kernel.For[float64](isa)}
	for range workers.Size() {
		e.tiles = append(e.tiles, new(tile[T]))
	}
	return e
}

// SetSlots implements engine.Engine.
func (e *Engine[T]) SetSlots(values []float64) {
	if !slices.Equal(values, e.slots) {
		e.slots = append(e.slots[:0], values...)
		e.slotChanges++
	}
}

// Interrupt implements engine.Engine.
func (e *Engine[T]) Interrupt(on bool) { e.interrupted.Store(on) }

// NewMatrix implements engine.Engine.
func (e *Engine[T]) NewMatrix(size int) engine.Matrix {
	return kernel.NewSymmetric(size, e.isa, e.team)
}

// NewPacked implements engine.Engine.
func (e *Engine[T]) NewPacked(size int) engine.Packed {
	return kernel.NewPacked(size, e.isa, e.team)
}

// Share implements engine.Engine.
func (e *Engine[T]) Share(tasks int, do func(worker, task int)) { e.team.Run(tasks, do) }

// TileBytes returns the memory that each worker needs for a program.
func TileBytes[T kernel.Float](p *compile.Program) int64 {
	l := newLayout(p, kernel.Lanes[T]())
	return int64(l.narrowSize/l.lanes)*kernel.RowBytes + 8*int64(l.wideSize)
}
