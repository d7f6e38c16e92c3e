package tests

import (
	"bytes"
	"math"
	"sync"
	"testing"

	. "github.com/gridless-pde/gridless"
)

// One problem may be checked and solved, and one model used, by many goroutines at once. The race detector makes the most of this test.
func TestConcurrentUsesAgree(t *testing.T) {
	inFolderWith(t, "g.csv", "x,g\n-1,0\n0,1\n0.5,0\n1,2\n", "d.csv", "x,u\n0.2,1\n0.4,2\n0.6,2\n")
	for name, text := range map[string]string{
		"shape":     `{parameters: {r: [0.5, 1]}, domain: {"x, y": "disk([0, 0], r)"}, equations: [lap(u) = 1], conditions: {boundary: u = 0}`,
		"table":     `{domain: {x: [0, 1]}, tables: {g: {file: g.csv, interpolate: cubic}}, equations: [u_xx = g(x) + integral(u)], conditions: {boundary: u = 0}`,
		"data":      `{domain: {x: [0, 1]}, fit: {k: 1}, data: d.csv, equations: [u_xx = k], conditions: {boundary: u = 0}`,
		"materials": `{domain: {x: [0, 1]}, equations: ["dx(if(x < 0.5, 1, 3)*u_x) = 1"], conditions: {boundary: u = 0}`,
		"modes":     `{domain: {x: [0, 1]}, eigen: {value: k}, equations: [-u_xx = k*u], conditions: {boundary: u = 0}`,
		"paths":     `{domain: {x: {range: [-inf, inf], around: 0}, t: [0, 1]}, equations: [u_t = u_xx], conditions: {t = 0: u = cos(x)}`,
	} {
		p := must(Parse(text + ", unknowns: [u], network: {layers: 1, width: 4}}"))
		var models [2]*Model
		var values [2]float64
		atOnce(func(i int) {
			must(p.Check(Options{}))
			models[i] = must(Solve(t.Context(), p, Options{Steps: 2, Threads: 1 + i})).Model
		})
		atOnce(func(i int) {
			_, middle := models[0].Slice(0)
			values[i] = must(models[0].Func("u_x + integral(u(x=s), s, 0, 0.1)")).At(middle...)
		})
		if !bytes.Equal(bytesOf(models[0]), bytesOf(models[1])) || values[0] != values[1] || math.IsNaN(values[0]) {
			t.Errorf("%s: the models or the values %v differ", name, values)
		}
	}
}

func atOnce(do func(i int)) {
	var both sync.WaitGroup
	both.Go(func() { do(0) })
	do(1)
	both.Wait()
}
