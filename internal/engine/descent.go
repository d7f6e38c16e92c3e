package engine

import "github.com/gridless-pde/gridless/internal/expr"

// Rule is a step of an optimizer that treats each weight alone. It has a formula
// for the new value of each of its vectors, the first of which is the weights. Their
// old values are expr.Input 0 and up, the next Input is Jᵀr, and the slots are the numbers of the step.
type Rule []*expr.Node

// Numbers are what a Rule needs anew for each step, such as its rate.
type Numbers [4]float64

// Update is a Rule that is ready to run.
type Update interface {
	// Apply replaces the rule's vectors by their new values.
	Apply(numbers Numbers, gradient []float64, vectors ...[]float64)
}

// Descent is a run of steps of a Rule.
type Descent struct {
	Rule    Rule
	Vectors [][]float64
	// Losses has a place for each step, and gets rᵀr from before it. Best gets the weights that had the lowest.
	Losses, Best []float64
}

// Resident is a System whose device can take many steps without waiting for the host.
type Resident interface {
	// Descend calls next before each step. Next may bind points and set slots, but cannot see the vectors.
	Descend(d *Descent, next func(step int) Numbers)
}
