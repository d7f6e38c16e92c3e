package ranks_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/engine/enginetest"
	"github.com/gridless-pde/gridless/internal/engine/ranks"
	"github.com/gridless-pde/gridless/internal/engine/ranks/rankstest"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/team"
)

func localEngine() engine.Engine {
	e := cpu.New[float64](team.New(1), kernel.Supported()[0])
	e.SetSlots(enginetest.Slots)
	return e
}

func join(ctx context.Context, w ranks.World) (*ranks.Group, engine.Engine) {
	g, _ := ranks.NewGroup(ctx, w)
	return g, g.Share(localEngine(), kernel.Lanes[float64]())
}

// newSystem has programs of two formulas and of one.
func newSystem(e engine.Engine) (s engine.System, weights []float64) {
	cases := enginetest.Cases()
	c := cases[len(cases)-1]
	s = e.NewSystem(c.Ansatz.Weights, compile.Differentiable(c.Ansatz, c.Formulas), compile.Differentiable(c.Ansatz, c.Formulas[1:]))
	bind(s, 100, 3)
	return s, enginetest.RandomVector(2, c.Ansatz.Weights, 0.6)
}

func bind(s engine.System, counts ...int) {
	for i, count := range counts {
		s.Bind(i, enginetest.RandomVector(uint64(count), count*enginetest.Axes, 1), enginetest.Axes)
	}
}

// everything returns the result of each method of a system, for several sets of points in turn.
func everything(e engine.Engine) map[string][]float64 {
	s, weights := newSystem(e)
	n, results := len(weights), map[string][]float64{}
	sketch := &engine.Sketch{Size: 7, Factors: enginetest.RandomVector(3, n, 1)}
	for i := range n {
		sketch.Buckets = append(sketch.Buckets, int32(i%sketch.Size))
	}
	for _, counts := range [][]int{{131, 40}, {1, 64}, {33, 0}} {
		bind(s, counts...)
		result := func(name string, size int) []float64 {
			name = fmt.Sprint(name, counts)
			results[name] = enginetest.RandomVector(4, size, 1)
			return results[name]
		}
		solveWith := func(name string, m engine.Matrix, size int) {
			m.Factor(slices.Repeat([]float64{1}, size))
			m.Solve(result(name, size))
		}
		copy(result("squares", 3), []float64{s.Residuals(weights, nil), s.Residuals(weights, result("rows", s.Len())), s.Gradient(weights, result("gradient", n))})
		s.Pullback(weights, enginetest.RandomVector(5, s.Len(), 1), result("pullback", n))
		s.Pushforward(weights, enginetest.RandomVector(6, n, 1), result("pushforward", s.Len()))
		normal, sketched := e.NewMatrix(n), e.NewMatrix(sketch.Size)
		s.Normal(weights, normal)
		s.SketchedNormal(weights, sketch, sketched)
		solveWith("normal", normal, n)
		solveWith("sketched", sketched, sketch.Size)
		solveWith("dual", s.DualNormal(weights), s.Len())
	}
	return results
}

func TestRanksGiveWhatOneEngineDoes(t *testing.T) {
	want := everything(localEngine())
	for _, size := range []int{1, 2, 3, 7} {
		got := make([]map[string][]float64, size)
		rankstest.Run(size, func(w ranks.World) {
			_, e := join(t.Context(), w)
			got[w.Rank()] = everything(e)
		})
		for name := range want {
			enginetest.ExpectClose(t, fmt.Sprint(name, " on ", size, " ranks"), got[0][name], want[name], 1e-11)
		}
		for rank := range got {
			if !reflect.DeepEqual(got[rank], got[0]) {
				t.Errorf("rank %d of %d has other bits than rank 0", rank, size)
			}
		}
	}
}

func TestOneRankHaltsAll(t *testing.T) {
	alone, weights := newSystem(localEngine())
	want := alone.Residuals(weights, nil)
	for _, byCancelling := range []bool{false, true} {
		rankstest.Run(3, func(w ranks.World) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			g, e := join(ctx, w)
			s, _ := newSystem(e)
			if w.Rank() == 2 && byCancelling {
				cancel()
			} else if w.Rank() == 2 {
				e.Interrupt(true)
			}
			if g.Halted() {
				t.Error("a rank has halted before the others could know")
			}
			if squares := s.Residuals(weights, nil); !math.IsNaN(squares) || !g.Halted() {
				t.Errorf("rank %d goes on, with %g", w.Rank(), squares)
			}
			if late, cancelled := g.Confer(false, weights); !late || cancelled != byCancelling {
				t.Errorf("rank %d: late is %v and cancelled %v", w.Rank(), late, cancelled)
			}
			if g.Disband(); w.Rank() == 0 && s.Residuals(weights, nil) != want {
				t.Error("rank 0 cannot go on alone")
			}
		})
	}
}

func TestRanksConferOnTimeAndWeights(t *testing.T) {
	rankstest.Run(3, func(w ranks.World) {
		g, _ := join(t.Context(), w)
		for _, lateRank := range []int{-1, 1} {
			if late, _ := g.Confer(w.Rank() == lateRank, []float64{1, 2}); late != (lateRank >= 0) || g.Halted() {
				t.Errorf("rank %d: late is %v when rank %d is", w.Rank(), late, lateRank)
			}
		}
		if g.Confer(false, []float64{1, 2 + 1e-15*float64(w.Rank()/2)}); !errors.Is(g.Err(), ranks.ErrDrifted) || !g.Halted() {
			t.Errorf("rank %d overlooks that the weights differ", w.Rank())
		}
	})
}

func TestSharingAllocatesNothing(t *testing.T) {
	rankstest.Run(1, func(w ranks.World) {
		g, e := join(t.Context(), w)
		s, weights := newSystem(e)
		rows, gradient, matrix := make([]float64, s.Len()), make([]float64, len(weights)), e.NewMatrix(len(weights))
		if count := testing.AllocsPerRun(3, func() {
			s.Residuals(weights, rows)
			s.Gradient(weights, gradient)
			s.Pullback(weights, rows, gradient)
			s.Normal(weights, matrix)
			g.Confer(false, weights)
		}); count > 0 {
			t.Errorf("a step allocates %v times", count)
		}
	})
}
