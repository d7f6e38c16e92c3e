package cuda

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/cusource"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/engine/enginetest"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/nvidia"
	"github.com/gridless-pde/gridless/internal/nvidia/nvidiatest"
	"github.com/gridless-pde/gridless/internal/slow"
	"github.com/gridless-pde/gridless/internal/team"
)

func TestMain(m *testing.M) {
	defer nvidiatest.Remove()
	m.Run()
}

var (
	random     = enginetest.RandomVector
	tolerances = map[cusource.Precision]float64{cusource.Single: 1e-4, cusource.Double: 1e-11}
)

// twins is one system on the GPU and on the CPU, whose own tests check it against independent methods.
type twins struct {
	*Engine
	gpu, cpu engine.System
	weights  []float64
}

func newTwins(t *testing.T, precision cusource.Precision, cases ...enginetest.Case) twins {
	t.Helper()
	nvidiatest.Use(t)
	device, err := nvidia.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(device.Close)
	host := cpu.New[float64](team.New(1), kernel.Supported()[0])
	e := New(device, precision, host)
	e.SetSlots(enginetest.Slots)
	var programs []*compile.Program
	size := 0
	for _, c := range cases {
		programs, size = append(programs, compile.Differentiable(c.Ansatz, c.Formulas)), max(size, c.Ansatz.Weights)
	}
	return twins{e, e.NewSystem(size, programs...), host.NewSystem(size, programs...), random(1, size, 0.5)}
}

func (s twins) bind(program, count int) {
	points := random(uint64(count), count*enginetest.Axes, 1)
	s.gpu.Bind(program, points, enginetest.Axes)
	s.cpu.Bind(program, points, enginetest.Axes)
}

// compare checks what do returns for each twin.
func (s twins) compare(t *testing.T, what string, do func(engine.Engine, engine.System) []float64) {
	t.Helper()
	got := do(s.Engine, s.gpu)
	if err := s.device.Err(); err != nil {
		t.Fatalf("%s: %v", what, err)
	}
	enginetest.ExpectClose(t, what, got, do(s.Engine.Engine, s.cpu), tolerances[s.precision])
}

func (s twins) compareSweeps(t *testing.T) {
	t.Helper()
	n, rows := len(s.weights), s.cpu.Len()
	s.compare(t, "the rows", func(_ engine.Engine, system engine.System) []float64 {
		got := make([]float64, rows)
		return append(got, math.Sqrt(system.Residuals(s.weights, got)))
	})
	s.compare(t, "the gradient", func(_ engine.Engine, system engine.System) []float64 {
		got := make([]float64, n)
		return append(got, system.Gradient(s.weights, got))
	})
	s.compare(t, "the pullback", func(_ engine.Engine, system engine.System) []float64 {
		got := make([]float64, n)
		system.Pullback(s.weights, random(2, rows, 1), got)
		return got
	})
}

// compareMatrix checks a matrix's diagonal, and solutions that depend on all its other elements.
func (s twins) compareMatrix(t *testing.T, what string, size int, form func(engine.Engine, engine.System) engine.Matrix) {
	t.Helper()
	s.compare(t, what, func(e engine.Engine, system engine.System) []float64 {
		m, diagonal := form(e, system), make([]float64, size)
		m.Diagonal(diagonal)
		largest := floats.Max(diagonal)
		if m.Factor(slices.Repeat([]float64{-2 * largest}, size)) || !m.Factor(slices.Repeat([]float64{largest}, size)) {
			t.Fatalf("%s is wrongly taken to be definite, or not to be: %v", what, s.device.Err())
		}
		results := floats.ScaleTo(diagonal, 1/largest, diagonal)
		for seed := range uint64(patientSolves + 2) {
			x := random(seed, size, largest)
			m.Solve(x)
			results = append(results, x...)
		}
		return results
	})
}

func (s twins) compareNormal(t *testing.T) {
	t.Helper()
	s.compareMatrix(t, "JᵀJ", len(s.weights), func(e engine.Engine, system engine.System) engine.Matrix {
		m := e.NewMatrix(len(s.weights))
		system.Normal(s.weights, m)
		return m
	})
}

func inBothPrecisions(t *testing.T, test func(*testing.T, cusource.Precision)) {
	for _, precision := range []cusource.Precision{cusource.Single, cusource.Double} {
		t.Run(fmt.Sprint("float", 8*precision), func(t *testing.T) { test(t, precision) })
	}
}

// compareEach binds one case at a time, so that a small one cannot hide behind a large one.
func compareEach(t *testing.T, precision cusource.Precision, cases []enginetest.Case) {
	s := newTwins(t, precision, cases...)
	for i, c := range cases {
		s.bind(i, 21+i)
		t.Run(c.Name, func(t *testing.T) {
			s.compareSweeps(t)
			s.compareNormal(t)
		})
		s.bind(i, 0)
	}
}

