package problem

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gridless-pde/gridless/internal/expr"
)

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

const everyKey = `title: Every key
domain:
  t: [0, L/2]
  x: {range: [-1, 1], periodic: true}
  y: {range: [0, 1], dim: d}
constants: {L: 4, d: 2, nu: 0.5, tau: {value: 1e-3, anneal_from: 0.1}, k: 2*tau, M: [[1, 2], [3, 4]], s: 1/Re}
parameters: {Re: {range: [1, 100], log: true}}
unknowns:
  0 < c < L:
  p: {min: 1, max: inf, guess: 2 + k*x, form: 1 + t*net}
define: {f(a): nu*a^2, vel: [c, p]}
equations:
  flow: dt(vel) = lap(vel)
conditions:
  t = 0: [c = 1, p = 1]
  boundary: dn(vel) = 0
network: {kind: mlp, layers: 3, width: 2*L, activation: swish, init: xavier, fourier: off, features: [sin(t), y^2], separate: true}
train:
  tolerance: 1e-4
  seconds: 30
  steps: 1e4
  seed: 18446744073709551615
  precision: float64
  points: {equations: 500, t=0: 50, boundary: 20}
  sampling: sobol
  loss: mse
  weights: {"flow[2]": 3, equations: 2, t = 0: 10}
  conditions: penalty
  viscosity: off
  stages:
    - {optimizer: adam, steps: 100, rate: 1e-3, decay: {every: 10, factor: 0.5}}
    - {optimizer: gauss-newton, steps: 5, set: {tau: 0.01, nu: 0.25}}`

func TestEveryKey(t *testing.T) {
	p := mustRead(t, everyKey+"\n--set constants.tau.value=2e-4\n--set train.stages.1.steps=200")
	equal(t, "title", p.Title, "Every key")
	equal(t, "axes", p.Axes, []Axis{
		{Name: "t", Role: Time, Hi: 2}, {Name: "x", Role: Space, Lo: -1, Hi: 1, Periodic: true},
		{Name: "y1", Vector: "y", Role: Space, Hi: 1}, {Name: "y2", Vector: "y", Role: Space, Hi: 1},
		{Name: "Re", Role: Parameter, Lo: 1, Hi: 100, Log: true},
	})
	equal(t, "annealed", p.Annealed, []Annealed{{"nu", 0.5, 0.5}, {"tau", 0.1, 2e-4}})
	equal(t, "c", p.Unknowns[0], Unknown{Name: "c", Position: Position{File: "p.yaml", Line: 9, Column: 3}, Max: 4})
	u := p.Unknowns[1]
	equal(t, "p", []any{u.Min, u.Max, p.Print(u.Guess), p.Print(u.Form)}, []any{1.0, math.Inf(1), "2 + 0.0004*x", "1 + t*net"})

	var points []int
	var weights []float64
	for _, term := range p.Terms {
		points = append(points, term.Points)
		for _, e := range term.Equations {
			weights = append(weights, e.Weight)
		}
	}
	equal(t, "points", points, []int{500, 50, 20})
	equal(t, "weights", weights, []float64{2, 3, 10, 10, 0, 0})
	equal(t, "faces", p.Terms[2].Place, Place{Faces: []Bound{{2, 0, 0}, {2, 1, 1}, {3, 0, 0}, {3, 1, 1}}})
	e := p.Terms[0].Equations[1]
	equal(t, "equation", []any{e.Name, e.Text, e.Position}, []any{"flow[2]", "dt(vel) = lap(vel)", Position{File: "p.yaml", Line: 13, Column: 9}})

	n := p.Network
	equal(t, "network", []any{n.Layers, n.Width, n.Init, n.FourierOff, n.Separate, len(n.Features), n.Keys["layers"]},
		[]any{3, 8, "xavier", true, true, 3, Position{File: "p.yaml", Line: 17, Column: 22}})
	if got, want := expr.NewTape(n.Activation).At([]float64{0.7}, nil)[0], 0.7/(1+math.Exp(-0.7)); math.Abs(got-want) > 1e-15 {
		t.Errorf("swish(0.7) = %v, want %v", got, want)
	}
	p.Train.Keys = nil
	equal(t, "train", p.Train, Train{
		Tolerance: 1e-4, Seconds: 30, Steps: 10000, Seed: math.MaxUint64,
		Precision: "float64", Sampling: Sampling{Method: Sobol}, Conditions: "penalty", ViscosityOff: true,
		Stages: []Stage{
			{Optimizer: "adam", Steps: 200, Rate: 1e-3, DecayFactor: 0.5, DecayEvery: 10},
			{Optimizer: "gauss-newton", Steps: 5, Set: map[int]float64{0: 0.25, 1: 0.01}},
		},
	})
	equal(t, "message", p.MistakeAt(u.Position, "cause", "remedy").Error(),
		"p.yaml:10:3: cause\n      p: {min: 1, max: inf, guess: 2 + k*x, form: 1 + t*net}\n      ^\n  remedy")
}

