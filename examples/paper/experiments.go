package main

import (
	"embed"
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless"
)

//go:embed *.yaml
var files embed.FS

// size is how the problem files, which hold the paper's own recipe, are scaled down.
type size struct {
	overrides []string
	// gatedWidth gives the gated network about the weights of the plain one.
	gatedWidth int
}

var sizes = map[string]size{
	"quick": {[]string{
		"network.layers=4", "network.width=32", "train.points={equations: 2048, t = 0: 512}", "constants.steps=20000", "constants.rate=5e-3",
	}, 15},
	"medium": {[]string{"network.layers=4", "network.width=64"}, 31},
	"full":   {nil, 63},
}

// experiment is a problem to train.
type experiment struct {
	name, text string
	overrides  []string
}

func (e experiment) problem(more ...string) (*gridless.Problem, error) {
	return gridless.Parse(e.text, slices.Concat(e.overrides, more)...)
}

// file returns one of this folder's problems. Embedded files can always be read.
func (s size) file(name string, overrides ...string) experiment {
	text, _ := files.ReadFile(name + ".yaml")
	return experiment{name, string(text), slices.Concat(s.overrides, overrides)}
}

// example returns a built-in problem, which has the automatic recipe at every size.
func example(name, builtIn string, overrides ...string) experiment {
	e, _ := gridless.FindExample(builtIn)
	return experiment{name, e.Text, overrides}
}

func (s size) experiments() []experiment {
	// The paper compares annealing only with a longer run. This one has the same steps and rates.
	unannealed := s.file("annealed", "title=Sod shock tube with the stages of annealing, at tau = 0.005")
	unannealed.name = "unannealed"
	for stage := 1; stage <= 4; stage++ {
		unannealed.overrides = append(unannealed.overrides, fmt.Sprintf("train.stages.%d.set.tau=0.005", stage))
	}
	return []experiment{
		s.file("viscous"), s.file("inviscid"), s.file("annealed"), unannealed, s.file("scan"),
		s.file("gated", fmt.Sprintf("network.width=%d", s.gatedWidth)),
		example("automatic", "sod", "constants.tau.value=0.005"),
		example("sharp", "sod", "constants.tau.value=2e-4", "train.tolerance=5e-3", "train.steps=400"),
		example("reaction", "brusselator"),
	}
}