func TestEachKindOfProgramAgreesWithTheCPU(t *testing.T) {
	inBothPrecisions(t, func(t *testing.T, precision cusource.Precision) { compareEach(t, precision, enginetest.Cases()) })
}

func TestRandomProgramsAgreeWithTheCPU(t *testing.T) {
	var cases []enginetest.Case
	for seed := range uint64(8) {
		if slow.Wanted() || seed < 3 {
			cases = append(cases, enginetest.RandomCase(seed))
		}
	}
	compareEach(t, cusource.Double, cases)
}

func TestAllFormsOfManyPointsAgreeWithTheCPU(t *testing.T) {
	slow.Test(t)
	inBothPrecisions(t, func(t *testing.T, precision cusource.Precision) {
		s := newTwins(t, precision, enginetest.Cases()[3], enginetest.Cases()[0])
		n := len(s.weights)
		defer func(usual int) { panelBytes = usual }(panelBytes)
		panelBytes = 8 * n * 50 * s.device.Multiprocessors
		s.bind(0, 150*s.device.Multiprocessors+3) // several tiles to a task, and several panels
		s.bind(1, 9)
		s.compareSweeps(t)
		s.compareNormal(t)
		s.compare(t, "the pushforward", func(_ engine.Engine, system engine.System) []float64 {
			got := make([]float64, system.Len())
			system.Pushforward(s.weights, random(4, n, 1), got)
			return got
		})
		sketch := &engine.Sketch{Size: 19, Factors: random(5, n, 1)}
		for i := range n {
			sketch.Buckets = append(sketch.Buckets, int32(i*i%sketch.Size))
		}
		s.compareMatrix(t, "the sketch of JᵀJ", sketch.Size, func(e engine.Engine, system engine.System) engine.Matrix {
			m := e.NewMatrix(sketch.Size)
			system.SketchedNormal(s.weights, sketch, m)
			return m
		})
		s.bind(0, 37)
		s.compareMatrix(t, "JJᵀ", s.cpu.Len(), func(_ engine.Engine, system engine.System) engine.Matrix { return system.DualNormal(s.weights) })

		s.bind(0, 50*s.device.Multiprocessors)
		first, second := make([]float64, n), make([]float64, n)
		if s.gpu.Gradient(s.weights, first) != s.gpu.Gradient(s.weights, second) || !slices.Equal(first, second) {
			t.Error("the same input gives other bits the second time")
		}
	})
}

// Wide layers and many channels outgrow the registers and the shared memory.
func TestLargeLayersAgreeWithTheCPU(t *testing.T) {
	slow.Test(t)
	inBothPrecisions(t, func(t *testing.T, precision cusource.Precision) {
		g, width := expr.NewGraph(), 72
		if nvidiatest.OnHardware() {
			width = 264
		}
		tanh := g.Call("tanh", g.Input(0))
		a := &network.Ansatz{Lengths: []float64{1, 1, 1}, Unknowns: []*expr.Node{g.Field(0, "")}}
		a.Calls = []network.Call{{Network: a.AddMLP([]int{3, width, width, width, 1}, []*expr.Node{tanh, tanh, tanh}), Inputs: []*expr.Node{g.Axis(0), g.Axis(1), g.Axis(2)}}}
		mixed := g.Add(g.Mul(g.Field(0, expr.OrderOf(0, 0, 1, 2)), g.Field(0, expr.OrderOf(1, 1, 2))), g.Add(g.Mul(g.Axis(0), g.Field(0, expr.OrderOf(2, 2))), g.Field(0, expr.OrderOf(0, 1, 1))))
		s := newTwins(t, precision, enginetest.Case{Ansatz: a, Formulas: []*expr.Node{mixed}})
		floats.Scale(3/math.Sqrt(float64(width)), s.weights)
		s.bind(0, 11*s.device.Multiprocessors)
		s.compareSweeps(t)
	})
}

