package export_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/export"
)

func ExampleFile() {
	model, err := gridless.Open("../internal/model/testdata/format1.safetensors")
	if err != nil {
		log.Fatal(err)
	}
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	options := export.Options{Expressions: []string{"u", "u_x"}, Points: gridless.Selection{Grid: "x=201,t=11"}}
	summary, err := export.File(context.Background(), filepath.Join(folder, "slope.nc"), model, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.Columns, summary.Points)
	// Output: [u u_x] 2211
}
