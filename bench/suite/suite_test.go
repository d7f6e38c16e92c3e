package suite

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

const (
	tolerance = 1e-9
	// pointsPerPlace is enough to land several times in the thinnest layer of the suite.
	pointsPerPlace = 1000
)

// fairWarnings holds the start of the warning that a well-posed problem rightly gets.
var fairWarnings = map[string]string{
	"corner-split-rim.yaml":            "two conditions disagree at the corner",
	"hyperbolic-inviscid-burgers.yaml": "the boundary has no condition at x = 2",
	"si-dam-break.yaml":                "the boundary has no condition at x = 80",
	"si-ogata-banks.yaml":              "two conditions disagree at the corner x = 0, t = 0",
}

func TestClosedFormsSolveTheirProblems(t *testing.T) {
	for _, name := range slices.Concat(files(t, "*.yaml"), files(t, "../heldout/*.yaml")) {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".yaml"), func(t *testing.T) {
			p := read(t, name)
			if p.Title == "" {
				t.Error("the file has no title")
			}
			if len(p.Network.Keys)+len(p.Train.Keys) > 0 {
				t.Error("the file tunes the network or the training")
			}
			fair, hasFair := fairWarnings[filepath.Base(name)]
			for _, warning := range p.Warnings {
				if !hasFair || !strings.HasPrefix(warning.Cause, fair) {
					t.Errorf("warning: %v", warning)
				}
			}
			for _, violation := range violations(t, p, closedForms(t, p)) {
				t.Error(violation)
			}
		})
	}
}

// The residuals are judged on a relative scale, which must not hide a slip in tiny or huge units.
func TestSlightlyWrongFormsAreCaught(t *testing.T) {
	for _, name := range files(t, "si-*.yaml") {
		p := read(t, name)
		g := expr.NewGraph()
		forms := g.Rewrite(closedForms(t, p), nil)
		forms[0] = g.Scale(1+1e-7, forms[0])
		if len(violations(t, p, forms)) == 0 {
			t.Errorf("%s: a form that is off by 1e-7 passes", name)
		}
	}
}

func files(t *testing.T, pattern string) []string {
	t.Helper()
	names, err := filepath.Glob(pattern)
	if err != nil || len(names) == 0 {
		t.Fatalf("found no problem files named %s: %v", pattern, err)
	}
	return names
}