func TestEveryFunctionAgreesWithTheCPUOrIsRefused(t *testing.T) {
	g := expr.NewGraph()
	c := enginetest.Case{Ansatz: &network.Ansatz{}}
	for _, f := range expr.Functions() {
		args := []*expr.Node{g.Axis(0), g.Axis(1), g.Axis(2), g.Axis(0), g.Axis(1), g.Axis(2), g.Axis(0), g.Axis(1)}[:f.Arity]
		call := g.Apply(f, args...)
		_, err := cusource.Double.Sweep([]*compile.Program{compile.Forward(c.Ansatz, []*expr.Node{call})}, []int{1}, 1<<16)
		if refused := f.Name == "polygamma" || strings.HasPrefix(f.Name, "riemann"); refused != (err != nil) {
			t.Errorf("%s gives the error %v", f.Name, err)
		} else if !refused {
			c.Formulas = append(c.Formulas, call)
		}
	}
	var points []float64
	values := []float64{-3, -0.4, 0, 0.7, 2, math.NaN()}
	for i := range len(values) * len(values) {
		points = append(points, values[i/len(values)], values[i%len(values)], 1.5)
	}
	s := newTwins(t, cusource.Double, c)
	s.gpu.Bind(0, points, 3)
	s.cpu.Bind(0, points, 3)
	got, want := make([]float64, s.cpu.Len()), make([]float64, s.cpu.Len())
	s.gpu.Residuals(nil, got)
	s.cpu.Residuals(nil, want)
	for i := range want {
		finite := func(x float64) bool { return math.Abs(x) < math.Inf(1) }
		if count := len(points) / 3; finite(got[i]) != finite(want[i]) || finite(want[i]) && math.Abs(got[i]-want[i]) > 1e-11*(1+math.Abs(want[i])) {
			t.Errorf("%s at %v is %v, want %v (%v)", c.Formulas[i/count].Func.Name, points[i%count*3:][:3], got[i], want[i], s.device.Err())
		}
	}
}

func TestDescentMatchesStepsOnTheHost(t *testing.T) {
	// The heavy ball overshoots, so that for some counts the best weights are not the last.
	g := expr.NewGraph()
	speed := g.Add(g.Scale(0.9, g.Input(1)), g.Mul(g.Slot(0), g.Input(2)))
	rule := engine.Rule{g.Sub(g.Input(0), speed), speed}
	s := newTwins(t, cusource.Double, enginetest.Cases()[3])
	n, bestIsLast := len(s.weights), map[bool]bool{}
	for _, steps := range []int{1, 2, 3, 4, 7} {
		next := func(step int) engine.Numbers {
			s.bind(0, 20+step%3)
			return engine.Numbers{1e-2 * float64(1+step*step)}
		}
		d := &engine.Descent{Rule: rule, Vectors: [][]float64{slices.Clone(s.weights), make([]float64, n)}, Losses: make([]float64, steps), Best: make([]float64, n)}
		s.gpu.(engine.Resident).Descend(d, next)

		weights, speeds, gradient := slices.Clone(s.weights), make([]float64, n), make([]float64, n)
		var losses, best []float64
		for step := range steps {
			rate := next(step)[0]
			if losses = append(losses, s.cpu.Gradient(weights, gradient)); floats.MinIdx(losses) == step {
				best = slices.Clone(weights)
			}
			floats.Scale(0.9, speeds)
			floats.AddScaled(speeds, rate, gradient)
			floats.Sub(weights, speeds)
		}
		bestIsLast[floats.MinIdx(losses) == steps-1] = true
		enginetest.ExpectClose(t, fmt.Sprint("the state after ", steps), slices.Concat(d.Vectors[0], d.Vectors[1], d.Best, d.Losses), slices.Concat(weights, speeds, best, losses), 1e-10)
	}
	if len(bestIsLast) != 2 {
		t.Error("the test does not cover both places of the best weights")
	}
}

func TestInterruptedWorkIsMarkedAndLeavesNoTrace(t *testing.T) {
	s := newTwins(t, cusource.Double, enginetest.Cases()[3])
	s.bind(0, 30)
	s.Interrupt(true)
	if squares := s.gpu.Residuals(s.weights, nil); !math.IsNaN(squares) {
		t.Errorf("an interrupted sweep gives %v, not NaN", squares)
	}
	s.Interrupt(false)
	s.compareSweeps(t)
}

func TestFaultsAreNamed(t *testing.T) {
	for _, c := range []struct {
		fault, want string
		work        func(twins)
	}{
		{"arithmetic", "self-check failed: the residuals", func(s twins) { s.gpu.Residuals(s.weights, nil) }},
		{"arithmetic", "self-check failed: the gradients", func(s twins) { s.gpu.Gradient(s.weights, slices.Clone(s.weights)) }},
		{"arithmetic", "self-check failed: the Jacobians", func(s twins) { s.gpu.Normal(s.weights, s.NewMatrix(len(s.weights))) }},
		{"memory", "has no room", func(s twins) { s.gpu.Residuals(s.weights, nil) }},
	} {
		t.Run(c.want, func(t *testing.T) {
			nvidiatest.UseFaulty(t, c.fault)
			s := newTwins(t, cusource.Double, enginetest.Cases()[3])
			s.bind(0, 30)
			c.work(s)
			if err := s.device.Err(); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("the error is %v", err)
			}
			if squares := s.gpu.Residuals(s.weights, nil); !math.IsNaN(squares) {
				t.Errorf("a failed device gives %v, not NaN", squares)
			}
		})
	}
}
