package export

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

// hostileTitle would end a comment or a string in each format.
const hostileTitle = `*/ "\ ??/ ''' """ </a> ]]> é` + "\n`%d{{"

// sample is a model with what to export of it. A few steps of training are enough, since exports are compared with eval.
type sample struct {
	name, problem string
	expressions   []string
	// grid names the points of the formats of values. Code is also tried just outside each of them.
	grid, at string
	model    *gridless.Model
}

var samples = sync.OnceValue(func() []*sample {
	list := []*sample{
		{name: "windows", model: golden(), grid: "x=5,t=5", expressions: []string{"u", "p", "-flux", "u_xt/p", "x", "3", "if(x < 0 or t = 1, u, 2)"}},
		{name: "functions", model: golden(), grid: "x=21", at: "t=0.3", expressions: strings.Fields(`
			sin(9*x)+cos(9*x) tan(x) asin(x) acos(x) atan(50*x) atan2(x,t-x^2) sinh(x) cosh(x) sech(9*x) log(p) log10(p) sqrt(x)
			abs(x)^1.5 p^x sign(x) erf(4*x) erfc(4*x) min(u,x) max(u,x) x<=0 1e50*(1e-50*x+1e-50) 1.00000001*x`)},
		{name: "gated", grid: "x=4,nu=3", at: "t=0.5", expressions: []string{"u", "u_t - nu*u_xx", "diff(u, x, 3)"}, problem: `
domain: {x: {range: [0, 1], periodic: true}, t: [0, 1]}
parameters: {nu: {range: [0.01, 1], log: true}}
unknowns: [u > 0]
equations: [u_t = nu*u_xx]
conditions: {t = 0: u = 2 + sin(2*pi*x)}
network: {kind: gated, layers: 2, width: 5}`},
		{name: "vector", grid: "x=3", expressions: []string{"u", "grad(u)", "lap(u)"}, problem: `
domain: {x: {range: [0, 1], dim: 3}}
unknowns: [u]
equations: [lap(u) = 1]
conditions: {boundary: u = sum(x)}
network: {kind: residual, layers: 2, width: 4, activation: sin}`},
		{name: "tables", grid: "x=9,t=9", expressions: []string{"u", "u_x", "g(5*t)", "h(x, 2*t)", "dx(dt(h(x, 2*t)))"}, problem: `
domain: {x: [0, 1], t: [0, 1]}
tables: {g: FOLDER/g.csv, h: {file: FOLDER/h.csv, interpolate: cubic}}
unknowns: [u]
equations: [u_t = g(t)]
conditions: {t = 0: 'u = h(x, 0)'}`},
		{name: "complex", grid: "x=6,run=3", expressions: []string{"u", "abs(u)", "u_x"}, problem: `
domain: {x: [0, 1]}
parameters: {run: {values: [1, 2, 4]}}
unknowns: {u: {complex: true}}
equations: [u_x = i*run*u]
conditions: {x = 0: u = 1}`},
		{name: "nonlocal", model: golden(), grid: "x=3,t=4", expressions: []string{"u(t=t - 0.5)", "integral(u^2)", "integral(p, over=[x, t])*x", "u - u_x(x=0)"}},
		{name: "hole", grid: "x=17,y=13", expressions: []string{"u", "lap(u)"}, problem: `
domain: {'x, y': 'box([-2, -1.5], [2, 1.5]) - disk([0, 0], 0.5)'}
unknowns: [u]
equations: [lap(u) = 0]
conditions: {boundary: u = x*(1 + 0.25/(x^2 + y^2))}
train: {conditions: exact}`},
		{name: "notch", grid: "x=9,y=9", problem: `
domain: {'x, y': 'box([-1, -1], [1, 1]) - box([0, 0], [1, 1]) - polygon([-1, -1], [0, -1], [-1, 0]) - where(x^4 + (y + 0.5)^4 < 0.25^4, within=box([-1, -1], [1, 1]))'}
unknowns: [u]
equations: [lap(u) = 1]
conditions: {boundary: u = 0}`},
		{name: "outline", grid: "x=9,y=7", problem: `
domain: {'x, y': 'file("FOLDER/outline.csv") - curve([1 + 0.3*cos(s), 1 + 0.6*sin(s)], s, 0, 2*pi)'}
unknowns: [u]
equations: [lap(u) = 1]
conditions: {boundary: u = 0}`},
		{name: "solid", grid: "x=5,y=5,z=5", problem: `
domain: {'x, y, z': 'file("FOLDER/tetrahedron.stl")'}
unknowns: [u]
equations: [lap(u) = 1]
conditions: {boundary: u = 0}`},
		{name: "moving", grid: "x=7,y=5,a=2", problem: `
domain: {'x, y': 'polygon([0, 0], [3, 0], [a, 2])'}
parameters: {a: [1, 2]}
unknowns: [u]
equations: [lap(u) = 1]
conditions: {boundary: u = 0}`},
		{name: "materials", grid: "x=8,y=6", expressions: []string{"u", "u_x", "v"}, problem: `
domain: {x: [-1, 1], y: [-1, 1]}
shapes: {core: 'disk([0, 0], 0.5)', shell: 'box([-1, -1], [1, 1]) - core'}
unknowns: {u: {in: shell}, v: {in: core}}
equations: {in shell: lap(u) = 0, in core: lap(v) = 1}
conditions: {boundary: u = x, between core and shell: [u = v, dn(u) = 5*dn(v)]}`},
		{name: "layered", grid: "x=8", expressions: []string{"u", "k*u_x"}, problem: `
domain: {x: [0, 1]}
define: {k: 'if(x < 0.4, 20, 0.5)'}
unknowns: [u]
equations: [dx(k*u_x) = 0]
conditions: {x = 0: u = 100, x = 1: u = 0}`},
		{name: "modes", grid: "x=6,mode=2", expressions: []string{"u", "lam"}, problem: `
domain: {x: [0, 3]}
unknowns: [u]
eigen: {value: lam, modes: 2}
equations: [u_xx + lam*u = 0]
conditions: {boundary: u = 0}`},
		{name: "delayed", grid: "t=7", expressions: []string{"u", "u_t + u(t=t - 1)"}, problem: `
domain: {t: [0, 3]}
unknowns: [u]
equations: [u_t = -u(t=t - 1)]
conditions: {t <= 0: u = 1}`},
		{name: "fitted", grid: "t=7", expressions: []string{"u", "k", "u_t + k*u"}, problem: `
domain: {t: [0, 1]}
fit: {k: 1}
unknowns: [u]
equations: [u_t = -k*u]
conditions: {t = 0: u = 1, t = 1: u = 0.5}`},
	}
	if slow.Wanted() {
		list = append(list, &sample{name: "swelling", grid: "x=8,y=6,a=2", problem: `
domain: {'x, y': 'curve([a*cos(s), sin(s)], s, 0, 2*pi)'}
parameters: {a: [1, 2]}
unknowns: [u]
equations: [lap(u) = 1]
conditions: {boundary: u = 0}`})
	}
	folder := must(filepath.Abs("testdata"))
	for _, s := range list {
		if s.model == nil {
			p := must(gridless.Parse(strings.ReplaceAll(s.problem, "FOLDER", filepath.ToSlash(folder)) + "\ntitle: " + strconv.Quote(hostileTitle)))
			s.model = must(gridless.Solve(context.Background(), p, gridless.Options{Steps: 2, Threads: 1})).Model
		}
	}
	return list
})

