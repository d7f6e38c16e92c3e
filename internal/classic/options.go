package classic

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/machine"
)

// The limits of a run.
const (
	LeastCells = 4
	MostCells  = 10_000_000
	MostDegree = 5
	MostSteps  = 100_000_000
)

// Scheme is a method and its settings. Zero values choose the defaults, except for Cells.
type Scheme struct {
	// Method is "fv1", "fv2" (the default) or "dg".
	Method string `json:"method"`
	// Cells is the number of cells or elements.
	Cells int `json:"cells"`
	// Degree is that of the polynomials of dg, from 1 to 5; the default is 2.
	Degree int `json:"degree,omitempty"`
	// Flux is "rusanov", "hll" or "hllc". The default is rusanov for dg, and else hllc where it applies, or hll.
	Flux string `json:"flux"`
	// Limiter is "mc" (the default), "minmod", "vanleer" or "none" for fv2, and "hierarchical" (the default) or "none" for dg.
	Limiter string `json:"limiter"`
	// CFL is each step's share of the longest stable one: at most 1, and by default 0.5 for fv2 and else 0.8.
	CFL float64 `json:"cfl,omitempty"`
	// Steps asks for so many equal steps in place of a CFL number.
	Steps int `json:"steps,omitempty"`
}

type method struct {
	// limiters starts with the default.
	limiters []string
	cfl      float64
	stages   int
}

var methods = map[string]method{
	"fv1": {[]string{"none"}, 0.8, 1},
	"fv2": {[]string{"mc", "minmod", "vanleer", "none"}, 0.5, 2},
	"dg":  {[]string{"hierarchical", "none"}, 0.8, 4},
}

// resolve checks a scheme and fills in its defaults.
func (l *Laws) resolve(s Scheme) (Scheme, error) {
	s.Method = cmp.Or(s.Method, "fv2")
	m, known := methods[s.Method]
	switch {
	case !known:
		return s, fmt.Errorf("there is no method %q; use fv1, fv2 or dg", s.Method)
	case s.Cells < LeastCells || s.Cells > MostCells:
		return s, fmt.Errorf("cannot solve on %d cells; set --cells from %d to %d", s.Cells, LeastCells, MostCells)
	case s.Degree != 0 && s.Method != "dg":
		return s, fmt.Errorf("%s has no degree; drop --degree, or use --method dg", s.Method)
	case s.Degree < 0 || s.Degree > MostDegree:
		return s, fmt.Errorf("there is no degree %d; set --degree from 1 to %d", s.Degree, MostDegree)
	case s.Limiter != "" && !slices.Contains(m.limiters, s.Limiter):
		return s, fmt.Errorf("%s has no limiter %q; use one of: %s", s.Method, s.Limiter, strings.Join(m.limiters, ", "))
	case s.Flux != "" && fluxes[s.Flux] == nil:
		return s, fmt.Errorf("there is no flux %q; use rusanov, hll or hllc", s.Flux)
	case !(s.CFL >= 0 && s.CFL <= 1):
		return s, fmt.Errorf("a CFL number of %g is not stable; set --cfl above 0 and at most 1", s.CFL)
	case s.Steps < 0 || s.Steps > MostSteps:
		return s, fmt.Errorf("cannot take %d steps; set --steps from 1 to %d", s.Steps, MostSteps)
	case s.Steps > 0 && s.CFL > 0:
		return s, errors.New("--cfl and --steps both set the time step; use one of them")
	case s.Flux == "hllc" && l.gas == nil:
		return s, l.refuseSystem("the flux hllc needs a system like Euler's, with one velocity, one pressure and two sound waves, and this is not one", "use --flux hll or --flux rusanov")
	}
	switch {
	case s.Method == "dg":
		s.Degree, s.Flux = cmp.Or(s.Degree, 2), cmp.Or(s.Flux, "rusanov")
	case l.gas != nil:
		s.Flux = cmp.Or(s.Flux, "hllc")
	default:
		s.Flux = cmp.Or(s.Flux, "hll")
	}
	if s.Limiter = cmp.Or(s.Limiter, m.limiters[0]); s.Steps == 0 {
		s.CFL = cmp.Or(s.CFL, m.cfl)
	}
	return s, nil
}

// checkMemory refuses one of a run's two large arrays, each of which may take half of the memory.
func checkMemory(bytes int64) error {
	const mostBytes = 4e9
	if most := min(mostBytes, machine.Memory()/2); bytes > most {
		return fmt.Errorf("%s of memory, and the limit is %s", machine.Size(bytes), machine.Size(most))
	}
	return nil
}
