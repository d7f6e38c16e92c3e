package classic

import (
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

func readLaws(t *testing.T, text string) *Laws {
	t.Helper()
	p, err := problem.Read("test", []byte(text), ".", nil)
	if err != nil {
		t.Fatal(err)
	}
	l, err := Read(p, make([]float64, len(p.Axes)))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestSpeedsAndRecovery(t *testing.T) {
	mhd, err := os.ReadFile("../../examples/mhd.yaml")
	if err != nil {
		t.Fatal(err)
	}
	const domain = "domain: {x: {range: [0, 1], periodic: true}, t: [0, 1]}\n"
	for name, c := range map[string]struct {
		text string
		// speeds gives the closed form, which the bounds may exceed by the slack.
		speeds func(w []float64) (slowest, fastest float64)
		slack  float64
		gas    bool
	}{
		"a stiffened gas with a tracer, in conserved unknowns": {domain + `
unknowns: [c, E, rho, m]
define: {u: m/rho, p: 3*(E - m*u/2) + 8}
equations: [E_t + dx(u*(E + p)) = 0, c_t + dx(c*u) = 0, m_t + dx(m*u + p) = 0, rho_t + m_x = 0]
conditions: {t = 0: [c = 1, E = 1, rho = 1, m = 0]}`, func(w []float64) (float64, float64) {
			u := w[3] / w[2]
			sound := math.Sqrt((4*(3*(w[1]-w[3]*u/2)+8) - 8) / w[2])
			return u - sound, u + sound
		}, 0, true},
		"shallow water": {domain + `
unknowns: [h, u]
equations: [h_t + dx(h*u) = 0, dt(h*u) + dx(h*u^2) + 9.8*h*h_x = 0]
conditions: {t = 0: [h = 1, u = 0]}`, func(w []float64) (float64, float64) {
			return w[1] - math.Sqrt(9.8*w[0]), w[1] + math.Sqrt(9.8*w[0])
		}, 0, true},
		"sound in steel, in SI units": {domain + `
unknowns: [s, v]
equations: [s_t = 2e11*v_x, 8000*v_t = s_x]
conditions: {t = 0: [s = 1e6*sin(2*pi*x), v = 0]}`, func([]float64) (float64, float64) { return -5000, 5000 }, 0, false},
		"a triangular system": {domain + `
unknowns: [a, b, c]
equations: [a_t + a*a_x + b_x = 0, b_t - b_x + c_x = 0, c_t + 9*c_x = 0]
conditions: {t = 0: [a = 1, b = 1, c = 1]}`, func([]float64) (float64, float64) { return -1, 9 }, 0, false},
		"a lopsided spectrum": {domain + `
unknowns: [a, b, c]
equations: [a_t + b_x + c_x = 0, b_t + a_x + c_x = 0, c_t + a_x + b_x = 0]
conditions: {t = 0: [a = 1, b = 1, c = 1]}`, func([]float64) (float64, float64) { return -1, 2 }, 0.35, false},
		"a plasma": {string(mhd), func(w []float64) (float64, float64) {
			rho, sound := w[0]+w[1], 5.0/3*w[5]
			along, all := 4/(4*math.Pi*rho), (4+w[6]*w[6]+w[7]*w[7])/(4*math.Pi*rho)
			fast := math.Sqrt((sound + all + math.Sqrt((sound+all)*(sound+all)-4*sound*along)) / 2)
			return w[2] - fast, w[2] + fast
		}, 0.05, false},
	} {
		l, random := readLaws(t, c.text), rand.New(rand.NewPCG(5, 5))
		if (l.gas != nil) != c.gas || l.iterative {
			t.Errorf("%s: gas %v, iterative %v", name, l.gas != nil, l.iterative)
		}
		roundTrip := l.substitute(l.recovered, l.amounts, l.conserved)
		tape := expr.NewTape(append(roundTrip, l.slowest, l.fastest)...)
		for range 100 {
			w := each(len(l.w), func(int) float64 { return 0.5 + random.Float64() })
			got := tape.Eval(func(leaf *expr.Node) float64 { return w[leaf.Index] })
			for j := range w {
				if !(math.Abs(got[j]-w[j]) < 1e-12) {
					t.Fatalf("%s: %v comes back as %v", name, w, got[:len(w)])
				}
			}
			slowest, fastest := c.speeds(w)
			for _, excess := range []float64{slowest - got[len(w)], got[len(w)+1] - fastest} {
				if share := excess / (fastest - slowest); !(-1e-10 < share && share < c.slack+1e-10) {
					t.Fatalf("%s: the bounds %v do not fit %v and %v", name, got[len(w):], slowest, fastest)
				}
			}
		}
	}
}