func read(t *testing.T, name string) *problem.Problem {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	p, err := problem.Read(name, text, ".", nil)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// closedForms returns, for each unknown, the reference formula that holds throughout the domain.
func closedForms(t *testing.T, p *problem.Problem) []*expr.Node {
	t.Helper()
	forms := make([]*expr.Node, len(p.Unknowns))
	for _, reference := range p.References {
		if reference.Formula != nil && len(reference.At) == 0 {
			forms[reference.Unknown] = reference.Formula
		}
	}
	for k, u := range p.Unknowns {
		if u.Auxiliary {
			forms[k] = multiplierOf(t, p, k)
		} else if forms[k] == nil {
			t.Fatalf("%s has no closed form", u.Name)
		}
	}
	return forms
}

// multiplierOf returns the closed form of a multiplier, which the problem defines under its name.
func multiplierOf(t *testing.T, p *problem.Problem, unknown int) *expr.Node {
	t.Helper()
	parts, _, err := p.Names.Expression(p.Unknowns[unknown].Name)
	if err != nil {
		t.Fatal(err)
	}
	return parts[0]
}

// violations describes each bound, equation and condition that the forms break.
func violations(t *testing.T, p *problem.Problem, forms []*expr.Node) []string {
	t.Helper()
	g := expr.NewGraph()
	forms = g.Rewrite(forms, nil)
	rng := rand.New(rand.NewPCG(1, 2))
	interior := randomPoints(t, rng, p.Axes, problem.Place{})

	var found []string
	for i, unknown := range p.Unknowns {
		tape := expr.NewTape(forms[i])
		for _, point := range within(unknown.Region, interior) {
			if value := tape.At(point, nil)[0]; !(unknown.Min <= value && value <= unknown.Max) {
				found = append(found, fmt.Sprintf("%s is %g at %v, outside its bounds", unknown.Name, value, point))
				break
			}
		}
	}
	for _, term := range p.Terms {
		points := randomPoints(t, rng, p.Axes, term.Place)
		for _, equation := range term.Equations {
			tape := expr.NewTape(residualAndSize(g, equation.Unmasked(), forms, interior))
			for _, point := range within(equation.Region, points) {
				values := tape.At(point, nil)
				if residual, size := values[0], values[1]; !(math.Abs(residual) <= tolerance*size) || math.IsInf(size, 0) {
					found = append(found, fmt.Sprintf("%s: %s: the residual is %g at %v, among terms of size %g",
						term.Name, equation.Name, residual, point, size))
					break
				}
			}
		}
	}
	for _, between := range p.Interfaces {
		found = append(found, interfaceViolations(p, between, forms, randomPoints(t, rng, p.Axes, between.Place)[:10])...)
	}
	return found
}

// residualAndSize substitutes the forms into an equation, and also returns the
// size of its terms: the sum, over the derivatives in it, of coefficient times
// magnitude. A magnitude includes the mean over the interior, or else u = 0
// would have no size where it holds.
func residualAndSize(g *expr.Graph, equation *expr.Node, forms []*expr.Node, interior [][]float64) (residual, size *expr.Node) {
	substitute := func(n *expr.Node) *expr.Node {
		if n.Kind != expr.Field {
			return nil
		}
		return g.Derivatives(forms[n.Index], n.Order)
	}
	if equation.IsNonlocal() {
		return g.Rewrite([]*expr.Node{summed(g, equation)}, substitute)[0], g.Const(nonlocalSize)
	}
	equation = g.Rewrite([]*expr.Node{equation}, nil)[0]
	fields := expr.Leaves(expr.Field, equation)
	size = g.Const(0)
	for i, coefficient := range g.Partials(equation, fields) {
		magnitude := g.Call("abs", substitute(fields[i]))
		magnitude = g.Add(magnitude, g.Const(mean(magnitude, interior)))
		size = g.Add(size, g.Mul(g.Call("abs", coefficient), magnitude))
	}
	substituted := g.Rewrite([]*expr.Node{equation, size}, substitute)
	return substituted[0], substituted[1]
}

func mean(formula *expr.Node, points [][]float64) float64 {
	tape := expr.NewTape(formula)
	sum := 0.0
	for _, point := range points {
		if value := tape.At(point, nil)[0]; !math.IsNaN(value) { // an unknown may exist in a part of the domain only
			sum += value
		}
	}
	return sum / float64(len(points))
}

// randomPoints draws points of a place, independently of the solver's own sampler but for the map onto a patch.
func randomPoints(t *testing.T, rng *rand.Rand, axes []problem.Axis, place problem.Place) [][]float64 {
	t.Helper()
	inside := func([]float64) bool { return true }
	if place.Test != nil {
		tape := expr.NewTape(place.Test)
		inside = func(point []float64) bool { return tape.At(point, nil)[0] != 0 }
	}
	between := func(lo, hi float64) float64 { return lo + (hi-lo)*rng.Float64() }

	var points [][]float64
	for range pointsPerPlace {
		point := make([]float64, len(axes))
		for i, axis := range axes {
			if point[i] = between(axis.Lo, axis.Hi); axis.Values != nil {
				point[i] = axis.Values.Numbers[rng.IntN(len(axis.Values.Numbers))]
			}
		}
		for _, bound := range place.Bounds {
			point[bound.Axis] = between(bound.Lo, bound.Hi)
		}
		if len(place.Faces) > 0 {
			face := place.Faces[rng.IntN(len(place.Faces))]
			point[face.Axis] = face.Lo
		}
		if place.Patch != nil {
			if _, density := place.Patch.Map(point, []float64{rng.Float64(), rng.Float64()}); density == 0 {
				continue
			}
		}
		if inside(point) && problem.InShape(axes, point) {
			points = append(points, point)
		}
	}
	if len(points) == 0 {
		t.Fatalf("no point falls in the place %+v", place)
	}
	return points
}
