package problem

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/network"
)

// Problem is a checked problem file. It does not change once it is read.
//
// Its formulas are scalar. Their leaves are expr.Axis (an index into Axes),
// expr.Slot (an index into Annealed) and expr.Field (an index into Unknowns).
// Only equations may hold fields at sites, and means.
type Problem struct {
	Title    string
	Axes     []Axis
	Annealed []Annealed
	Unknowns []Unknown
	// Terms starts with the equations that hold throughout the domain. Each face of each place follows.
	Terms []Term
	// Interfaces joins the materials of the unknowns that have several.
	Interfaces []Interface
	References []Reference
	Data       []Dataset
	// Incomplete is set where the equations and conditions leave more than fitted numbers to the data.
	Incomplete bool
	// Candidates may use Columns, which names further columns of the data.
	Candidates []Candidate
	Columns    []string
	Outputs    []Output
	// Causal is set if terms take unknowns at other times, and only at earlier ones. Delays lists the fixed ones that reach into a history.
	Causal    bool
	Delays    []float64
	Fractions []Fraction
	// Likenesses pairs each fraclap with a local formula of like size and sign. Its own terms are far larger, and cancel.
	Likenesses [][2]*expr.Node
	// Objective and Eigen are nil unless the problem has the key minimize, or eigen.
	Objective *Objective
	Eigen     *Eigen
	Network   Network
	Train     Train
	// Keys has the position of each key of the file.
	Keys map[string]Position
	// Names is what later expressions, such as those of eval, may refer to.
	Names    Names
	Warnings []Mistake
	// Derivations undoes the expansion of dx(...) and dt(...) in the equations. It is kept for one space axis, and for a weak loss.
	Derivations []expr.Derivation

	lines    document.Lines
	identity Identity
}

// Role tells what an axis measures.
type Role string

// The roles of an axis.
const (
	Space     Role = "space"
	Time      Role = "time"
	Parameter Role = "parameter"
)

// Axis is one scalar coordinate. The domain's axes come in the file's order, then the parameters.
type Axis struct {
	// Name is x1, x2, ... for the components of the vector axis x.
	Name string `json:"name"`
	// Vector names the vector axis that this is a component of, if any.
	Vector   string  `json:"vector,omitempty"`
	Role     Role    `json:"role"`
	Lo       float64 `json:"lo"`
	Hi       float64 `json:"hi"`
	Periodic bool    `json:"periodic,omitempty"`
	Log      bool    `json:"log,omitempty"`
	// An open end lies at infinity. Lo or Hi is then how far the solution reaches from Around.
	OpenBelow bool    `json:"open_below,omitempty"`
	OpenAbove bool    `json:"open_above,omitempty"`
	Around    float64 `json:"around,omitempty"`
	// End, unless nil, is the finite end of a half-line, where the solution does not reach that either.
	End *float64 `json:"end,omitempty"`
	// Shape, if not empty, is the shape as typed that confines this axis and others. Lo and Hi are then its bounds.
	Shape string `json:"shape,omitempty"`
	body  *geometry.Body
	// Values is nil unless a parameter takes only some.
	Values *Discrete `json:"values,omitempty"`
}

// TimeAxis returns the index of time among some axes, or -1.
func TimeAxis(axes []Axis) int {
	return slices.IndexFunc(axes, func(a Axis) bool { return a.Role == Time })
}

// Annealed is a constant that walks from From to Value during training.
type Annealed struct {
	Name        string
	From, Value float64
}

// FinalValues returns the values at which annealed constants end.
func FinalValues(annealed []Annealed) []float64 {
	values := make([]float64, len(annealed))
	for i, a := range annealed {
		values[i] = a.Value
	}
	return values
}

