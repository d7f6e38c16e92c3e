package manufactured

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless"
)

// Problem is a problem file, and the means to score a model of it.
type Problem struct {
	// Operator names the kind of equation, and Title adds the domain and the features of the solution.
	Operator, Title string
	Text            string

	made *maker
}

type operator struct {
	name string
	// share is how many of a hundred problems have it.
	share int
	make  func(*maker)
}

var operators = []operator{
	{"relaxation", 3, (*maker).relaxation},
	{"oscillator", 4, (*maker).oscillator},
	{"ordinary system", 4, (*maker).ordinarySystem},
	{"elliptic", 17, (*maker).elliptic},
	{"convection", 5, (*maker).convection},
	{"Helmholtz", 3, (*maker).helmholtz},
	{"radiation", 2, (*maker).radiation},
	{"biharmonic", 4, (*maker).biharmonic},
	{"elliptic system", 2, (*maker).ellipticSystem},
	{"elasticity", 2, (*maker).elasticity},
	{"flow", 2, (*maker).flow},
	{"parabolic", 12, (*maker).parabolic},
	{"parabolic system", 3, (*maker).parabolicSystem},
	{"fourth-order evolution", 2, (*maker).fourthOrderEvolution},
	{"wave", 7, (*maker).wave},
	{"acoustics", 2, (*maker).acoustics},
	{"dispersive", 3, (*maker).dispersive},
	{"Schrödinger", 3, (*maker).schrodinger},
	{"transport", 5, (*maker).transport},
	{"many axes", 3, (*maker).manyAxes},
	{"harmonic", 3, (*maker).harmonic},
	{"free diffusion", 3, (*maker).freeDiffusion},
	{"free wave", 3, (*maker).freeWave},
	{"travelling wave", 3, (*maker).travellingWave},
}

// New makes the problem of a seed.
func New(seed uint64) *Problem {
	m := &maker{Rand: rand.New(rand.NewPCG(seed, 0x9e3779b97f4a7c15)), time: -1, parameter: -1, conditions: map[string][]string{}}
	m.printer.names = map[string]string{}
	var pool []operator
	for _, o := range operators {
		pool = append(pool, slices.Repeat([]operator{o}, o.share)...)
	}
	o := oneOf(m, pool...)
	m.hasUnits = m.chance(0.5)
	o.make(m)
	title := o.name + "; " + strings.Join(m.notes, ", ")
	return &Problem{o.name, title, m.file(fmt.Sprintf("Seed %d - %s", seed, title)), m}
}

// maker gathers one problem. Operators are written without units, in terms of its scaled fields and derivatives.
type maker struct {
	*rand.Rand
	hasUnits bool
	notes    []string

	axes            []axis
	space           []int
	time, parameter int
	region
	// gate, unless it is nil, is zero on the whole boundary and a factor of each solution.
	gate *formula

	fields            []*field
	equations, places []string
	conditions        map[string][]string
	printer           printer
	// unforced holds what is written as equal to 0.
	unforced []*formula
}

func (m *maker) chance(p float64) bool { return m.Float64() < p }

// between and spread draw short numbers, evenly and evenly in the logarithm.
func (m *maker) between(lo, hi float64) float64 { return rounded(lo+(hi-lo)*m.Float64(), 2) }

func (m *maker) spread(lo, hi float64) float64 { return rounded(lo*math.Pow(hi/lo, m.Float64()), 2) }

func (m *maker) sign() float64 { return oneOf(m, -1.0, 1) }

func oneOf[T any](m *maker, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m *maker) note(text string) {
	if !slices.Contains(m.notes, text) {
		m.notes = append(m.notes, text)
	}
}

func (m *maker) file(title string) string {
	var unknowns, references, conditions, parameters []string
	for _, f := range m.fields {
		unknowns = append(unknowns, fmt.Sprintf("%s: {complex: %t}", f.name, f.isComplex))
		references = append(references, f.name+": "+m.printer.text(f.value.resolved(nil)))
	}
	for _, place := range m.places {
		conditions = append(conditions, place+":")
		for _, condition := range m.conditions[place] {
			conditions = append(conditions, "  - "+condition)
		}
	}
	if m.parameter >= 0 {
		parameters = []string{m.axes[m.parameter].entry()}
	}
	text := "title: " + title + "\n"
	section := func(key string, lines []string) {
		if len(lines) > 0 {
			text += key + ":\n  " + strings.Join(lines, "\n  ") + "\n"
		}
	}
	section("domain", m.entries)
	section("shapes", m.shapes)
	section("parameters", parameters)
	section("unknowns", unknowns)
	section("equations", m.equations)
	section("conditions", conditions)
	section("define", m.printer.definitions)
	section("reference", references)
	return text
}

// Errors returns the L2 error of each unknown of a model, relative to the solution's variation, at random points of the domain.
func (p *Problem) Errors(model *gridless.Model) (map[string]float64, error) {
	points := p.made.points(20_000)
	errors := map[string]float64{}
	for _, f := range p.made.fields {
		realPart, err := model.Func("re(" + f.name + ")")
		if err != nil {
			return nil, err
		}
		imaginaryPart, err := model.Func("im(" + f.name + ")")
		if err != nil {
			return nil, err
		}
		var mean complex128
		known := make([]complex128, len(points))
		for i, point := range points {
			known[i] = f.value.at(point)
			mean += known[i] / complex(float64(len(points)), 0)
		}
		var gap, variation float64
		for i, point := range points {
			gap = math.Hypot(gap, cmplx.Abs(complex(realPart.At(point...), imaginaryPart.At(point...))-known[i]))
			variation = math.Hypot(variation, cmplx.Abs(known[i]-mean))
		}
		errors[f.name] = gap / variation
	}
	return errors, nil
}