func (s *sample) selection() gridless.Selection { return gridless.Selection{Grid: s.grid, At: s.at} }

// export returns the path of the file.
func (s *sample) export(t *testing.T, folder, format string, points gridless.Selection) string {
	t.Helper()
	path := filepath.Join(folder, s.name+format)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		t.Fatal(err)
	}
	if _, err := File(t.Context(), path, s.model, Options{Expressions: s.expressions, Points: points}); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return path
}

// probes returns the grid, a copy of it that snaps back, one that leaves the domain here and there, and a point of NaN.
func (s *sample) probes() []float64 {
	points, axes := must(s.model.Points(s.selection())), s.model.Axes()
	grid := points.Append(nil, 0, points.Len())
	probes := slices.Repeat([]float64{math.NaN()}, len(axes))
	for _, shift := range []float64{0, 1e-8, -3e-3} {
		for i, x := range grid {
			if a := axes[i%len(axes)]; i%len(axes) == 0 {
				x += shift * (a.Hi - a.Lo)
			}
			probes = append(probes, x)
		}
	}
	return probes
}

// eval returns what the command eval prints.
func (s *sample) eval(points []float64) []float64 {
	columns := must(s.model.Columns(s.expressions...))
	values := make([]float64, len(points)/len(s.model.Axes())*len(columns.Labels()))
	return must(values, columns.Eval(values, points))
}

func (s *sample) compare(t *testing.T, reader string, points, got []float64) {
	t.Helper()
	want, labels, axes := s.eval(points), must(s.model.Columns(s.expressions...)).Labels(), len(s.model.Axes())
	if len(got) != len(want) {
		t.Fatalf("%s, %s: %d values, not %d", s.name, reader, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= 1e-11*(1+math.Abs(want[i])) || got[i] == want[i] || math.IsNaN(got[i]) && math.IsNaN(want[i])) {
			t.Errorf("%s, %s: %s at %v is %v, not %v", s.name, reader, labels[i%len(labels)], points[i/len(labels)*axes:][:axes], got[i], want[i])
			return
		}
	}
}
