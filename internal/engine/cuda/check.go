package cuda

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/cusource"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/nvidia"
)

// checks is a set of kinds of work.
type checks uint8

const (
	checkRows checks = 1 << iota
	checkGradient
	checkJacobian
)

// checkedPoints of each program fill several groups and part of another.
const checkedPoints = 27

// check prepares for a kind of work. It compares that with the CPU's, on the first
// points, unless it has done so before. A mismatch is a failure of the device.
func (s *system) check(kind checks, weights []float64) {
	if s.compile(); s.checked&kind != 0 || s.stopped() {
		return
	}
	s.checked |= kind
	host, bound := s.Engine.Engine.NewSystem(s.size, s.programs...), slices.Clone(s.batches)
	for i, b := range bound {
		few := b.points[:min(b.count, checkedPoints)*b.stride]
		s.Bind(i, few, b.stride)
		host.Bind(i, few, b.stride)
	}
	// At a solution the rows are all rounding, so the weights are shaken.
	random, shaken := rand.New(rand.NewPCG(1, 1)), slices.Clone(weights)
	for i := range shaken {
		shaken[i] += 0.01 * random.NormFloat64()
	}
	what, got, want := s.compared(kind, host, shaken, random)
	for i, b := range bound {
		s.Bind(i, b.points, b.stride)
	}

	tolerance := map[cusource.Precision]float64{cusource.Single: 1e-2, cusource.Double: 1e-6}[s.precision]
	size, miss := floats.Norm(want, 2), floats.Distance(got, want, 2)
	if s.interrupted.Load() {
		s.checked &^= kind
	} else if size < math.MaxFloat32 && !(miss <= tolerance*size) {
		s.device.Fail(fmt.Errorf("the self-check failed: %s on the %s and on the CPU differ by %.2g of their size; update the driver and the CUDA toolkit, or use --device cpu", what, s.device.Name, miss/size))
	}
}

func (s *system) compared(kind checks, host engine.System, weights []float64, random *rand.Rand) (what string, got, want []float64) {
	switch kind {
	case checkRows:
		got, want = make([]float64, s.Len()), make([]float64, s.Len())
		s.Residuals(weights, got)
		host.Residuals(weights, want)
		return "the residuals", got, want
	case checkGradient:
		got, want = make([]float64, s.size), make([]float64, s.size)
		s.Gradient(weights, got)
		host.Gradient(weights, want)
		return "the gradients", got, want
	}
	// Jᵀz for a random z tests all of J, whatever its size.
	got, want = make([]float64, s.size), make([]float64, s.size)
	var seeds []float64
	s.eachPanel(weights, s.panelRows(), func(panel nvidia.Matrix) {
		for range panel.Rows {
			seeds = append(seeds, random.NormFloat64())
		}
		s.rows.Set(s.device, seeds[len(seeds)-panel.Rows:])
		s.result.Reserve(s.device, s.size)
		s.device.Multiply(s.result.At(0), panel, true, s.rows.At(0))
		s.result.Get(s.device, want, 0)
		floats.Add(got, want)
	})
	if len(seeds) == host.Len() {
		host.Pullback(weights, seeds, want)
	}
	return "the Jacobians", got, want
}
