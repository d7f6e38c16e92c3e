package cusource_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/cusource"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/nvidia"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The three architectures take the three ways to multiply: without tensor cores, and with each shape of float64 product.
func TestNVRTCCompilesTheExamples(t *testing.T) {
	if os.Getenv("GRIDLESS_NVRTC") == "" {
		t.Skip("set GRIDLESS_NVRTC=1, with NVRTC on LD_LIBRARY_PATH")
	}
	g := expr.NewGraph()
	paths := must(filepath.Glob("../../examples/*.yaml"))
	if len(paths) == 0 {
		t.Fatal("there are no examples")
	}
	for _, precision := range []cusource.Precision{cusource.Single, cusource.Double} {
		sources := map[string]string{"vectors": precision.Vectors(), "descent": must(precision.Descent([]*expr.Node{g.Sub(g.Input(0), g.Mul(g.Slot(0), g.Input(1)))}))}
		for _, path := range paths {
			pl := must(plan.New(must(problem.Read(path, must(os.ReadFile(path)), filepath.Dir(path), nil))))
			f := pl.Formulate(pl.Start)
			var programs []*compile.Program
			var groups []int
			for _, term := range f.Terms {
				programs, groups = append(programs, compile.Differentiable(f.Ansatz, term.Rows)), append(groups, 1+term.Points/1000)
			}
			sources[filepath.Base(path)] = must(precision.Sweep(programs, groups, 160<<10)).Source
		}
		for name, source := range sources {
			capabilities := []int{80, 90}
			if name == "heat.yaml" {
				capabilities = append(capabilities, 75)
			}
			for _, capability := range capabilities {
				t.Run(fmt.Sprintf("%s float%d sm_%d", name, 8*precision, capability), func(t *testing.T) {
					t.Parallel()
					if code, err := must(nvidia.NewCompiler()).Compile(source, capability); err != nil || string(code[:4]) != "\x7fELF" {
						t.Errorf("there is no machine code: %v", err)
					}
				})
			}
		}
	}
}
