package eigen

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/slow"
)

func surveyed(text string, modes int) (*Subspace, error) {
	p, err := problem.Read("test", fmt.Appendf(nil, "unknowns: [u]\neigen: {value: lam, modes: %d}\n%s", modes, text), ".", nil)
	if err != nil {
		return nil, err
	}
	return New(p, nil)
}

func expectEigenvalues(t *testing.T, text string, want ...float64) *Subspace {
	t.Helper()
	s, err := surveyed(text, len(want))
	if err != nil {
		t.Fatal(err)
	}
	if s.Doubt != "" {
		t.Error(s.Note())
	}
	for k, value := range want {
		if got := s.eigenvalue(s.value(k)); !(math.Abs(got-value) < 2e-3*max(math.Abs(value), math.Abs(want[len(want)-1])/100)) {
			t.Errorf("eigenvalue %d is %g, want %g", k+1, got, value)
		}
	}
	return s
}

func TestSurveyFindsTheLowestEigenvalues(t *testing.T) {
	const pi = math.Pi
	const ends = "\nconditions: {boundary: u = 0}"
	for _, c := range []struct {
		name, text string
		want       []float64
	}{
		{"falling without bound", "domain: {x: [0, 1]}\nequations: [u_xx = lam*u]" + ends, []float64{-pi * pi, -4 * pi * pi}},
		{"below zero, with a pole", "domain: {r: [0, 50]}\nequations: [-u_rr/2 - u/r = lam*u]" + ends, []float64{-0.5, -0.125, -0.5 / 9}},
		{"a well in SI units", "domain: {x: [0, 1e-9]}\nequations: [-6e-39*u_xx = lam*u]" + ends, []float64{6e-21 * pi * pi, 24e-21 * pi * pi}},
		{"no condition at singular ends", "domain: {x: [-1, 1]}\nequations: [-dx((1 - x^2)*u_x) = lam*u]", []float64{0, 2, 6, 12}},
		{"periodic", "domain: {x: {range: [0, 2*pi], periodic: true}}\nequations: [-u_xx = lam*u]", []float64{0, 1, 1, 4}},
		{"not symmetric", "domain: {x: [0, 1]}\nequations: [-u_xx + 6*u_x = lam*u]" + ends, []float64{9 + pi*pi, 9 + 4*pi*pi}},
		{"a cantilever's frequencies", "domain: {x: [0, 1]}\nequations: [u_xxxx = lam^2*u]\nconditions: {x = 0: [u = 0, u_x = 0], x = 1: [u_xx = 0, u_xxx = 0]}", []float64{3.516015, 22.03449, 61.69721}},
		{"buckling", "domain: {x: [0, 1]}\nequations: [u_xxxx + lam*u_xx = 0]\nconditions: {boundary: [u = 0, u_x = 0]}", []float64{4 * pi * pi, 4 * 4.493409 * 4.493409}},
		{"a mode below the potential", "domain: {x: [0, 20]}\nequations: [-u_xx = lam*u]\nconditions: {x = 0: u_x = -2*u, x = 20: u = 0}", []float64{-4}},
		{"a narrow well", "domain: {x: [-10, 10]}\nequations: [-u_xx - 150*sech(5*x)^2*u = lam*u]" + ends, []float64{-100, -25}},
		{"a free disk", "domain: {'x, y': 'disk([0, 0], 1)'}\nequations: [-lap(u) = lam*u]\nconditions: {boundary: dn(u) = 0}", []float64{0, 3.389958, 3.389958, 9.328363}},
		{"in a condition", "domain: {'x, y': 'disk([0, 0], 1)'}\nequations: [lap(u) = 0]\nconditions: {boundary: dn(u) = lam*u}", []float64{0, 1, 1}},
	} {
		t.Run(c.name, func(t *testing.T) { expectEigenvalues(t, c.text, c.want...) })
	}
}

