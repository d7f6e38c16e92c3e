package plan

import (
	"math"
	"testing"

	"github.com/gridless-pde/gridless/internal/problem"
)

func TestJunctionsAreTheCornersOfAnInclusion(t *testing.T) {
	for test, want := range map[string]int{"0.3 < x < 0.7 and 0.3 < y < 0.7": 4, "x < 0.3 and y < 0.7": 1, "(x - 0.5)^2 + (y - 0.5)^2 < 0.1": 0, "x + y < 1": 0} {
		text := "domain: {x: [0, 1], y: [0, 1]}\nunknowns: [u]\nconditions: {boundary: u = x}\nequations:\n  - div(if(" + test + ", 10, 1)*grad(u)) = 0"
		p, err := problem.Read("p.yaml", []byte(text), "", nil)
		if err != nil {
			t.Fatal(err)
		}
		junctions := newSurvey(p).findJunctions()
		for _, j := range junctions {
			if math.Abs(math.Abs(j.at[0]-0.5)-0.2)+math.Abs(math.Abs(j.at[1]-0.5)-0.2) > 1e-5 {
				t.Errorf("%s has a junction at %v", test, j.at)
			}
		}
		if len(junctions) != want {
			t.Errorf("%s has %d junctions, want %d", test, len(junctions), want)
		}
	}
}

func TestJunctionsInSpaceAreEdges(t *testing.T) {
	for test, want := range map[string]int{
		"0.3 < x < 0.7 and 0.3 < y < 0.7 and 0.3 < z < 0.7": 12, "x < 0.5 and y < 0.5": 1, "x^2 + y^2 < 0.25 and z < 0.5": 1, "x^2 + y^2 + z^2 < 0.25": 0,
	} {
		text := "domain: {x: [0, 1], y: [0, 1], z: [0, 1]}\nunknowns: [u]\nconditions: {boundary: u = x}\nequations:\n  - div(if(" + test + ", 10, 1)*grad(u)) = 0"
		p, err := problem.Read("p.yaml", []byte(text), "", nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := len(newSurvey(p).findJunctions()); got != want {
			t.Errorf("%s has %d junctions, want %d", test, got, want)
		}
	}
}
