package gridless_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/gridless-pde/gridless"
)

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
