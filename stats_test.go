package gridless

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// randomDecay is u = a1*exp(-a2*t).
var randomDecay = sync.OnceValue(func() *Model {
	p := must(Parse("domain: {t: [0, 1]}\nparameters: {a: {range: [0.5, 1.5], dim: 2}}\nunknowns: [u]\nequations: ['u_t = -a[2]*u']\nconditions: {t = 0: u = a1}"))
	return must(Solve(context.Background(), p, Options{Tolerance: 3e-5, Threads: 1})).Model
})

func checkFigures(t *testing.T, figures map[string][2]float64) {
	t.Helper()
	for name, pair := range figures {
		if got, want := pair[0], pair[1]; !(math.Abs(got-want) < 1e-3*math.Abs(want)) {
			t.Errorf("%s is %g, not %g", name, got, want)
		}
	}
}

func TestStatsOfANormalRate(t *testing.T) {
	const mean, sd = 1, 0.08
	o := StatsOptions{Vary: []string{"a2=normal(1, 0.16/2)"}, Points: Selection{At: "t=1,a1=1"}, Quantiles: []float64{0.9}, Exceed: []float64{0.35}}
	s := must(randomDecay().Stats(t.Context(), "u", o))
	p, u := s.Points[0], distuv.LogNormal{Mu: -mean, Sigma: sd}
	checkFigures(t, map[string][2]float64{
		"the mean": {float64(p.Mean), u.Mean()}, "the spread": {float64(p.Std), u.StdDev()},
		"the quantile": {float64(p.Quantiles["0.9"]), u.Quantile(0.9)}, "the chance": {float64(p.Exceed["0.35"]), u.Survival(0.35)},
		"the least": {float64(p.Min.Value), math.Exp(-1.5)}, "the mass outside": {s.Varied[0].Outside, math.Erfc(0.5 / sd / math.Sqrt2)},
	})
}

func TestStatsOfAVectorParameter(t *testing.T) {
	rate, square := math.Exp(-0.5)-math.Exp(-1.5), (math.Exp(-1)-math.Exp(-3))/2 // the means of exp(-a2) and its square
	variance := 13.0/12*square - rate*rate
	p := must(randomDecay().Stats(t.Context(), "u", StatsOptions{Points: Selection{At: "t=1"}})).Points[0]
	// a2*u is greatest at a1 = 1.5 and a2 = 1/t.
	best := must(randomDecay().Stats(t.Context(), "a2*u", StatsOptions{Vary: []string{"a"}, Points: Selection{At: "t=0.8"}, Samples: 256})).Points[0].Max
	checkFigures(t, map[string][2]float64{
		"the mean": {float64(p.Mean), rate}, "the variance": {float64(p.Variance), variance},
		"the first index of a1": {float64(p.Sobol["a1"].First), rate * rate / 12 / variance},
		"the total index of a1": {float64(p.Sobol["a1"].Total), square / 12 / variance},
		"the first index of a2": {float64(p.Sobol["a2"].First), (square - rate*rate) / variance},
		"the best value":        {float64(best.Value), 1.5 * 1.25 / math.E},
		"the best a1":           {float64(best.At["a1"]), 1.5}, "the best a2": {float64(best.At["a2"]), 1.25},
	})
}

func TestStatsOfAnIntegralNeedNoPoint(t *testing.T) {
	s := must(randomDecay().Stats(t.Context(), "integral(u, over=[t]) + u(t=0)", StatsOptions{Points: Selection{At: "a2=1"}, Samples: 1024}))
	factor := 2 - 1/math.E
	checkFigures(t, map[string][2]float64{"the mean": {float64(s.Points[0].Mean), factor}, "the spread": {float64(s.Points[0].Std), factor / math.Sqrt(12)}})
	if len(s.Points[0].At) != 1 {
		t.Errorf("the point is %v", s.Points[0].At)
	}
}

func TestStatsAndTablesNeedNoPointOfAnIgnoredShape(t *testing.T) {
	p := must(Parse("domain: {'x, y': 'disk([0, 0], r)'}\nparameters: {r: [1, 2]}\nunknowns: [u]\nequations: [lap(u) = 1]\nconditions: {boundary: u = 0}"))
	m := must(Solve(t.Context(), p, Options{Steps: 1, Threads: 1})).Model
	s := must(m.Stats(t.Context(), "r^2", StatsOptions{Samples: 4096})).Points[0]
	checkFigures(t, map[string][2]float64{"the mean": {float64(s.Mean), 7.0 / 3}})
	var table strings.Builder
	columns := must(m.Columns("r^2"))
	if must(columns.WriteCSV(&table, must(columns.Points(Selection{At: "r=1.5"})))); table.String() != "r,r^2\n1.5,2.25\n" {
		t.Errorf("the table is %q", &table)
	}
}

func TestStatsOfListedValues(t *testing.T) {
	p := must(Parse("domain: {t: [0, 1]}\nparameters: {k: {values: [1, 2, 6]}}\nunknowns: [u]\nequations: [u_t = k]\nconditions: {t = 0: u = 0}"))
	m := must(Solve(t.Context(), p, Options{Steps: 1, Threads: 1})).Model
	s := must(m.Stats(t.Context(), "(k - 3)^2*t", StatsOptions{Points: Selection{At: "t=1"}})).Points[0]
	checkFigures(t, map[string][2]float64{"the mean": {float64(s.Mean), 14.0 / 3}, "the best k": {float64(s.Min.At["k"]), 2}})
}

func TestStatsRefuseBadInput(t *testing.T) {
	at := Selection{At: "t=1"}
	vary := func(text string) StatsOptions { return StatsOptions{Vary: []string{text}, Points: at} }
	for want, o := range map[string]StatsOptions{
		"no axis":           vary("y=normal(0,1)"),
		"given twice, by":   vary("x,t=uniform(0,1)"),
		"x is given twice":  vary("x,x"),
		"needs sd > 0":      vary("x=normal(0,-1)"),
		"count of argum":    vary("x=normal(0)"),
		"no distribution":   vary("x=cauchy(0,1)"),
		"write one of":      vary("x=0.5"),
		"32% of":            vary("x=normal(0,1)"),
		"all of":            {Vary: []string{"x=uniform(2,3)"}, Points: at, Truncate: true},
		"no value for t":    {Vary: []string{"x"}},
		"left to vary":      {Points: Selection{At: "x=0,t=1"}},
		"between 0 and 1":   {Quantiles: []float64{95}},
		"must be finite":    {Exceed: []float64{math.NaN()}},
		"3 samples":         {Vary: []string{"x"}, Points: at, Samples: 3},
		"limited to 100,00": {Vary: []string{"x"}, Points: Selection{Grid: "t=1e6"}},
	} {
		if _, err := golden().Stats(t.Context(), "u", o); !IsMistake(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, not %q", o, err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := golden().Stats(ctx, "u", vary("x")); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gives %v", err)
	}
}

func TestStatsNameTheBestExperiment(t *testing.T) {
	p := must(Parse("domain: {t: [0, 1]}\nparameters: {run: {values: [cold, hot]}}\nunknowns: [u]\nequations: [u_t = 0]\nconditions: {t = 0: u = 1}"))
	m := must(Solve(t.Context(), p, Options{Steps: 1, Threads: 1})).Model
	printed := strings.Join(strings.Fields(must(m.Stats(t.Context(), "run", StatsOptions{Points: Selection{At: "t=0"}, Samples: 64})).String()), " ")
	if !strings.HasSuffix(printed, "min 1 argmin(run) cold max 2 argmax(run) hot") {
		t.Error(printed)
	}
}
