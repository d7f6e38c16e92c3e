package problem

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// section is a mapping with fixed keys. The manual's tables are made from these.
type section struct {
	name string
	keys []key
}

type key struct {
	name, help string
	// choices are the words that the key takes.
	choices []string
}

var (
	fileKeys = section{"a problem file", []key{
		{name: "title", help: "Free text"},
		{name: "domain", help: "The axes and their ranges; `t` is time and the others are space. Required"},
		{name: "shapes", help: "Named shapes, for the domain, places and materials; see [Shapes](shapes.md)"},
		{name: "constants", help: "Fixed numbers, vectors and matrices"},
		{name: "parameters", help: "Extra axes, whose whole range is solved in one run"},
		{name: "unknowns", help: "The fields to find. Required"},
		{name: "fit", help: "Unknown numbers, each with a first guess or with options"},
		{name: "tables", help: "Functions read from files; see [Tables](tables.md)"},
		{name: "eigen", help: "Makes it an eigenproblem, whose lowest modes are found"},
		{name: "define", help: "Named expressions and functions"},
		{name: "equations", help: "What holds throughout the domain: a list, or a mapping from name to equation. Required without `data`"},
		{name: "conditions", help: "A mapping from place to one equation or a list of them"},
		{name: "data", help: "Measurements: a file, or a list of files with options; see [Data](data.md)"},
		{name: "sources", help: "Unknown terms that the equations lack, to be found from the data"},
		{name: "candidates", help: "Further terms for `diagnose` to try, which may use other columns of the data"},
		{name: "minimize", help: "An objective, subject to the equations and conditions: see [Minimizing](minimizing.md)"},
		{name: "outputs", help: "Numbers to report with their errors, and fields to add to `solution.csv`: a list of names from `define`, or of expressions"},
		{name: "reference", help: "A known answer, which only scores the solution"},
		{name: "network", help: "The network's shape"},
		{name: "train", help: "Budgets and the training recipe"},
	}}

	axisKeys = section{"an axis", []key{
		{name: "range", help: "`[low, high]`. Required"},
		{name: "periodic", help: "`true` joins the two ends, in value and in every derivative"},
		{name: "dim", help: "Makes a vector axis with this many components, each over the range"},
		{name: "around", help: "For a range with an end at `inf`: the point from which the equation's diffusion spreads the solved region; see [Many dimensions](many-dimensions.md)"},
	}}

	shapedKeys = section{"axes with a shape", []key{
		{name: "shape", help: "The shape, such as `plate - hole`. Required"},
		{name: "periodic", help: "The axes along which its two ends are joined, such as `[x]`"},
	}}

	parameterKeys = section{"a parameter", []key{
		{name: "range", help: "`[low, high]`. Required"},
		{name: "log", help: "`true` spreads points evenly in the logarithm"},
		{name: "dim", help: "Makes a vector of this many parameters, each over the range"},
		{name: "values", help: "The only values that it takes, in place of a range: numbers, or new names such as `[A, B]` for several experiments"},
	}}

	constantKeys = section{"a constant", []key{
		{name: "value", help: "The number"},
		{name: "anneal_from", help: "Where the number starts; it walks to `value` during training"},
		{name: "file", help: "A CSV file of numbers, in place of `value`; a single row or column is a vector"},
	}}

	unknownKeys = section{"an unknown", []key{
		{name: "min", help: "A lower bound"},
		{name: "max", help: "An upper bound"},
		{name: "guess", help: "A formula of the axes to start from"},
		{name: "form", help: "A trial form around the network's output `net`, such as `1 + x*(1 - x)*net`"},
		{name: "of", help: "The only axes along which it varies, such as `[x]`"},
		{name: "complex", help: "`true` makes it complex, and `i` the imaginary unit"},
		{name: "in", help: "The only part of the domain that it exists in: a shape, or a test such as `x < 0.4`"},
	}}

	fitKeys = section{"a fitted number", []key{
		{name: "guess", help: "The value to start from; default 1, or a value within the bounds"},
		{name: "min", help: "A lower bound, which it never reaches"},
		{name: "max", help: "An upper bound, which it never reaches"},
		{name: "of", help: "Parameters for whose values it differs, such as `[run]`"},
	}}

	eigenKeys = section{"eigen", []key{
		{name: "value", help: "The name of the eigenvalue. Required"},
		{name: "modes", help: "How many modes to find, lowest first; default 1, and at most 20"},
	}}

	networkKeys = section{"network", []key{
		{name: "kind", help: "The architecture (default `mlp`)", choices: []string{"mlp", "gated", "residual"}},
		{name: "layers", help: "Hidden layers; chosen from the problem if left out"},
		{name: "width", help: "Units in a hidden layer; chosen from the problem if left out"},
		{name: "activation", help: "An expression in `z`, or a name (default `tanh`)", choices: []string{"tanh", "sin", "sigmoid", "swish"}},
		{name: "init", help: "How weights start (chosen from the activation if left out)", choices: []string{"xavier"}},
		{name: "fourier", help: "Fourier features, chosen from the problem if left out. A mapping sets them, and a word rules them out", choices: []string{"off"}},
		{name: "features", help: "Extra inputs as formulas of the axes, such as `[sin(t)]`"},
		{name: "separate", help: "`true` gives each unknown its own network"},
	}}

	fourierKeys = section{"fourier", []key{
		{name: "count", help: "How many sines; default 32"},
		{name: "scale", help: "The largest wave number that a sine starts with, in radians per half length of an axis; or `[low, high]`, over which those of the sines are spread by equal ratios. Default `[1, 10]`"},
	}}

	trainKeys = section{"train", []key{
		{name: "tolerance", help: "The estimated relative error at which to stop; default 1e-3"},
		{name: "goal", help: "An expression that the tolerance applies to in place of the unknowns, such as `u(x=0, t=1)`"},
		{name: "seconds", help: "The budget of time; default 600, or none with `stages`"},
		{name: "steps", help: "The budget of steps"},
		{name: "seed", help: "Seeds the weights and the points; default 0"},
		{name: "method", help: "How to solve (default `auto`); see [Many dimensions](many-dimensions.md)", choices: []string{"auto", "collocation", "bsde", "galerkin"}},
		{name: "precision", help: "The arithmetic (chosen from the tolerance if left out)", choices: []string{"float32", "float64"}},
		{name: "points", help: "Interior points a step, or a mapping from term to count"},
		{name: "sampling", help: "How points are drawn, for all terms or as a mapping from term: a density such as `1 + 9*exp(-x^2)`, or a name (default `adaptive`)", choices: []string{"adaptive", "sobol", "uniform"}},
		{name: "loss", help: "What is averaged, for all terms or as a mapping from term: `{lp: 4}`, `{huber: 0.1}`, or a name (default `mse`)", choices: []string{"mse", "l1", "weak"}},
		{name: "weights", help: "A mapping from term to weight or, to turn scaling and balancing off", choices: []string{"equal"}},
		{name: "conditions", help: "How conditions are imposed (default `auto`)", choices: []string{"auto", "exact", "learned", "penalty"}},
		{name: "viscosity", help: "A vanishing viscosity for conservation laws that form shocks and have none (default `auto`)", choices: []string{"auto", "off"}},
		{name: "stages", help: "A list of stages, which replaces the automatic recipe"},
	}}

	stageKeys = section{"a stage", []key{
		{name: "optimizer", help: "The method (required)", choices: []string{"adam", "sgd", "soap", "lbfgs", "broyden", "gauss-newton"}},
		{name: "steps", help: "How many steps it takes. Required. A stage of `lbfgs`, `broyden` or `gauss-newton` ends sooner if it can lower the loss no further"},
		{name: "rate", help: "The learning rate of `adam`, `sgd` and `soap` (default 0.001)"},
		{name: "decay", help: "Lowers the rate in steps"},
		{name: "set", help: "Values of constants from this stage on, such as `{tau: 0.01}`"},
	}}

	decayKeys = section{"decay", []key{
		{name: "every", help: "Steps between changes. Required"},
		{name: "factor", help: "What each change multiplies the rate by. Required"},
	}}
)

