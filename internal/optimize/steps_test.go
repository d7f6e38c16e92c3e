package optimize

import (
	"bytes"
	"encoding/gob"
	"maps"
	"slices"
	"testing"
)

// memorySteps returns a function for each method that has its state in m, which takes one step of it.
func memorySteps(o *oscillator, m *Memory) map[string]func() {
	gradient := make([]float64, len(o.weights))
	m.SOAP.Blocks = nil
	for _, b := range o.ansatz.Blocks() {
		m.SOAP.Blocks = append(m.SOAP.Blocks, Block{b.Offset, b.Rows, b.Columns})
	}
	steps := map[string]func(){
		"adam": func() { o.Gradient(o.weights, gradient); m.Moments.Adam(o.engine, o.weights, gradient, 1e-3) },
		"soap": func() { o.Gradient(o.weights, gradient); m.SOAP.Step(o.engine, o.weights, gradient, 1e-3) },
	}
	for name, method := range quasiNewtons(o.engine, o, len(o.weights), m) {
		steps[name] = func() {
			if method.search.Gradient == nil {
				method.Begin(o.weights)
			}
			method.Step(o.weights)
		}
	}
	return steps
}

func allSteps(o *oscillator) map[string]func() {
	steps := formSteps(o)
	maps.Copy(steps, memorySteps(o, new(Memory)))
	return steps
}

func repeat(count int, step func()) {
	for range count {
		step()
	}
}

func names(t *testing.T, steps func(*oscillator) map[string]func()) []string {
	return slices.Sorted(maps.Keys(steps(newOscillator(newEngine[float64](t, 1), 2, 2))))
}

func TestThreadsDoNotChangeTheBits(t *testing.T) {
	for _, name := range names(t, allSteps) {
		var first []float64
		for _, threads := range []int{1, 2, 5} {
			o := newOscillator(newEngine[float64](t, threads), 34, 200)
			repeat(3, allSteps(o)[name])
			if first == nil {
				first = o.weights
			}
			if !slices.Equal(o.weights, first) {
				t.Errorf("%s gives other bits on %d threads than on one", name, threads)
			}
		}
	}
}

func TestStepsDoNotAllocate(t *testing.T) {
	for _, name := range names(t, allSteps) {
		step := allSteps(newOscillator(newEngine[float64](t, 1), 12, 100))[name]
		repeat(10, step) // SOAP's next eigendecomposition is at step 20
		// The count covers the whole process, whose runtime allocates now and then, so it is the lesser of two.
		count := func() float64 { return testing.AllocsPerRun(1, func() { repeat(2, step) }) }
		if count := min(count(), count()); count > 0 {
			t.Errorf("two steps of %s allocate %v times", name, count)
		}
	}
}

func TestSavedMemoryResumesWithTheSameBits(t *testing.T) {
	for _, name := range []string{"adam", "soap", "lbfgs", "broyden"} {
		var memory, loaded Memory
		o, resumed := newOscillator(newEngine[float64](t, 1), 6, 20), newOscillator(newEngine[float64](t, 1), 6, 20)
		step := memorySteps(o, &memory)[name]
		repeat(7, step)
		var saved bytes.Buffer
		if err := gob.NewEncoder(&saved).Encode(memory); err != nil {
			t.Fatal(err)
		}
		if err := gob.NewDecoder(&saved).Decode(&loaded); err != nil {
			t.Fatal(err)
		}
		copy(resumed.weights, o.weights)
		repeat(7, step)
		repeat(7, memorySteps(resumed, &loaded)[name])
		if !slices.Equal(resumed.weights, o.weights) {
			t.Errorf("%s takes another path after it is loaded", name)
		}
	}
}
