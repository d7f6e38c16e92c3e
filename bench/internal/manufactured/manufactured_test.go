package manufactured

import (
	"context"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

// Each derivative up to the fourth is compared with a difference of the one below it.
func TestSlopesMatchDifferences(t *testing.T) {
	for seed := range uint64(40) {
		m := New(seed).made
		f, points := m.fields[0].value, m.points(3)
		for range 4 {
			a := oneOf(m, m.axes...)
			var gap, size float64
			for _, point := range points {
				at := func(x float64) complex128 {
					moved := slices.Clone(point)
					moved[a.axis] = x
					return f.at(moved)
				}
				step := 1e-5 * (a.hi - a.lo)
				lo, hi := point[a.axis]-step, point[a.axis]+step
				slope := f.slope(a.axis).at(point)
				gap = max(gap, cmplx.Abs((at(hi)-at(lo))/complex(hi-lo, 0)-slope))
				size = max(size, cmplx.Abs(slope), cmplx.Abs(f.at(point))/(a.hi-a.lo))
			}
			if !(gap <= 1e-5*size) {
				t.Errorf("seed %d: a slope along %s of size %g is off by %g", seed, a.name, size, gap)
			}
			f = f.slope(a.axis)
		}
	}
}

func TestUnforcedEquationsHold(t *testing.T) {
	checked := 0
	for seed := range uint64(100) {
		m := New(seed).made
		for _, left := range m.unforced {
			checked++
			rest, _ := m.sizes(left)
			size := 0.0
			for _, term := range left.args {
				largest, _ := m.sizes(term)
				size = max(size, largest)
			}
			if left.op != opSum { // a Laplacian alone
				size = max(1, real(left.number)) * m.fields[0].amplitude / math.Pow(m.axes[0].unit, 2)
			}
			if !(rest <= 1e-8*size) {
				t.Errorf("seed %d: %s is %g beside terms of %g", seed, left, rest, size)
			}
		}
	}
	if checked < 10 {
		t.Errorf("only %d equations have no source", checked)
	}
}

func TestProblemsAreAccepted(t *testing.T) {
	for seed := range uint64(20) {
		p := New(seed)
		if _, err := gridless.Parse(p.Text); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
		if New(seed).Text != p.Text {
			t.Errorf("seed %d gives two problems", seed)
		}
	}
}

func TestSolutionsAreFound(t *testing.T) {
	const first = 10
	count := uint64(4)
	if slow.Wanted() {
		count = 20
	}
	for seed := uint64(first); seed < first+count; seed++ {
		p := New(seed)
		problem, err := gridless.Parse(p.Text)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		result, err := gridless.Solve(context.Background(), problem, gridless.Options{Steps: 300})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		errors, err := p.Errors(result.Model)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for name, e := range errors {
			if result.Status != gridless.Converged || !(e < 3e-3) {
				t.Errorf("seed %d (%s): %s has the error %.1e, and %s", seed, p.Title, name, e, result.Reason)
			}
		}
	}
}

// The source of seed 1240 is nearly all third derivative, so a small residual hides the whole solution from a network that is too smooth.
// The solution of seed 2121 varies far less than expected, and so looks constant at first.
func TestALooseToleranceIsNotMetByTheFirstGuess(t *testing.T) {
	slow.Test(t)
	for _, seed := range []uint64{1240, 2121} {
		problem, err := gridless.Parse(New(seed).Text)
		if err != nil {
			t.Fatal(err)
		}
		result, err := gridless.Solve(context.Background(), problem, gridless.Options{Steps: 40, Tolerance: 3e-2})
		if err != nil {
			t.Fatal(err)
		}
		if e := *result.Reference["u"].RelativeToVariation; result.EstimatedError["u"] < e/3 {
			t.Errorf("seed %d has the error %.1e, and %s", seed, e, result.Reason)
		}
	}
}
