package plan

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestThePeriodOfDataIsFound(t *testing.T) {
	street := func(x, t float64) float64 { return math.Sin(6*x-t*2*math.Pi/3.1) + 0.4*math.Cos(t*4*math.Pi/3.1) }
	for name, c := range map[string]struct {
		rows, places, times int // of a grid, or 0 where they are scattered
		field               func(x, t float64) float64
		period              float64
	}{
		"scattered":      {2000, 0, 0, street, 3.1},
		"a grid":         {20_000, 200, 100, street, 3.1},
		"three probes":   {240, 3, 80, street, 3.1},
		"spikes":         {400, 1, 0, func(_, t float64) float64 { return math.Exp(3 * math.Sin(t*2*math.Pi/0.9)) }, 0.9},
		"a decay":        {2000, 0, 0, func(x, t float64) float64 { return math.Sin(3*x) * math.Exp(-t/4) }, 0},
		"a chirp":        {400, 1, 0, func(_, t float64) float64 { return math.Sin(t * t / 4) }, 0},
		"few snapshots":  {400, 100, 4, func(x, t float64) float64 { return math.Tanh(10*x - t) }, 0},
		"a steady state": {2000, 0, 0, func(x, _ float64) float64 { return x }, 0},
		"one swing":      {400, 1, 0, func(_, t float64) float64 { return math.Sin(t / 2) }, 0},
	} {
		random := rand.New(rand.NewPCG(1, 2))
		coordinate := func(index, count int) float64 {
			if count == 0 {
				return random.Float64()
			}
			return (float64(index%count) + 0.5) / float64(count)
		}
		table := []byte("x,t,u\n")
		for row := range c.rows {
			x, time := coordinate(row, c.places), 14*coordinate(row/max(c.places, 1), c.times)
			table = fmt.Appendf(table, "%g,%g,%g\n", x, time, c.field(x, time)+0.02*random.NormFloat64())
		}
		path := filepath.Join(t.TempDir(), "data.csv")
		if err := os.WriteFile(path, table, 0o666); err != nil {
			t.Fatal(err)
		}
		pl := planFor(t, "domain: {x: [0, 1], t: [0, 14]}\nunknowns: [u]\ndata: '"+path+"'")
		if got := pl.Start.Scales.Period; math.Abs(got-c.period) > 0.005*c.period {
			t.Errorf("%s has the period %g, not %g", name, got, c.period)
		}
		if summary := pl.Summary().String(); strings.Contains(summary, "the data repeat") != (c.period > 0) {
			t.Errorf("%s has the plan\n%s", name, summary)
		}
	}
}
