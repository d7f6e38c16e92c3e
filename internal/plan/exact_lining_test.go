package plan

import (
	"slices"
	"testing"

	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

const (
	holed   = "domain: {'x, y': plate - hole}\nshapes: {plate: 'box([-2, -1], [2, 1])', hole: 'disk([0.3, 0], 0.5)'}\n"
	ell     = "domain: {'x, y': 'box([-1, -1], [1, 1]) - box([0, -1], [1, 0])'}\n"
	round   = "domain: {'x, y': 'disk([0, 0], 1)'}\n"
	star    = "domain: {'x, y': 'curve((1 + 0.1*cos(3*s))*[cos(s), sin(s)], s, 0, 2*pi)'}\n"
	laplace = "equations: [lap(u) = 1]\n"
)

// worstResiduals returns the largest residual of each term's equations, as typed.
func worstResiduals(p *problem.Problem, s solution) (worst []float64) {
	m := &model.Model{Names: s.names, Pieces: []model.Piece{{Ansatz: s.Resolved(nil, nil), Weights: s.weights}}}
	for _, term := range p.Terms {
		var points []float64
		for _, point := range sample.NewRegion(p.Axes, term.Place, nil).Spread(5, 64) {
			points = append(points, point[:len(p.Axes)]...)
		}
		values, most := make([]float64, len(points)/len(p.Axes)), 0.0
		for _, e := range term.Equations {
			must(m.Compile(e.Residual)).Eval(values, points)
			most = max(most, largest(values))
		}
		worst = append(worst, most)
	}
	return worst
}

func TestConditionsOnShapesHoldWithAnyWeights(t *testing.T) {
	for name, text := range map[string]string{
		"two values":  holed + laplace + "conditions: {plate: u = sin(x*y), hole: u = 3}",
		"mixed":       holed + laplace + "conditions: {x = -2: u = y, x = 2: u = 1, hole: dn(u) = x, elsewhere: 2*dn(u) + (3 + x)*u = 1}",
		"radiation":   round + laplace + "conditions: {boundary: dn(u) = 1 - u^4}",
		"split rim":   round + laplace + "conditions: {boundary and x > 0.2: u = y, elsewhere: dn(u) + u = 0}",
		"re-entrant":  ell + laplace + "conditions: {x = -1: dn(u) = 1, elsewhere: u = x*y}",
		"clamped":     "domain: {'x, y': 'ellipse([0, 0], [2, 1])'}\nequations: [lap(lap(u)) = 1]\nconditions: {boundary: [u = 0, dn(u) = x]}",
		"where":       "domain: {'x, y': 'where(x^4 + y^4 < 1, within=box([-2, -2], [2, 2]))'}\n" + laplace + "conditions: {boundary: u = x}",
		"three axes":  "domain: {'x, y, z': 'cylinder([0, 0, 0], [0, 0, 1], 1)'}\n" + laplace + "conditions: {z = 0: u = x, elsewhere: dn(u) + u = z}",
		"time":        "domain: {'x, y': 'disk([0, 0], 1)', t: [0, 1]}\nequations: [u_t = lap(u)]\nconditions: {t = 0: u = x^2 + y^2, boundary: dn(u) + u = 3 + t*x}",
		"varying rim": "domain: {'x, y': a - b}\nshapes: {a: 'disk([0, 0], 1)', b: 'disk([0, 0], r)'}\nparameters: {r: [0.2, 0.5]}\n" + laplace + "conditions: {a: u = r, b: dn(u) = 1}",
	} {
		t.Run(name, func(t *testing.T) {
			pl := planFor(t, text, "train.conditions=exact", "network.layers=2")
			s := randomSolution(pl, pl.Start, 0.5)
			worst := worstResiduals(pl.Problem, s)
			if !(largest(worst[1:]) < 1e-12) || len(s.Terms) != 1 {
				t.Errorf("the conditions are off by %.2g, and the loss has %d terms", worst[1:], len(s.Terms))
			}
			if !num.Finite(worst[0]) || slices.Equal(s.values("u"), randomSolution(pl, pl.Start, 1).values("u")) {
				t.Error("the equation is not finite, or the weights do not change the solution")
			}
		})
	}
}

func TestLearnedConditionsNearlyHoldAndStayInTheLoss(t *testing.T) {
	pl := planFor(t, star+laplace+"conditions: {boundary: 'u = atan2(y, x + 3)'}", "train.conditions=exact")
	s := randomSolution(pl, pl.Start, 0.3)
	if worst := worstResiduals(pl.Problem, s)[1]; !(worst < 1e-3) || len(s.Terms) != 2 || s.Exact != nil || len(pl.Summary().Learned) != 1 {
		t.Errorf("the condition is off by %.2g, the loss has %d terms, and the plan is\n%v", worst, len(s.Terms), pl.Summary())
	}
}

func TestConditionsThatAShapeCannotHoldAreRefused(t *testing.T) {
	for _, c := range []struct{ text, cause string }{
		{star + laplace + "conditions: {boundary: dn(u) + u = 0}", "only conditions on values"},
		{round + laplace + "conditions: {boundary: u = abs(x)}", "fit them only to"},
		{round + laplace + "conditions: {boundary: dn(u)^3 + u = 1}", "not linear in the derivatives"},
		{round + laplace + "conditions: {boundary: dn(u) + u = abs(x)}", "a jump, a kink or a pole"},
		{round + laplace + "conditions: {boundary: dn(u) + u = integral(u)}", "other places"},
		{ell + laplace + "conditions: {boundary: u = abs(x)}", "singular corner"},
		{"domain: {'x, y': 'disk([0, 0], 1)', t: [0, 1]}\nequations: [u_t = lap(u)]\nconditions: {t = 0: u = 1, boundary: u = 0}", "disagrees"},
		{round + laplace + "conditions: {boundary: u = 1}\nunknowns: [u > 0]", "a form or a bound"},
	} {
		expectRefusal(t, read(t, c.text, "train.conditions=exact"), 3, c.cause)
	}
}

func TestAutoBuildsInOnlySmoothValues(t *testing.T) {
	const cooling = "domain: {'x, y': 'disk([0, 0], 1)', t: [0, 1]}\nconditions: {t = 0: u = 0, boundary: u = 0}\n"
	for text, want := range map[string]int{
		round + laplace + "conditions: {boundary: u = x}":                          1,
		round + laplace + "conditions: {boundary: dn(u) + u = x}":                  0,
		star + laplace + "conditions: {boundary: u = x}":                           0,
		ell + laplace + "conditions: {boundary: u = 0}":                            0,
		holed + "equations: [lap(u) = 0]\nconditions: {plate: u = 0, hole: u = 1}": 5,
		cooling + "equations: [u_t = lap(u) + t]":                                  2,
		cooling + "equations: [u_t = lap(u) + 1]":                                  0,
		// Its data solve the equation but for a pole at the center, so building them in would give a wrong answer.
		"domain: {'x, y, z': 'ball([0, 0, 0], 1)'}\nequations: [lap(u) = 0]\nconditions: {boundary: u = (x^2 + y^2 + z^2)^-0.5}": 0,
		"domain: {'x, y': 'polygon([0, 0], [2, 0], [3, 1], [1, 1])'}\n" + laplace + "conditions: {boundary: u = 0}":              0,
	} {
		if got := planFor(t, text).Summary().Exact; len(got) != want {
			t.Errorf("the exact places are %v, want %d, in\n%s", got, want, text)
		}
	}
}

func TestLearnedIsNeverIgnored(t *testing.T) {
	const learned = "\ntrain: {conditions: learned}"
	expectRefusal(t, read(t, ell+laplace+"conditions: {boundary: u = 0}"+learned), 3, "singular corner")
	expectRefusal(t, read(t, "domain: {x: [0, 1]}\n"+laplace+"conditions: {boundary: u = 0}"+learned), 4, "there are none")
}
