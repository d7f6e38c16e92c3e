package classic

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/team"
)

// stepper is a method on a mesh.
type stepper interface {
	// prepare sets the rims of the cells, ghosts included, from the state at time t.
	prepare(t float64) error
	// advance takes a step from a prepared state whose fluxes have been computed.
	advance(t, dt float64) error
	// memory lists the columns that make the state.
	memory() []*expr.Node
	snapshot() [][]float64
}

// march takes a stepper from the first time to the last, and keeps snapshots on the way.
type march struct {
	*mesh
	stepper
	solution *Solution
	// saved is the state before a step aside.
	saved  [][]float64
	aside  time.Duration
	driven bool
}

// Solve runs a scheme, and keeps the solution at the given times, which must rise within the domain.
// The result does not depend on the times or on the threads, of which 0 allows all cores.
func (l *Laws) Solve(ctx context.Context, scheme Scheme, times []float64, threads int) (*Solution, error) {
	const cellsPerThread = 2048 // fewer do not pay for the waits between passes
	began := time.Now()
	scheme, err := l.resolve(scheme)
	if err != nil {
		return nil, err
	}
	if err := checkMemory(int64(8 * len(times) * len(l.w) * scheme.Cells * (scheme.Degree + 1))); err != nil {
		return nil, fmt.Errorf("keeping %d cells at %d times would need %w; ask for fewer times or cells", scheme.Cells, len(times), err)
	}
	isa, err := cpu.ChooseISA()
	if err != nil {
		return nil, err
	}
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	workers := team.New(max(1, min(threads, scheme.Cells/cellsPerThread)))
	defer workers.Close()

	sheet := cpu.NewSheet(l.g, scheme.Cells+1, isa, workers)
	m := &mesh{
		Laws: l, Scheme: scheme, sheet: sheet, dx: (l.space.Hi - l.space.Lo) / float64(scheme.Cells),
		edge: sheet.Column(), now: sheet.Number(), step: sheet.Number(), fixed: map[*expr.Node]*expr.Node{},
	}
	r := march{mesh: m, driven: l.isDriven(), solution: &Solution{Scheme: scheme, laws: l, times: times}}
	if scheme.Method == "dg" {
		r.stepper, err = newGalerkin(m)
	} else {
		r.stepper, err = newVolumes(m)
	}
	if err == nil {
		r.solution.SetupSeconds = (l.reading + time.Since(began)).Seconds()
		err = r.run(ctx)
	}
	if err != nil {
		return nil, err
	}
	r.solution.Seconds = (l.reading + time.Since(began) - r.aside).Seconds()
	return r.solution, nil
}

func (r *march) run(ctx context.Context) error {
	// Between checks, a state that is not physical mostly shows itself in the wave speeds.
	const checkEvery = 16
	s := r.solution
	for t := r.time.Lo; ; s.Taken++ {
		if s.Taken%checkEvery == 0 || t == r.time.Hi {
			if err := r.check(t); err != nil {
				return err
			} else if err := ctx.Err(); err != nil {
				return err
			}
		}
		if err := r.prepare(t); err != nil {
			return r.explain(t, err)
		}
		if r.nextSnapshot() == t {
			if err := r.keep(t); err != nil {
				return err
			}
		}
		if t == r.time.Hi {
			return nil
		}
		rate := 0.0
		// Equal steps need the rate only as a check, and it changes fast only at the start.
		if r.Steps > 0 && s.Taken > checkEvery && s.Taken%checkEvery != 0 {
			r.fluxPass.Run()
		} else {
			r.fluxRatePass.Run()
			rate = r.highestRate()
		}
		next, err := r.nextTime(t, rate)
		for err == nil && r.nextSnapshot() < next {
			err = r.stepAside(t)
		}
		if err == nil {
			err = r.advance(t, next-t)
		}
		if err != nil {
			return r.explain(t, err)
		}
		t = next
	}
}