// options is a mapping that has been checked against its section.
type options struct {
	section
	item  *item
	given map[string]entry
	// doubtful is set after a mistake that may be why a key is missing.
	doubtful bool
}

func (o options) get(name string) *item { return o.given[name].value }

func (o options) positions() map[string]Position {
	positions := map[string]Position{}
	for name, e := range o.given {
		positions[name] = e.key.at
	}
	return positions
}

func (s *source) unsupported(at Position, what, remedy string) {
	s.fail(at, what+" is not supported yet", remedy)
}

// options reads a mapping. A misspelt key is reported, and then read as the one that was meant.
func (s *source) options(it *item, of section) options {
	var names []string
	for _, k := range of.keys {
		names = append(names, k.name)
	}
	o := options{of, it, map[string]entry{}, !it.is(mapping) || len(it.entries) == 0}
	for _, e := range s.entries(it, names[0]+": ...") {
		name := e.key.text
		switch {
		case slices.Contains(names, name):
			o.given[name] = e
		default:
			near := s.unknown(e.key, "key", of.name, names)
			if o.doubtful = true; near != "" && it.find(near) < 0 {
				o.given[near] = e
			}
		}
	}
	return o
}

// unknown reports a word that is none of the known ones, and returns the nearest, if any.
func (s *source) unknown(word *item, what, owner string, known []string) string {
	if len(s.mistakes) >= mostMistakes {
		s.failures++
		return ""
	}
	near, remedy := scope.Nearest(word.text, known), "use one of "+scope.List(known)
	if near != "" {
		remedy = "did you mean " + near + "?"
	} else if len(known) == 0 {
		remedy = "remove it"
	}
	s.fail(word.at, fmt.Sprintf("unknown %s %s in %s", what, syntax.Brief(word.text), owner), remedy)
	return near
}

// require returns the value of a key that must be given.
func (s *source) require(o options, name, example string) *item {
	if o.get(name) == nil {
		if s.failures++; !o.doubtful {
			s.fail(o.item.at, fmt.Sprintf("%s needs the key %s", o.name, name), "add it, as in "+name+": "+example)
		}
	}
	return o.get(name)
}

// choice returns the word that a key is set to, or nothing.
func (s *source) choice(o options, name string) string { return s.word(o.get(name), o.section, name) }

// word returns an item that is among the choices of a key, or nothing.
func (s *source) word(it *item, of section, name string) string {
	k := of.keys[slices.IndexFunc(of.keys, func(k key) bool { return k.name == name })]
	switch choices := scope.List(k.choices); {
	case !s.expect(it, "one of "+choices, scalar):
	case slices.Contains(k.choices, it.text):
		return it.text
	default:
		s.unknown(it, "value", name, k.choices)
	}
	return ""
}

func (s *source) flag(it *item) bool {
	if !s.expect(it, "true or false", scalar) {
		return false
	}
	switch it.text {
	case "true", "True", "TRUE", "yes", "on":
		return true
	case "false", "False", "FALSE", "no", "off":
	default:
		s.fail(it.at, syntax.Brief(it.text)+" is neither true nor false", "write true or false")
	}
	return false
}
