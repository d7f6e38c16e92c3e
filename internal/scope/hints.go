package scope

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

// synonyms maps the names of other systems to ours.
var synonyms = map[string]string{
	"ln": "log", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "arctan2": "atan2", "sgn": "sign",
	"laplace": "lap", "laplacian": "lap", "Δ": "lap", "gradient": "grad", "where": "if", "ifelse": "if",
}

func (s *Scope) listAxes() string { return "the axes are " + words.List(s.Names(Axis)) }

// suggest returns a remedy that names the nearest candidate, or else the fallback.
func (s *Scope) suggest(name string, candidates []string, fallback string) string {
	if near := words.Nearest(name, candidates); near != "" {
		return "did you mean " + near + "?"
	}
	return fallback
}

// tired reports whether so many names were unknown that looking for hints would only waste time.
func (s *Scope) tired() bool {
	const mostHints = 200
	s.hints++
	return s.hints > mostHints
}

func (s *Scope) unknownName(n *syntax.Node) Value {
	name := n.Text
	cause, remedy := "unknown name "+syntax.Brief(name), "declare it under constants, unknowns or define"
	if s.tired() {
		return s.fail(n.Pos, cause, remedy)
	}
	base, suffix := cutSuffix(name)
	switch of := s.symbols[base]; {
	case name == "i":
		cause, remedy = "the imaginary unit i needs a complex unknown", "declare one, as in unknowns: {u: {complex: true}}"
	case name == "inf":
		remedy = "only the range of an axis can end at inf, and such an end takes no condition"
	case name == "e":
		remedy = "write exp(x) for e^x"
	case name[0] == '"':
		cause, remedy = "a label in quotes cannot stand here", "only where and holdout of data compare a column with one"
	case strings.HasSuffix(name, "'"):
		cause, remedy = s.misprimed(name)
	case strings.ContainsFunc(name, syntax.IsRaised):
		remedy = "write a power as x^n, and exp(x) for eˣ"
	case strings.HasPrefix(name, "Δ"):
		remedy = "write lap(u) for the Laplacian"
	case of != nil && s.axesOf(suffix) != nil:
		cause = fmt.Sprintf("%s reads as a derivative of %s, which is %s", name, base, of.Kind)
		remedy = fmt.Sprintf("declare %s if it is a name of its own, or move %s to define if it varies", name, base)
	case of != nil && of.Kind != Constant && s.axis(suffix) != nil:
		cause, remedy = "only one-letter axes can follow _, as in u_x", fmt.Sprintf("write d%s(%s)", suffix, base)
	case of != nil && of.Kind == Unknown && suffix != "":
		cause, remedy = fmt.Sprintf("%s is no derivative of %s, since %s does not spell axes",
			syntax.Brief(name), base, syntax.Brief(suffix)), s.listAxes()
	case strings.HasPrefix(name, "d") && s.symbols[name[1:]] != nil:
		remedy = s.forQuotient(s.symbols[name[1:]])
	case slices.Contains(s.functionNames(), name):
		cause, remedy = name+" is a function", s.Usage(name)
	default:
		names := slices.Concat(s.Names(Unknown), s.Names(Fitted), s.Names(Constant),
			s.Names(Define), s.Names(Axis), slices.Sorted(maps.Keys(s.locals)))
		remedy = s.suggest(name, append(names, "pi", "normal"), remedy+"; the names are "+words.List(names))
		if product := s.asProduct(name); product != "" {
			remedy = "write " + product + " for a product"
		} else if near := words.Nearest(base, s.Names(Unknown)); near != "" && s.axesOf(suffix) != nil {
			remedy = fmt.Sprintf("did you mean %s_%s?", near, suffix)
		}
	}
	return s.fail(n.Pos, cause, remedy)
}

// misprimed explains a name with primes that is no derivative.
func (s *Scope) misprimed(name string) (cause, remedy string) {
	if s.soleAxis() == nil {
		return syntax.Brief(name) + " does not say along which axis", "write a derivative as u_x or u_xx; " + s.listAxes()
	}
	return syntax.Brief(name) + " is no derivative of an unknown or a definition", "the unknowns are " + words.List(s.Names(Unknown))
}

// forQuotient gives the remedy for half of du/dx.
func (s *Scope) forQuotient(of *Symbol) string {
	if axis := s.soleAxis(); axis != nil && of.Kind != Axis {
		return fmt.Sprintf("write d%s/d%s as %[1]s' or d%[2]s(%[1]s)", of.Name, axis.Name)
	}
	return "write a derivative as u_x or dx(u)"
}

// placeOf returns the arguments of a call such as u(0, t) as those of u(x=0), or nothing if they do not look like a place.
func (s *Scope) placeOf(n *syntax.Node) string {
	axes := s.Names(Axis)
	if sole := s.soleAxis(); sole != nil && len(n.Args) == 1 {
		axes = []string{sole.Name}
	}
	var pins []string
	for i := 0; len(n.Args) == len(axes) && i < len(axes); i++ {
		if n.Args[i].Source != axes[i] {
			pins = append(pins, axes[i]+"="+syntax.Brief(n.Args[i].Source))
		}
	}
	return words.List(pins)
}

// asProduct reads a name such as uu_x as two known names, or returns nothing.
func (s *Scope) asProduct(name string) string {
	known := func(name string) bool {
		_, axes := s.AsDerivative(name)
		return s.symbols[name] != nil || axes != nil || name == "pi" || name == "π"
	}
	for i := range syntax.Brief(name) {
		if known(name[:i]) && known(name[i:]) {
			return name[:i] + "*" + name[i:]
		}
	}
	return ""
}

func (s *Scope) functionNames() []string {
	var names []string
	for _, symbol := range s.declared {
		if symbol.Params != nil {
			names = append(names, symbol.Name)
		}
	}
	for _, f := range Functions() {
		names = append(names, f.Name)
	}
	return names
}

func (s *Scope) unknownFunction(n *syntax.Node) Value {
	name := n.Text
	cause, remedy := "unknown function "+syntax.Brief(name), fmt.Sprintf("define it under define, as %s(s): ...", syntax.Brief(name))
	symbol := s.symbols[name]
	_, local := s.locals[name]
	_, axes := s.AsDerivative(name)
	switch isValue := symbol != nil || local || axes != nil || name == "pi" || name == "π"; {
	case symbol != nil && symbol.Body == nil && symbol.Finish == nil && symbol.Value.Failed():
		return Value{} // its declaration was refused
	case (axes != nil || symbol != nil && (symbol.Kind == Unknown || symbol.Kind == Define)) && s.placeOf(n) != "":
		cause, remedy = name+" is not a function", fmt.Sprintf("write %s(%s) for its value there, or %[1]s*(...) for a product", name, s.placeOf(n))
	case strings.HasSuffix(name, "'") && axes == nil:
		cause, remedy = s.misprimed(name)
	case isValue:
		cause, remedy = name+" is not a function", fmt.Sprintf("write %s*(...) for a product, or %[1]s alone for its value", name)
	case synonyms[name] != "":
		remedy = "did you mean " + synonyms[name] + "?"
	case s.tired():
	case name[0] == 'd' && s.axesOf(name[1:]) != nil:
		remedy = "write u_" + syntax.Brief(name[1:]) + ", or nest the derivatives, as in dx(dx(u))"
	case name[0] == 'd' && len(name) == 2:
		remedy = s.listAxes()
	default:
		remedy = s.suggest(name, s.functionNames(), remedy)
	}
	return s.fail(n.Pos, cause, remedy)
}
