package problem

import "github.com/gridless-pde/gridless/internal/document"

var (
	fileKeys = document.Section{Name: "a problem file", Keys: []document.Key{
		{Name: "title", Help: "Free text"},
		{Name: "domain", Help: "The axes and their ranges; `t` is time and the others are space. Required"},
		{Name: "shapes", Help: "Named shapes, for the domain, places and materials"},
		{Name: "constants", Help: "Fixed numbers, vectors and matrices"},
		{Name: "parameters", Help: "Extra axes, whose whole range is solved in one run"},
		{Name: "unknowns", Help: "The fields to find. Required"},
		{Name: "fit", Help: "Unknown numbers, each with a first guess or with options"},
		{Name: "tables", Help: "Functions read from files"},
		{Name: "eigen", Help: "Makes it an eigenproblem, whose lowest modes are found"},
		{Name: "define", Help: "Named expressions and functions"},
		{Name: "equations", Help: "What holds throughout the domain: a list, or a mapping from name to equation. Required without `data`"},
		{Name: "conditions", Help: "A mapping from place to one equation or a list of them"},
		{Name: "data", Help: "Measurements: a file, or a list of files with options"},
		{Name: "sources", Help: "Unknown terms that the equations lack, to be found from the data"},
		{Name: "candidates", Help: "Further terms for `diagnose` to try, which may use other columns of the data"},
		{Name: "minimize", Help: "An objective, subject to the equations and conditions"},
		{Name: "outputs", Help: "Numbers to report with their errors, and fields to add to `solution.csv`: a list of names from `define`, or of expressions"},
		{Name: "reference", Help: "A known answer, which only scores the solution"},
		{Name: "network", Help: "The network's shape"},
		{Name: "train", Help: "Budgets and the training recipe"},
	}}

	axisKeys = document.Section{Name: "an axis", Keys: []document.Key{
		{Name: "range", Help: "`[low, high]`. Required"},
		{Name: "periodic", Help: "`true` joins the two ends, in value and in every derivative"},
		{Name: "dim", Help: "Makes a vector axis with this many components, each over the range"},
		{Name: "around", Help: "For a range with an end at `inf`: the point of interest, from which the equation's diffusion spreads out the region that is solved"},
	}}

	shapedKeys = document.Section{Name: "axes with a shape", Keys: []document.Key{
		{Name: "shape", Help: "The shape, such as `plate - hole`. Required"},
		{Name: "periodic", Help: "The axes along which its two ends are joined, such as `[x]`"},
	}}

	parameterKeys = document.Section{Name: "a parameter", Keys: []document.Key{
		{Name: "range", Help: "`[low, high]`. Required"},
		{Name: "log", Help: "`true` spreads points evenly in the logarithm"},
		{Name: "dim", Help: "Makes a vector of this many parameters, each over the range"},
		{Name: "values", Help: "The only values that it takes, in place of a range: numbers, or new names such as `[A, B]` for several experiments"},
	}}

	constantKeys = document.Section{Name: "a constant", Keys: []document.Key{
		{Name: "value", Help: "The number"},
		{Name: "anneal_from", Help: "Where the number starts; it walks to `value` during training"},
		{Name: "file", Help: "A CSV file of numbers, in place of `value`; a single row or column is a vector"},
	}}

	unknownKeys = document.Section{Name: "an unknown", Keys: []document.Key{
		{Name: "min", Help: "A lower bound"},
		{Name: "max", Help: "An upper bound"},
		{Name: "guess", Help: "A formula of the axes to start from"},
		{Name: "form", Help: "A trial form around the network's output `net`, such as `1 + x*(1 - x)*net`"},
		{Name: "of", Help: "The only axes along which it varies, such as `[x]`"},
		{Name: "complex", Help: "`true` makes it complex, and `i` the imaginary unit"},
		{Name: "in", Help: "The only part of the domain that it exists in: a shape, or a test such as `x < 0.4`"},
	}}

	fitKeys = document.Section{Name: "a fitted number", Keys: []document.Key{
		{Name: "guess", Help: "The value to start from; default 1, or a value within the bounds"},
		{Name: "min", Help: "A lower bound, which it never reaches"},
		{Name: "max", Help: "An upper bound, which it never reaches"},
		{Name: "of", Help: "Parameters for whose values it differs, such as `[run]`"},
	}}

	eigenKeys = document.Section{Name: "eigen", Keys: []document.Key{
		{Name: "value", Help: "The name of the eigenvalue. Required"},
		{Name: "modes", Help: "How many modes to find, lowest first; default 1, and at most 20"},
	}}

	networkKeys = document.Section{Name: "network", Keys: []document.Key{
		{Name: "kind", Help: "The architecture (default `mlp`)", Choices: []string{"mlp", "gated", "residual"}},
		{Name: "layers", Help: "Hidden layers; chosen from the problem if left out"},
		{Name: "width", Help: "Units in a hidden layer; chosen from the problem if left out"},
		{Name: "activation", Help: "An expression in `z`, or a name (default `tanh`)", Choices: []string{"tanh", "sin", "sigmoid", "swish"}},
		{Name: "init", Help: "How weights start (chosen from the activation if left out)", Choices: []string{"xavier"}},
		{Name: "fourier", Help: "Fourier features, chosen from the problem if left out. Give `count` and `scale`, or rule them out with", Choices: []string{"off"}},
		{Name: "features", Help: "Extra inputs as formulas of the axes, such as `[sin(t)]`"},
		{Name: "separate", Help: "`true` gives each unknown its own network"},
	}}

	fourierKeys = document.Section{Name: "fourier", Keys: []document.Key{
		{Name: "count", Help: "How many sines; default 32"},
		{Name: "scale", Help: "The largest wave number that a sine starts with, in radians per half length of an axis; or `[low, high]`, over which those of the sines are spread by equal ratios. Default `[1, 10]`"},
	}}

	trainKeys = document.Section{Name: "train", Keys: []document.Key{
		{Name: "tolerance", Help: "The estimated relative error at which to stop; default 1e-3"},
		{Name: "goal", Help: "An expression that the tolerance applies to in place of the unknowns, such as `u(x=0, t=1)`"},
		{Name: "seconds", Help: "The budget of time; default 600, or none with `stages`"},
		{Name: "steps", Help: "The budget of steps"},
		{Name: "seed", Help: "Seeds the weights and the points; default 0"},
		{Name: "method", Help: "How to solve (default `auto`)", Choices: []string{"auto", "collocation", "bsde", "galerkin"}},
		{Name: "precision", Help: "The arithmetic (chosen from the tolerance if left out)", Choices: []string{"float32", "float64"}},
		{Name: "points", Help: "Interior points a step, or a mapping from term to count"},
		{Name: "sampling", Help: "How points are drawn, for all terms or as a mapping from term: a density such as `1 + 9*exp(-x^2)`, or a name (default `adaptive`)", Choices: []string{"adaptive", "sobol", "uniform"}},
		{Name: "loss", Help: "What is averaged, for all terms or as a mapping from term: `{lp: 4}`, `{huber: 0.1}`, or a name (default `mse`)", Choices: []string{"mse", "l1", "weak"}},
		{Name: "weights", Help: "A mapping from term to weight. To turn scaling and balancing off, write", Choices: []string{"equal"}},
		{Name: "conditions", Help: "How conditions are imposed (default `auto`)", Choices: []string{"auto", "exact", "learned", "penalty"}},
		{Name: "viscosity", Help: "A vanishing viscosity for conservation laws that form shocks and have none (default `auto`)", Choices: []string{"auto", "off"}},
		{Name: "stages", Help: "A list of stages, which replaces the automatic recipe"},
	}}

	stageKeys = document.Section{Name: "a stage", Keys: []document.Key{
		{Name: "optimizer", Help: "The method (required)", Choices: []string{"adam", "sgd", "soap", "lbfgs", "broyden", "gauss-newton"}},
		{Name: "steps", Help: "How many steps it takes. Required. A stage of `lbfgs`, `broyden` or `gauss-newton` ends sooner if it can lower the loss no further"},
		{Name: "rate", Help: "The learning rate of `adam`, `sgd` and `soap` (default 0.001)"},
		{Name: "decay", Help: "Lowers the rate in steps"},
		{Name: "set", Help: "Values of constants from this stage on, such as `{tau: 0.01}`"},
	}}

	decayKeys = document.Section{Name: "decay", Keys: []document.Key{
		{Name: "every", Help: "Steps between changes. Required"},
		{Name: "factor", Help: "What each change multiplies the rate by. Required"},
	}}
)
