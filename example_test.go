package gridless_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math"
	"os"

	"github.com/gridless-pde/gridless"
)

func ExampleSolve() {
	problem, err := gridless.Load("examples/heat.yaml", "constants.k=0.2")
	if err != nil {
		log.Fatal(err)
	}
	result, err := gridless.Solve(context.Background(), problem, gridless.Options{Tolerance: 1e-3})
	if err != nil {
		log.Fatal(err)
	}
	slope, err := result.Model.Func("u_x")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %.1f %v\n", result.Status, slope.At(0.25, 0.5), slope.At(2, 0.5))
	// Output: converged 0.8 NaN
}

func ExampleSpec() {
	problem, err := gridless.Spec{
		Domain:     []gridless.Interval{{Name: "t", Lo: 0, Hi: math.Pi}},
		Constants:  map[string]any{"k": 4},
		Unknowns:   []string{"u"},
		Equations:  []string{"u_tt = -k*u"},
		Conditions: map[string]any{"t = 0": []string{"u = 1", "u_t = 0"}},
	}.Problem()
	if err != nil {
		log.Fatal(err)
	}
	result, err := gridless.Solve(context.Background(), problem, gridless.Options{})
	if err != nil {
		log.Fatal(err)
	}
	u, err := result.Model.Func("u")
	if err != nil {
		log.Fatal(err)
	}
	values := make([]float64, 3)
	if err := u.Eval(values, []float64{0, math.Pi / 6, math.Pi / 2}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", values)
	// Output: [1.00 0.50 -1.00]
}

func ExampleParse() {
	_, err := gridless.Parse("domain: {t: [0, 1]}\nunknowns: [u]\nequations: [u_t = v]\nconditions: {t = 0: u = 1}")
	if mistakes, ok := err.(gridless.Mistakes); ok {
		fmt.Println(mistakes[0].Line, mistakes[0].Column, mistakes[0].Source)
	}
	// Output: 3 19 equations: [u_t = v]
}

func ExampleColumns_WriteCSV() {
	model, err := gridless.Open("internal/model/testdata/format1.safetensors")
	if err != nil {
		log.Fatal(err)
	}
	columns, err := model.Columns("k*x", "p > 0")
	if err != nil {
		log.Fatal(err)
	}
	points, err := model.Points(gridless.Selection{Grid: "x=3", At: "t=1/4"})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := columns.WriteCSV(os.Stdout, points); err != nil {
		log.Fatal(err)
	}
	// Output:
	// x,t,k*x,p > 0
	// -1,0.25,-3,1
	// 0,0.25,0,1
	// 1,0.25,3,1
}

func ExampleModel_Stats() {
	problem, err := gridless.Parse(`
domain: {t: [0, 1]}
parameters: {k: [0.5, 1.5]}
unknowns: [u]
equations: [u_t = -k*u]
conditions: {t = 0: u = 1}`)
	if err != nil {
		log.Fatal(err)
	}
	result, err := gridless.Solve(context.Background(), problem, gridless.Options{Tolerance: 1e-4})
	if err != nil {
		log.Fatal(err)
	}
	statistics, err := result.Model.Stats(context.Background(), "u(t=1)", gridless.StatsOptions{Vary: []string{"k=normal(1, 0.1)"}, Exceed: []float64{0.4}})
	if err != nil {
		log.Fatal(err)
	}
	end := statistics.Points[0]
	fmt.Printf("%.2f ± %.3f, and above 0.4 with the chance %.2f\n", end.Mean, end.Std, end.Exceed["0.4"])
	// Output: 0.37 ± 0.037, and above 0.4 with the chance 0.20
}

func ExampleReadModel() {
	model, err := gridless.Open("internal/model/testdata/format1.safetensors")
	if err != nil {
		log.Fatal(err)
	}
	var saved bytes.Buffer
	if err := model.Save(&saved); err != nil {
		log.Fatal(err)
	}
	if model, err = gridless.ReadModel(&saved); err != nil {
		log.Fatal(err)
	}
	for _, axis := range model.Axes() {
		fmt.Println(axis.Name, axis.Role, axis.Lo, axis.Hi)
	}
	// Output:
	// x space -1 1
	// t time 0 2
}

func ExampleProblem_Check() {
	problem, err := gridless.Parse(`
domain: {x: [0, 1]}
constants: {k: 3}
unknowns: [u]
equations: [k*u_xx = 6]
conditions: {boundary: u = 0}`)
	if err != nil {
		log.Fatal(err)
	}
	description, err := problem.Check(gridless.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, term := range description.Terms {
		fmt.Printf("%s: %s\n", term.Name, term.Equations[0].Text)
	}
	// Output:
	// equations: k*u_xx = 6
	// x = 0: u = 0
	// x = 1: u = 0
}

// A wave that has moved on by a quarter of its length has its crest at x = 0.5.
func ExampleClassic() {
	problem, err := gridless.Parse(`
domain: {x: {range: [0, 1], periodic: true}, t: [0, 0.25]}
unknowns: [u]
equations: [u_t + u_x = 0]
conditions: {t = 0: u = sin(2*pi*x)}`)
	if err != nil {
		log.Fatal(err)
	}
	scheme := gridless.Scheme{Method: "dg", Degree: 3, Cells: 40}
	result, err := gridless.Classic(context.Background(), problem, gridless.ClassicOptions{Scheme: scheme})
	if err != nil {
		log.Fatal(err)
	}
	value := make([]float64, 1)
	if err := result.Columns.Eval(value, []float64{0.5, 0.25}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", value[0])
	// Output: 1.000
}
