package problem

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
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

// Position is a spot in a file.
type Position = document.Position

// Mistake is something wrong, or in a warning doubtful, at a spot in the input.
type Mistake = document.Mistake

// Mistakes is all that is wrong with an input.
type Mistakes = document.Mistakes

// MistakeAt returns a mistake that a later stage has found, with its line of the input.
func (p *Problem) MistakeAt(at Position, cause, remedy string) Mistake {
	return p.lines.MistakeAt(at, cause, remedy)
}
