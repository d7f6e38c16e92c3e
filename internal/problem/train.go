package problem

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gridless-pde/gridless/internal/scope"
)

const (
	maxSteps = math.MaxInt32
	// A term's points are held in memory, with a coordinate for each axis.
	maxPoints, maxCoordinates = 100_000_000, 1_000_000_000
)

func (r *reader) readTrain() {
	o, t := r.options(r.file.get("train"), trainKeys), &r.Train
	t.Position, t.Keys = r.sectionPosition("train"), o.positions()
	t.Tolerance, t.Seconds = r.positive(o.get("tolerance"), "tolerance"), r.positive(o.get("seconds"), "seconds")
	t.Steps, t.Seed = r.count(o.get("steps"), "steps", maxSteps), r.seed(o.get("seed"))
	t.Precision, t.ViscosityOff = r.choice(o, "precision"), r.choice(o, "viscosity") == "off"
	if t.Conditions = r.choice(o, "conditions"); t.Conditions == "" {
		t.Conditions = "auto"
	}
	r.readGoal(o.get("goal"))
	if t.Method = r.choice(o, "method"); t.Method == "auto" {
		t.Method = ""
	}
	r.readSamplings(o)
	r.readLosses(o)
	r.readPoints(o.get("points"))
	if it := o.get("weights"); it.is(mapping) {
		r.readWeights(it)
	} else {
		t.EqualWeights = r.choice(o, "weights") == "equal"
	}
	for _, it := range o.get("stages").members() {
		t.Stages = append(t.Stages, r.readStage(r.options(it, stageKeys)))
	}
}

func (r *reader) seed(it *item) uint64 {
	if !r.expect(it, "a whole number", scalar) {
		return 0
	}
	// Not every seed is a float64.
	if seed, err := strconv.ParseUint(it.text, 10, 64); err == nil {
		return seed
	}
	value, ok := r.number(it, "seed")
	if ok && (value != math.Trunc(value) || value < 0 || value >= math.MaxUint64) {
		r.fail(it.at, "seed cannot be "+format(value), "use a whole number from 0")
		return 0
	}
	return uint64(value)
}

func (r *reader) readPoints(it *item) {
	most := min(maxPoints, maxCoordinates/max(len(r.Axes), 1))
	if !it.is(mapping) {
		r.terms[0].Points = r.count(it, "points", most)
		return
	}
	for _, e := range r.entries(it, "equations: 2000") {
		count := r.count(e.value, "points", most)
		r.eachNamed(e.key, "points", func(t *term, _ *statement, _ bool) { t.Points = count })
	}
}

func (r *reader) readWeights(it *item) {
	for _, e := range r.entries(it, "t = 0: 10") {
		weight := r.positive(e.value, "a weight")
		r.eachNamed(e.key, "weights", func(_ *term, st *statement, itself bool) {
			if itself || st.Weight == 0 {
				st.Weight = weight
			}
		})
	}
}

// eachNamed visits the equations that a key names: by itself, or through their place or face.
func (r *reader) eachNamed(key *item, section string, visit func(t *term, st *statement, itself bool)) {
	if !r.soundDomain || !r.soundEquations || !r.soundConditions {
		return
	}
	if r.byName == nil {
		r.indexNames()
	}
	members := r.byName[compact(key.text)]
	for _, m := range members {
		visit(m.term, m.statement, m.itself)
	}
	if members == nil {
		r.unknown(key, "term", section, r.termNames)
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
			compacted[name], r.termNames = compact(name), append(r.termNames, name)
		}
		r.byName[compacted[name]] = append(r.byName[compacted[name]], m)
	}
	for _, t := range r.terms {
		for i := range t.statements {
			st := &t.statements[i]
			if add(t.Name, member{t, st, false}); t.key != nil {
				add(t.key.text, member{t, st, false})
			}
			add(st.group, member{t, st, true})
			add(st.Name, member{t, st, true})
		}
	}
}

func (r *reader) readStage(o options) Stage {
	r.require(o, "optimizer", "adam")
	stage := Stage{
		Optimizer: r.choice(o, "optimizer"),
		Steps:     r.count(r.require(o, "steps", "1000"), "steps", maxSteps),
		Rate:      r.positive(o.get("rate"), "rate"),
	}
	if it := o.get("decay"); it != nil {
		decay := r.options(it, decayKeys)
		stage.DecayEvery = r.count(r.require(decay, "every", "1000"), "every", maxSteps)
		stage.DecayFactor = r.positive(r.require(decay, "factor", "0.5"), "factor")
	}
	for _, e := range r.entries(o.get("set"), "tau: 0.01") {
		slot := slices.IndexFunc(r.Annealed, func(a Annealed) bool { return a.Name == e.key.text })
		switch symbol := r.scope.Find(e.key.text); {
		case symbol == nil:
			r.unknown(e.key, "constant", "set", r.scope.Names(scope.Constant))
		case slot < 0:
			r.fail(e.key.at, fmt.Sprintf("a stage cannot set %s", symbol.Name), "set only constants that the problem file gives as a number")
		default:
			if stage.Set == nil {
				stage.Set = map[int]float64{}
			}
			stage.Set[slot], _ = r.number(e.value, "the value that a stage sets")
		}
	}
	return stage
}
