package cuda

import (
	"math"
	"sync/atomic"

	"github.com/gridless-pde/gridless/internal/cusource"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/nvidia"
)

// Engine is an engine.Engine on a GPU. After a failure of its device, sums of squares are NaN.
type Engine struct {
	// The host's engine is the standard of the self-check. It also does the
	// algebra of Broyden and SOAP, whose matrices their callers keep.
	engine.Engine
	device      *nvidia.Device
	precision   cusource.Precision
	slots       []float64
	slotChanges int
	interrupted atomic.Bool

	pack                      *nvidia.Kernel[packJob]
	reduce                    *nvidia.Kernel[reduceJob]
	fold                      *nvidia.Kernel[foldJob]
	shift, identity, diagonal *nvidia.Kernel[squareJob]

	// Work space that all systems share. What is in the engine's precision is held as bytes.
	weights, rows, squares, result, jacobian, sketched nvidia.Array[float64]
	packed, far, partials                              nvidia.Array[byte]
	sums                                               []float64
}

// New returns an engine whose networks compute in the given precision. The host's engine must be float64.
func New(device *nvidia.Device, precision cusource.Precision, host engine.Engine) *Engine {
	source := precision.Vectors()
	return &Engine{
		Engine: host, device: device, precision: precision,
		pack: nvidia.NewKernel[packJob](device, source, "pack"), reduce: nvidia.NewKernel[reduceJob](device, source, "reduce"),
		fold:  nvidia.NewKernel[foldJob](device, source, "fold"),
		shift: nvidia.NewKernel[squareJob](device, source, "shift"), diagonal: nvidia.NewKernel[squareJob](device, source, "diagonal"),
		identity: nvidia.NewKernel[squareJob](device, source, "identity"),
	}
}

// SetSlots implements engine.Engine.
func (e *Engine) SetSlots(values []float64) {
	e.slots = append(e.slots[:0], values...)
	e.slotChanges++
	e.Engine.SetSlots(values)
}

// Interrupt implements engine.Engine.
func (e *Engine) Interrupt(on bool) { e.interrupted.Store(on) }

func (e *Engine) stopped() bool { return e.interrupted.Load() || e.device.Err() != nil }

// orNaN marks the result of work that may have been dropped.
func (e *Engine) orNaN(squares float64) float64 {
	if e.stopped() {
		return math.NaN()
	}
	return squares
}

// aligned rounds the length of a matrix's columns up to what cuBLAS is fastest with.
func aligned(length int) int { return 16 * num.CeilDiv(length, 16) }

// launchOver gives each of some elements a thread.
func launchOver[A any](k *nvidia.Kernel[A], count int) {
	k.Launch(num.CeilDiv(count, cusource.VectorThreads), cusource.VectorThreads, 0)
}
