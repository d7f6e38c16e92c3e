package problem

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/scope"
)

const (
	maxSteps = math.MaxInt32
	// A term's points are held in memory, with a coordinate for each axis.
	maxPoints, maxCoordinates = 100_000_000, 1_000_000_000
)

func (r *reader) readTrain() {
	o, t := r.Options(r.file.Get("train"), trainKeys), &r.Train
	t.Keys = o.Positions()
	t.Tolerance, t.Seconds = r.positive(o.Get("tolerance"), "tolerance"), r.positive(o.Get("seconds"), "seconds")
	t.Steps, t.Seed = r.count(o.Get("steps"), "steps", maxSteps), r.seed(o.Get("seed"))
	t.Precision, t.ViscosityOff = r.Choice(o, "precision"), r.Choice(o, "viscosity") == "off"
	t.Conditions = cmp.Or(r.Choice(o, "conditions"), "auto")
	r.readGoal(o.Get("goal"))
	if t.Method = r.Choice(o, "method"); t.Method == "auto" {
		t.Method = ""
	}
	r.readSamplings(o)
	r.readLosses(o)
	r.readPoints(o.Get("points"))
	if it := o.Get("weights"); it.Is(document.Mapping) {
		r.readWeights(it)
	} else {
		t.EqualWeights = r.Choice(o, "weights") == "equal"
	}
	for _, it := range o.Get("stages").Members() {
		t.Stages = append(t.Stages, r.readStage(r.Options(it, stageKeys)))
	}
}

func (r *reader) seed(it *document.Item) uint64 {
	if !r.Expect(it, "a whole number", document.Scalar) {
		return 0
	}
	// Not every seed is a float64.
	if seed, err := strconv.ParseUint(it.Text, 10, 64); err == nil {
		return seed
	}
	value, ok := r.number(it, "seed")
	if ok && (value != math.Trunc(value) || value < 0 || value >= math.MaxUint64) {
		r.Fail(it.At, "seed cannot be "+format(value), "use a whole number from 0")
		return 0
	}
	return uint64(value)
}

func (r *reader) readPoints(it *document.Item) {
	most := min(maxPoints, maxCoordinates/max(len(r.Axes), 1))
	if !it.Is(document.Mapping) {
		r.terms[0].Points = r.count(it, "points", most)
		return
	}
	for _, e := range r.Entries(it, "equations: 2000") {
		count := r.count(e.Value, "points", most)
		r.eachNamed(e.Key, "points", func(t *term, _ *statement, _ bool) { t.Points = count })
	}
}

func (r *reader) readWeights(it *document.Item) {
	for _, e := range r.Entries(it, "t = 0: 10") {
		weight := r.positive(e.Value, "a weight")
		r.eachNamed(e.Key, "weights", func(_ *term, st *statement, itself bool) {
			if itself || st.Weight == 0 {
				st.Weight = weight
			}
		})
	}
}

// eachNamed visits the equations that a key names: by itself, or through their place or face.
func (r *reader) eachNamed(key *document.Item, section string, visit func(t *term, st *statement, itself bool)) {
	if !r.soundDomain || !r.soundEquations || !r.soundConditions {
		return
	}
	if r.byName == nil {
		r.indexNames()
	}
	members := r.byName[document.Compact(key.Text)]
	for _, m := range members {
		visit(m.term, m.statement, m.itself)
	}
	if members == nil {
		r.FailUnknown(key, "term", section, r.termNames)
	}
}

// member is an equation that the name of a term stands for.
type member struct {
	*term
	*statement
	itself bool
}

func (r *reader) indexNames() {
	r.byName = map[string][]member{}
	compacted := map[string]string{}
	add := func(name string, m member) {
		if !hasKey(compacted, name) {
			compacted[name], r.termNames = document.Compact(name), append(r.termNames, name)
		}
		r.byName[compacted[name]] = append(r.byName[compacted[name]], m)
	}
	for _, t := range r.terms {
		for i := range t.statements {
			st := &t.statements[i]
			add(t.Name, member{t, st, false})
			if t.key != nil {
				add(t.key.Text, member{t, st, false})
			}
			add(st.group, member{t, st, true})
			add(st.Name, member{t, st, true})
		}
	}
}

func (r *reader) readStage(o document.Options) Stage {
	r.Require(o, "optimizer", "adam")
	stage := Stage{
		Optimizer: r.Choice(o, "optimizer"),
		Steps:     r.count(r.Require(o, "steps", "1000"), "steps", maxSteps),
		Rate:      r.positive(o.Get("rate"), "rate"),
	}
	if it := o.Get("decay"); it != nil {
		decay := r.Options(it, decayKeys)
		stage.DecayEvery = r.count(r.Require(decay, "every", "1000"), "every", maxSteps)
		stage.DecayFactor = r.positive(r.Require(decay, "factor", "0.5"), "factor")
	}
	for _, e := range r.Entries(o.Get("set"), "tau: 0.01") {
		slot := slices.IndexFunc(r.Annealed, func(a Annealed) bool { return a.Name == e.Key.Text })
		switch symbol := r.scope.Find(e.Key.Text); {
		case symbol == nil:
			r.FailUnknown(e.Key, "constant", "set", r.scope.Names(scope.Constant))
		case slot < 0:
			r.Fail(e.Key.At, fmt.Sprintf("a stage cannot set %s", symbol.Name), "set only constants that the problem file gives as a number")
		default:
			if stage.Set == nil {
				stage.Set = map[int]float64{}
			}
			stage.Set[slot], _ = r.number(e.Value, "the value that a stage sets")
		}
	}
	return stage
}

// DefaultTolerance applies where none is given.
const DefaultTolerance = 1e-3

// Target returns the tolerance, or its default.
func (t Train) Target() float64 { return cmp.Or(t.Tolerance, DefaultTolerance) }