// nextTime returns the end of the step from t, given the inverse of the longest stable one.
func (r *march) nextTime(t, rate float64) (float64, error) {
	span, taken := r.time.Hi-r.time.Lo, r.solution.Taken
	if !num.Finite(rate) {
		return 0, r.unrealWaves(t)
	}
	if r.Steps > 0 {
		if needed := rate * span; needed > float64(r.Steps)*(1+1e-9) {
			return 0, fmt.Errorf("%d steps are not stable: the state at %s = %.4g needs %.0f; use more steps, or --cfl", r.Steps, r.time.Name, t, math.Ceil(needed))
		} else if taken == r.Steps-1 {
			return r.time.Hi, nil
		}
		return r.time.Lo + span*float64(taken+1)/float64(r.Steps), nil
	}
	// A state at rest sets no limit, though its sources and ends may change, and the steps must shrink with the cells.
	leastSteps := max(10, float64(r.Cells*(r.Degree+1))/8)
	dt := r.CFL / max(rate, leastSteps/span)
	if r.driven || rate < leastSteps/span || taken == 0 {
		var err error
		if dt, err = r.checkedStep(t, dt); err != nil {
			return 0, err
		}
	}
	switch needed := float64(taken) + (r.time.Hi-t)/dt; {
	case needed > MostSteps && taken == 0:
		return 0, fmt.Errorf("a stable run takes about %.1e steps, and the limit is %.0e; use fewer cells, a higher --cfl or a shorter time", needed, float64(MostSteps))
	case needed > MostSteps || t+dt == t:
		return 0, fmt.Errorf("the stable step has shrunk to %.1e at %s = %.6g, so the solution blows up or nears a vacuum; end the domain before that time", dt, r.time.Name, t)
	}
	return min(t+dt, r.time.Hi), nil
}

func (r *march) nextSnapshot() float64 {
	if s := r.solution; len(s.snapshots) < len(s.times) {
		return s.times[len(s.snapshots)]
	}
	return math.Inf(1)
}

func (r *march) keep(t float64) error {
	r.solution.snapshots = append(r.solution.snapshots, r.snapshot())
	return r.check(t)
}

// stepAside takes a shorter step to the next snapshot and returns, so that snapshots do not change the run.
func (r *march) stepAside(t float64) error {
	began, until := time.Now(), r.nextSnapshot()
	var kept error
	err := r.tryStep(t, until, func(failure error) {
		if kept = failure; kept == nil {
			kept = r.keep(until)
		}
	})
	r.aside += time.Since(began)
	return cmp.Or(kept, err)
}

// tryStep shows the prepared state after a step, or why there is none, and then returns to the state at t.
func (r *march) tryStep(t, until float64, look func(failure error)) error {
	columns := r.memory()
	r.saved = slices.Grow(r.saved, len(columns))[:len(columns)]
	for i, column := range columns {
		r.saved[i] = append(r.saved[i][:0], r.sheet.Values(column, r.Cells)...)
	}
	err := r.advance(t, until-t)
	if err == nil {
		err = r.prepare(until)
	}
	look(err)
	for i, column := range columns {
		copy(r.sheet.Values(column, r.Cells), r.saved[i])
	}
	r.sheet.Set(r.now, t)
	err = r.prepare(t)
	r.fluxPass.Run()
	return err
}

// checkedStep shortens a step until it is also about stable for the waves at its end, which an inflow or a source may have started.
func (r *march) checkedStep(t, dt float64) (float64, error) {
	const slack, mostHalvings = 1.5, 12 // a failure that outlasts them is left for the step itself to report
	for range mostHalvings {
		stable := false
		err := r.tryStep(t, min(t+dt, r.time.Hi), func(failure error) {
			r.fluxRatePass.Run()
			stable = failure == nil && r.highestRate()*dt <= slack*r.CFL
		})
		if stable || err != nil {
			return dt, err
		}
		dt /= 2
	}
	return dt, nil
}

// isDriven reports whether a source or an end depends on time.
func (l *Laws) isDriven() bool {
	formulas := slices.Clone(l.source)
	for _, c := range slices.Concat(l.sides[:]...) {
		formulas = append(formulas, c.residual)
	}
	return slices.Contains(expr.Leaves(expr.Axis, formulas...), l.t)
}
