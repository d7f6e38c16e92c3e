package geometry

import (
	"math"
	"slices"
	"testing"
)

func sumOver(rule []Node, f func(Node) float64) (sum float64) {
	for _, node := range rule {
		sum += node.Weight * f(node)
	}
	return sum
}

// The divergence theorem ties the rule of a body to those of its patches, which are made in another way.
func TestRulesOfBodiesAndPatchesAgree(t *testing.T) {
	for name, c := range map[string]struct {
		shape     *Shape
		tolerance float64
	}{
		"plate with holes": {minus(minus(boxOf(-2, -1.5, 2, 1.5), ballOf(0.5, 0, 0)), ballOf(0.4, 1.9, 0.3)), 1e-8},
		"step":             {plus(boxOf(0, 0, 1, 1), boxOf(1, 0, 3, 0.4)), 1e-10},
		"triangle":         {polygonOf(0, 0, 1, 0.2, 0.3, 1), 1e-6},
		"ball":             {ballOf(1, 0.1, 0, 0), 1e-6},
		"hollow box":       {minus(boxOf(-1, -1, -1, 1, 1, 1), ballOf(0.5, 0.2, 0, 0)), 1e-4},
	} {
		b := bodyOf(c.shape)
		point, flux := b.Frame().Lo, 0.0
		for _, p := range b.Boundary() {
			flux += sumOver(p.Rule(point, 400), func(n Node) float64 { return math.Exp(n.At[0]) * math.Cos(n.At[1]) * n.Normal[0] })
		}
		rule := b.Rule(point, b.Bounds(), 2000)
		near(t, name, sumOver(rule, func(n Node) float64 { return math.Exp(n.At[0]) * math.Cos(n.At[1]) })/flux, 1, c.tolerance)
	}
}

func TestRuleOfASection(t *testing.T) {
	b := bodyOf(minus(boxOf(-2, -1, 2, 1), ballOf(0.5, 0, 0)))
	rule := b.Rule(b.Frame().Lo, Extent{Vec{0.3, -1}, Vec{0.3, 1}}, 16)
	near(t, "the integral of y^2", sumOver(rule, func(n Node) float64 { return n.At[1] * n.At[1] }), 2*(1-0.4*0.4*0.4)/3, 1e-12)
}

func TestSkippedProbesLoseNoChord(t *testing.T) {
	b := bodyOf(minus(minus(ballOf(1, 0, 0, 0), ballOf(0.3, 0.1, 0, 0.4)), boxOf(-0.6, -0.5, -0.42, 0.2, 0.7, -0.4)))
	s := slicer{body: b, within: b.Bounds(), axes: []int{0, 1, 2}, probes: 256}
	for i := range 200 {
		at := Vec{2*scatter(i, 0) - 1, 2*scatter(i, 1) - 1}
		skipping, thorough := s.chordLine(at), s.chordLine(at)
		thorough.isEven = nil
		if got, want := skipping.changes(), thorough.changes(); !slices.Equal(got, want) || 2*s.countChords(at) != len(want) {
			t.Errorf("at %v there are %d chords that end at %v, but every probe gives %v", at, s.countChords(at), got, want)
		}
	}
}
