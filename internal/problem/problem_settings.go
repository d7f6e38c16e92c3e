package problem

import (
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
)

// Network holds the keys of network. Zero values leave the choice to the plan.
type Network struct {
	// Position is that of the key network, or else the start of the file. Keys has that of each key given under it.
	Position Position
	Keys     map[string]Position

	Kind          network.Kind
	Layers, Width int
	// Activation is a formula of expr.Input 0, and never nil.
	Activation     *expr.Node
	ActivationName string
	// Init is "xavier" or empty.
	Init string
	// FourierOff is set by fourier: off, and Fourier by a mapping.
	FourierOff bool
	Fourier    Fourier
	// Features are extra inputs, as formulas of the axes.
	Features []*expr.Node
	Separate bool
}

// Fourier is a layer of Count sines ahead of the hidden layers. Their first wave
// numbers reach from Lowest to Highest radians per half length.
type Fourier struct {
	Count           int
	Lowest, Highest float64
}

// Train holds the keys of train. Zero values leave the choice to the plan.
type Train struct {
	// Keys has the position of each key given under train.
	Keys map[string]Position

	Tolerance, Seconds float64
	Steps              int
	Seed               uint64
	// Goal, unless it is nil, is what the tolerance applies to.
	Goal *Output
	// Method is "collocation", "bsde", "galerkin" or empty.
	Method string
	// Precision is "float32", "float64" or empty.
	Precision string
	// Sampling is that of the terms which have none of their own.
	Sampling Sampling
	// EqualWeights is set by weights: equal.
	EqualWeights bool
	// Conditions is "auto", "exact", "learned" or "penalty".
	Conditions string
	// ViscosityOff is set by viscosity: off.
	ViscosityOff bool
	Stages       []Stage
}

// Stage is one entry of train.stages.
type Stage struct {
	// Optimizer is "adam", "sgd", "soap", "lbfgs", "broyden" or "gauss-newton".
	Optimizer string
	Steps     int
	// Rate is 0 where the file gives none. It is multiplied by DecayFactor every DecayEvery steps, if that is not 0.
	Rate, DecayFactor float64
	DecayEvery        int
	// Set holds annealed constants, by index, at a value for this stage and those after it.
	Set map[int]float64
}

// HasRate reports whether the stage's optimizer steps by a rate. The others search for a lower loss, and need float64.
func (s Stage) HasRate() bool {
	return s.Optimizer == "adam" || s.Optimizer == "sgd" || s.Optimizer == "soap"
}