func TestSurveySkipsNoModeOfRandomRectangles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3 {
		a, b := 1+3*random.Float64(), 1+random.Float64()
		var all []float64
		for i := range 100 {
			all = append(all, math.Pow(math.Pi*float64(1+i/10)/a, 2)+math.Pow(math.Pi*float64(1+i%10)/b, 2))
		}
		slices.Sort(all)
		expectEigenvalues(t, fmt.Sprintf("domain: {x: [0, %v], y: [0, %v]}\nequations: [-lap(u) = lam*u]\nconditions: {boundary: u = 0}", a, b), all[:2+random.IntN(7)]...)
	}
}

func TestSurveyFindsTheGroundStateOfSquareWells(t *testing.T) {
	for _, depth := range []float64{10, 40, 400} {
		s, err := surveyed(fmt.Sprintf("domain: {x: [-6, 6]}\nequations: ['-u_xx + if(abs(x) < 1, 0, %v)*u = lam*u']\nconditions: {boundary: u = 0}", depth), 1)
		if err != nil {
			t.Fatal(err)
		}
		// The wave number solves k = sqrt(depth)*cos(k), and the next mode's energy is over three times as high.
		k := 1.0
		for range 50 {
			k = math.Acos(k / math.Sqrt(depth))
		}
		if lo, hi := s.bounds(0); k*k < lo || k*k > hi || hi > 3*k*k {
			t.Errorf("at depth %g, %s, and the lowest is %g", depth, s.Note(), k*k)
		}
	}
}

func TestSurveyDoubtsAWellBetweenItsPoints(t *testing.T) {
	p, err := problem.Read("test", []byte("domain: {x: [-5, 5]}\nunknowns: [u]\neigen: {value: lam}\nequations: ['-u_xx - if(abs(x - 0.7) < 0.01, 200, 0)*u = lam*u']\nconditions: {boundary: u = 0}"), ".", nil)
	if err != nil {
		t.Fatal(err)
	}
	pc, err := newPencil(p, nil)
	if err != nil {
		t.Fatal(err)
	}
	if pc.collocate(192).resolves(0.1, pc.collocate(768)) {
		t.Error("a basis with hardly a point in the well passes for one that resolves it")
	}
}

func TestSurveyLooksBelowWhatCoarseBasesFound(t *testing.T) {
	slow.Test(t)
	s, err := surveyed("domain: {x: [-20, 20]}\nequations: [-u_xx - 150*sech(5*x)^2*u = lam*u]\nconditions: {boundary: u = 0}", 1)
	if err != nil {
		t.Fatal(err)
	}
	if math.Abs(s.value(0)+100) > 1 {
		t.Error(s.Note())
	}
}

func TestBlockTakesInTheRestOfARepeatedEigenvalue(t *testing.T) {
	s := expectEigenvalues(t, "domain: {x: [0, pi], y: [0, pi]}\nequations: [-lap(u) = lam*u]\nconditions: {boundary: u = 0}", 2, 5)
	if !slices.Equal(s.ends, []int{1, 3}) {
		t.Errorf("the blocks end at %v", s.ends)
	}
}

func TestOtherProblemsAreRefused(t *testing.T) {
	const ends = "domain: {x: [0, 1]}\nconditions: {boundary: u = 0}\n"
	for text, want := range map[string]string{
		ends + "equations: [-u_xx + u^3 = lam*u]":                                        "must be linear",
		ends + "equations: [-u_xx = lam*u + 1]":                                          "zero must meet",
		ends + "equations: [-u_xx = lam*u + lam^2*u]":                                    "one whole power",
		ends + "equations: [-u_xx = exp(lam)*u]":                                         "one whole power",
		"domain: {x: {range: [0, 1], periodic: true}}\nequations: [-u_xx + u_x = lam*u]": "are complex",
	} {
		if _, err := surveyed(text, 3); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v, want %q", text, err, want)
		}
	}
}
