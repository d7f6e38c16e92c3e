package train

import (
	"fmt"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/tune"
)

// estimate is the estimated error of each unknown, relative to its variation. The zero value is none.
type estimate struct {
	errors []float64
	// constant marks the unknowns that have no variation, and are judged by their scale.
	constant []bool
	// explained is the share of the loss that the network could remove.
	explained float64
}

func (e estimate) worst() float64 {
	if len(e.errors) == 0 {
		return math.NaN()
	}
	return slices.Max(e.errors)
}

// estimator measures how far one undamped Gauss-Newton step, on points that
// training has not seen, would move the solution. That step solves the
// linearized equation for the error, as far as the network can express it.
type estimator struct {
	system engine.System
	newton *optimize.GaussNewton
	fields engine.System

	step, moved, ahead, behind []float64
}

func (t *trainer) canEstimate() bool { return len(t.Weights) <= plan.MostDenseWeights }

func (t *trainer) prepareEstimator() *estimator {
	if t.estimator == nil {
		n, f := len(t.Weights), t.formulation
		e := &estimator{fields: t.exact.NewSystem(n, compile.Forward(f.Ansatz, f.Fields)), step: make([]float64, n), moved: make([]float64, n)}
		if t.fast == t.exact {
			e.system, e.newton = t.system, t.gaussNewton()
		} else {
			e.system = t.exact.NewSystem(n, t.programs...)
			e.newton = optimize.NewGaussNewton(e.system, optimize.NewPrimal(t.exact, e.system, n), n)
		}
		t.estimator = e
	}
	return t.estimator
}

// judge estimates the error with care, on many new points and at the problem's own constants.
func (t *trainer) judge() {
	const rowsPerWeight, mostRowWork = 8, 3e11
	t.Work = 0
	if !t.canEstimate() {
		t.estimate = estimate{}
		return
	}
	e, interior, n := t.prepareEstimator(), t.formulation.Terms[0], float64(len(t.Weights))
	rows := min(max(rowsPerWeight*n, 4096), mostRowWork/(n*n))
	plenty := int(math.Ceil(rows / float64(interior.Points*len(interior.Rows))))
	t.setSlots(t.final)
	t.sampler.drawAdaptively(t, plenty, t.nextDraw()) // finds what a second draw can then resolve
	loss := t.sampler.drawAdaptively(t, plenty, t.nextDraw())
	t.bind(e.system)
	t.measure(e.newton, e.newton.Linearize(t.Weights), loss)
	t.setSlots(t.Annealed)
	t.redraw()
}

// measure sets the estimate from normal equations on new points, which have the
// given loss. The candidates' loss, unless it is NaN, has seen more of the domain.
func (t *trainer) measure(newton *optimize.GaussNewton, loss, candidatesLoss float64) {
	e, points, stride := t.prepareEstimator(), t.Points[0], t.sampler.stride
	explained, ok := newton.Correction(e.step, tune.Get("EDAMP", 1e-4)*loss)
	if !ok || math.IsInf(loss, 0) {
		t.estimate = estimate{}
		return
	}
	if candidatesLoss > loss {
		explained *= loss / candidatesLoss
	}
	t.estimate.explained = explained

	// A short difference gives the step's effect to first order, however long the step.
	length := floats.Norm(e.step, 2)
	h := 1e-4 / max(length, math.SmallestNonzeroFloat32)
	e.fields.Bind(0, points, stride)
	e.ahead, e.behind = resized(e.ahead, e.fields.Len()), resized(e.behind, e.fields.Len())
	e.fields.Residuals(floats.AddScaledTo(e.moved, t.Weights, h, e.step), e.ahead)
	e.fields.Residuals(floats.AddScaledTo(e.moved, t.Weights, -h, e.step), e.behind)

	sizes, count := t.Setting.Scales.Sizes, len(points)/stride
	t.estimate.errors, t.estimate.constant = resized(t.estimate.errors, len(sizes)), resized(t.estimate.constant, len(sizes))
	for k, size := range sizes {
		ahead, behind := e.ahead[k*count:], e.behind[k*count:]
		var mean, square, change float64
		for p := range count {
			root := points[(p+1)*stride-1]
			value, slope := (ahead[p]+behind[p])/2-ahead[0], (ahead[p]-behind[p])/(2*h)
			mean += root * root * value
			square += root * root * value * value
			change += root * root * slope * slope
		}
		// What the step leaves of the residual is taken to cause as much error, for its size, as what it removes.
		distance := math.Sqrt(change / math.Pow(max(explained, 1e-12), tune.Get("EPOW", 1)))
		variation := math.Sqrt(max(0, square-mean*mean))
		if t.estimate.constant[k] = variation <= min(3*distance, 0.03*t.plan.Tolerance*size); t.estimate.constant[k] {
			variation = size
		}
		t.estimate.errors[k] = distance / variation
	}
	if !(t.estimate.worst() < math.Inf(1)) {
		t.estimate = estimate{}
	}
	if Debug != nil {
		fmt.Fprintf(os.Stderr, "%6.2fs step %4d n=%d rows=%d loss %.2e cand %.2e damp %.1e expl %.2f est %.2e true %s ann %.3g\n", t.seconds(), t.Step, len(t.Weights), e.system.Len(), loss, candidatesLoss, t.Damping, explained, t.estimate.worst(), Debug(t.model()), t.Annealed)
	}
}