func TestEncodings(t *testing.T) {
	const text = "title: Wärme\ndomain:\n  t: [0, 1]\nunknowns: [θ]\nequations:\n  - θ_t = -θ\nconditions:\n  t = 0: θ = oops\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, variant := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), utf16} {
		_, err := Read("p.yaml", []byte(variant), "", nil)
		if want := "p.yaml:8:14: unknown name oops\n      t = 0: θ = oops\n                 ^\n"; err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v", variant, err)
		}
	}
	if _, err := Read("p.yaml", []byte("title: W\xe4rme"), "", nil); err == nil || !strings.HasPrefix(err.Error(), "p.yaml:1:9: this is not a character of UTF-8") {
		t.Errorf("Latin-1 gives %v", err)
	}
}

func TestReferenceRows(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ref.csv")
	rows := "u,nu,x,note\n1,0.1,0,a\n2,0.2,0,another nu\n3,0.1,3.1416,rounded\n4,0.1,-1e-7,close\n5,0.1,4,outside\n,0.1,1,missing\n7,0.1,,nowhere\n"
	if err := os.WriteFile(path, []byte(rows), 0o644); err != nil {
		t.Fatal(err)
	}
	p := mustRead(t, "domain: {x: [0, pi], t: [0, 1]}\nconstants: {nu: {value: 0.1, anneal_from: 0.2}}\n"+
		"reference:\n  - {file: '"+path+"', at: {t: 0.5}}\n  - {u: nu*x, at: {t: 1}}")
	equal(t, "table", p.References[0], Reference{Points: []float64{0, 0.5, math.Pi, 0.5, 0, 0.5}, Values: []float64{1, 3, 4}})
	equal(t, "formula", []any{p.Print(p.References[1].Formula), p.References[1].At}, []any{"0.1*x", []Bound{{1, 1, 1}}})
	if len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0].Cause, "dropped 2 of the 6 rows") {
		t.Errorf("warnings: %v", p.Warnings)
	}
}

func storedNames(t *testing.T) (n Names, p *Problem) {
	p = mustRead(t, everyKey)
	data, err := json.Marshal(p.Names)
	if err = errors.Join(err, json.Unmarshal(data, &n)); err != nil {
		t.Fatal(err)
	}
	return n, p
}

func TestNames(t *testing.T) {
	n, p := storedNames(t)
	equal(t, "stored", n, p.Names)
	var group sync.WaitGroup
	for text, want := range map[string][]string{
		"dx(f(c))":    {"dx(f(c)): c*c_x"},
		"k*s":         {"k*s: 0.002/Re"},
		"dot(M, vel)": {"dot(M, vel)[1]: c + 2*p", "dot(M, vel)[2]: 3*c + 4*p"},
		"p_y":         {"p_y[1]: dy1(p)", "p_y[2]: dy2(p)"},
		"dx(sign(x))": {"dx(sign(x)): 0"},
	} {
		group.Go(func() {
			components, got, err := n.Expression(text)
			for i := range got {
				got[i] += ": " + p.Print(components[i])
			}
			equal(t, text, []any{got, err}, []any{want, nil})
		})
	}
	group.Wait()
	if value, err := n.Number("L*pi/2"); value != 2*math.Pi || err != nil {
		t.Errorf("L*pi/2 = %v, %v", value, err)
	}
	for _, text := range []string{"x", "c", "M", "", "1/0"} {
		if _, err := n.Number(text); err == nil || err.Error() == "" {
			t.Errorf("%q counts as a number", text)
		}
	}
	for text, want := range map[string]string{"c + q": "expression:1:5: unknown name q", "dn(c)": "cannot depend on the normal", " ": "empty"} {
		if _, _, err := n.Expression(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestDamagedNames(t *testing.T) {
	matrix := func(n *Names) *Constant {
		return &n.Constants[slices.IndexFunc(n.Constants, func(c Constant) bool { return c.Name == "M" })]
	}
	for name, damage := range map[string]func(*Names){
		"no axes":        func(n *Names) { n.Axes = nil },
		"a name twice":   func(n *Names) { n.Unknowns[1] = "c" },
		"short values":   func(n *Names) { matrix(n).Values = nil },
		"negative shape": func(n *Names) { matrix(n).Shape = []int{-2, -2} },
		"huge shape":     func(n *Names) { matrix(n).Shape = []int{math.MaxInt, math.MaxInt, 4} },
		"broken text":    func(n *Names) { n.Defines[0].Text = "(" },
		"a cycle":        func(n *Names) { n.Defines[len(n.Defines)-1].Text = "vel" },
	} {
		n, _ := storedNames(t)
		damage(&n)
		if _, _, err := n.Expression("dx(dot(M, vel))"); err == nil || err.Error() == "" {
			t.Errorf("%s: no error", name)
		}
	}
}
