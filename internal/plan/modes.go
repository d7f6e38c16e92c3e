package plan

import (
	"github.com/gridless-pde/gridless/internal/eigen"
	"github.com/gridless-pde/gridless/internal/problem"
)

// surveyModes replaces an eigenproblem by the one that training solves.
func (pl *Plan) surveyModes() (p *problem.Problem, err error) {
	if pl.Problem.Eigen != nil {
		if pl.Modes, err = eigen.New(pl.Problem); err != nil {
			return nil, err
		}
		pl.Problem = pl.Modes.Problem
	}
	return pl.Problem, nil
}

// modeScales returns those that the survey of the modes has measured.
func (pl *Plan) modeScales() Scales {
	m := pl.Modes
	sc := Scales{Sizes: m.Sizes, Waves: m.Waves, Oscillations: m.Waves, Layers: make([]float64, len(m.Waves)), AtBound: make([]bool, len(m.Sizes))}
	for _, u := range pl.Problem.Unknowns {
		if sc.Offsets = append(sc.Offsets, 0); u.Fitted {
			sc.Offsets[len(sc.Offsets)-1] = u.Guess.Value
		}
	}
	return sc.clone()
}
