package train

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
)

// keeping returns a trainer that leaves its latest checkpoint in kept.
func keeping(t *testing.T, pl *plan.Plan, from *Checkpoint, kept *[]byte) *trainer {
	tr := must(newTrainer(t.Context(), pl, Options{Threads: 1, Resume: from, KeepEvery: math.Inf(1), Keep: func(encoded []byte) { *kept = bytes.Clone(encoded) }}))
	t.Cleanup(tr.workers.Close)
	return tr
}

func saved(o *Outcome) []byte {
	var file bytes.Buffer
	if err := o.Model.Save(&file); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func TestRunThatIsBrokenOffAgainAndAgainEndsWithTheSameBits(t *testing.T) {
	const steps = 45
	const wave = "domain: {x: {range: [0, 2*pi], periodic: true}, t: [0, 3]}\nequations: [u_t + u_x = 0]\nconditions: {t = 0: u = sin(x)}"
	type run struct {
		plan    *plan.Plan
		prepare func(*trainer)
	}
	data := filepath.Join(t.TempDir(), "u.csv")
	if err := os.WriteFile(data, []byte("t,u\n0.1,0.93\n0.3,0.72\n0.4,0.69\n0.6,0.53\n0.8,0.46\n1,0.35\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	const forced = "domain: {t: [0, 1]}\nsources: [f]\nequations: [u_t = f]\nconditions: {t = 0: u = 1}\nnetwork: {layers: 2, width: 4}"
	runs := map[string]run{
		"data":     {plan: planFor(forced, "data='"+data+"'", "train.tolerance=1e-9")},
		"annealed": {plan: planFor(steepening, "train.tolerance=1e-9", "network={layers: 2, width: 6}")},
		"modes":    {plan: planFor("domain: {x: [0, 3]}\neigen: {value: lam, modes: 2}\nequations: [-u_xx = lam*u]\nconditions: {boundary: u = 0}", "train.tolerance=1e-12", "network={layers: 2, width: 5}")},
		"windows":  {planFor(oscillator, "network={layers: 2, width: 8}"), func(tr *trainer) { tr.shorten(0.25) }},
		"series":   {planFor(wave, "train.tolerance=1e-9"), func(tr *trainer) { tr.shorten(0.25); tr.begin(tr.plan.WithSeries(tr.Setting, 4), nil) }},
	}
	for _, optimizer := range []string{"adam", "soap", "lbfgs", "broyden", "gauss-newton"} {
		runs[optimizer] = run{plan: planFor(heat, "network={layers: 2, width: 6}", "train={points: 128, stages: [{optimizer: adam, steps: 9}, {optimizer: "+optimizer+", steps: 1000}]}")}
	}
	for name, r := range runs {
		t.Run(name, func(t *testing.T) {
			var kept []byte
			unbroken, broken := start(t, r.plan, 1), keeping(t, r.plan, nil, &kept)
			if r.prepare != nil {
				r.prepare(unbroken)
				r.prepare(broken)
			}
			want := finish(unbroken, steps)
			for stop := 0; stop < want.Steps; stop += 4 {
				advanceUntil(t, broken, func() bool { return broken.Step == stop })
				broken.keep(true)
				// The next step is cut short, which spoils the state.
				broken.halted.Store(true)
				broken.fast.Interrupt(true)
				broken.advanceOnce()
				broken.keep(true)
				broken.handOver()
				checkpoint := must(DecodeCheckpoint(kept))
				if err := checkpoint.Fit(r.plan); err != nil {
					t.Fatal(err)
				}
				broken = keeping(t, r.plan, checkpoint, &kept)
			}
			got := finish(broken, steps)
			sameStep := func(a, b Progress) bool { return a.Step == b.Step && a.Loss == b.Loss }
			if !bytes.Equal(saved(got), saved(want)) || got.Reason != want.Reason || !slices.EqualFunc(got.History, want.History, sameStep) {
				t.Errorf("the runs part: their losses are %g and %g", broken.Loss, unbroken.Loss)
			}
		})
	}
}

// A gob leaves out what is not exported, without a word.
func TestStateIsPlainData(t *testing.T) {
	var check func(path string, of reflect.Type)
	check = func(path string, of reflect.Type) {
		switch of.Kind() {
		case reflect.Slice, reflect.Array, reflect.Map:
			check(path, of.Elem())
		case reflect.Struct:
			for field := range of.Fields() {
				if field.IsExported() {
					check(path+"."+field.Name, field.Type)
				} else if !strings.HasSuffix(of.PkgPath(), "/optimize") { // where those are work space
					t.Errorf("%s.%s would not be stored", path, field.Name)
				}
			}
		case reflect.Pointer, reflect.Interface, reflect.Func, reflect.Chan:
			t.Errorf("%s is no plain data", path)
		}
	}
	check("State", reflect.TypeFor[State]())
}

func TestTighterToleranceWalksOnToItsOwnViscosity(t *testing.T) {
	const shock = "domain: {x: [-1, 1], t: [0, 0.5]}\nequations: [u_t + dx(u^2/2) = 0]\nconditions: {t = 0 or boundary: 'u = if(x < 0, 1, 0)'}"
	var kept []byte
	loose := keeping(t, planFor(shock, "train.tolerance=0.1"), nil, &kept)
	loose.moveTo(1)
	loose.keep(true)
	loose.handOver()
	tight := keeping(t, planFor(shock, "train.tolerance=0.03"), must(DecodeCheckpoint(kept)), &kept)
	if slices.Equal(tight.final, loose.final) || !(0 < tight.Walk.Position && tight.Walk.Position < 1) {
		t.Errorf("the walk from %v to %v is at %g", loose.final, tight.final, tight.Walk.Position)
	}
}

func TestPositionUndoesTheWalk(t *testing.T) {
	annealed := []problem.Annealed{{From: 1, Value: 1e-3}, {From: 2, Value: 0}, {From: -1, Value: 3}, {From: 5, Value: 5}}
	for _, want := range []float64{0, 0.01, 0.4, 1} {
		var values []float64
		for _, a := range annealed {
			values = append(values, valueAt(a, want))
		}
		values[0] /= 2 // one that is ahead does not count
		if got := positionOf(annealed, values); math.Abs(got-want) > 1e-12 || want == 1 && got != 1 {
			t.Errorf("the position %g is found as %g", want, got)
		}
	}
}