// Unknown is a field or a number to find.
type Unknown struct {
	Name     string
	Position Position
	// Min and Max are infinite where the file sets no bound.
	Min, Max float64
	// Guess is a formula of the axes to start from, or nil.
	Guess *expr.Node
	// Form is the user's trial form, a formula of the axes with expr.Input 0 for the network's output, or nil.
	Form *expr.Node
	// Of lists the axes along which it varies, in order. It is nil for all of them, and empty for a number.
	Of []int
	// Fitted marks an entry of fit. It has a Guess, and varies along parameters at most.
	Fitted bool
	// Source marks an entry of sources. Its Penalty is 0 unless the file gives one.
	Source  bool
	Penalty float64
	// Auxiliary marks one that the file does not declare, such as a multiplier.
	Auxiliary bool
	// Reaches is set if the solution may lie on its bounds.
	Reaches bool
	// Group keeps it apart: unknowns share a network only if they have the same Group and the same axes.
	Group string
	// In names the part of the domain that it exists in, and Region is 1 there and 0 elsewhere. They are empty and nil for all of it.
	In     string
	Region *expr.Node
	// Pieces is nil unless it spans several materials, between which it need not be smooth.
	Pieces []Piece
}

// Term is a set of equations that hold on one face of a place, or throughout the domain.
type Term struct {
	// Name is "equations", or describes the face, as in "x = -1".
	Name      string
	Place     Place
	Equations []Equation
	// Points is the count that train.points asks for, or 0.
	Points int
	// Sampling is the term's own, or else zero.
	Sampling Sampling
}

// Piece is an unknown within one material. Wherever the unknown exists, Inside is 1 for just one piece.
type Piece struct {
	Material int
	Inside   *expr.Node
}

// Interface is a term between two materials. In its residuals an unknown is taken
// in the first of Sides, or in the second if the number of unknowns is added to its index.
type Interface struct {
	Term
	Sides [2]int
}

// Place is a part of the domain. The zero value is all of it. Only points in the domain's shape, if it has one, belong to a place.
type Place struct {
	// Bounds narrows some axes, each at most once, and pins those whose Lo equals Hi.
	Bounds []Bound
	// Faces, if any, are pinned axes of which each point lies on exactly one. The
	// boundary of a vector axis is one term of this kind, whatever its dimension.
	Faces []Bound
	// Test, if not nil, is a formula of the axes that is not zero in the place.
	// It holds what Bounds cannot say, and passes a fair share of the points.
	Test *expr.Node
	// Patch, if not nil, is the curve or surface that the place lies on. If it is flat, Bounds pins the axis across it.
	// Where it has no formulas for its normal, equations hold expr.Input leaves for that, indexed by axis.
	Patch *geometry.Patch
	// FillsSide marks a patch that is a whole side of the domain's bounds.
	FillsSide bool
}

// Bound limits an axis to a range.
type Bound struct {
	Axis   int
	Lo, Hi float64
}

// Equation is one scalar equation.
type Equation struct {
	// Name is the file's name for it, or else its text; a component of a vector equation adds [i].
	Name string
	// Text is the equation as typed.
	Text     string
	Position Position
	// Residual is zero where the equation holds: its left side minus its right.
	Residual *expr.Node
	// Inequality marks a <= b, whose residual is max(a - b, 0).
	Inequality bool
	// Weight is what train.weights gives it, or 0.
	Weight float64
	// Size, unless 0, is that of the residual for an error as large as the solution.
	Size float64
	Loss Loss
	// Materials, unless it is nil, lists the only ones that it holds in, and In names them. Region is 1 there, and Residual 0 elsewhere.
	Materials []int
	In        string
	Region    *expr.Node
}

// Reference is a known answer for one unknown, which only scores a solution.
// It is either a table (Points and Values) or a formula.
type Reference struct {
	Unknown int
	// Points holds len(Axes) coordinates for each of Values, all within the domain.
	Points, Values []float64
	// Formula depends on the axes alone, and holds where At pins them.
	Formula *expr.Node
	At      []Bound
}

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
	// Position is that of the key train, or else the start of the file. Keys has that of each key given under it.
	Position Position
	Keys     map[string]Position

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
