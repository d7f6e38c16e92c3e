package plan

import (
	"cmp"

	"github.com/gridless-pde/gridless/internal/problem"
)

// Budgets returns the tolerance and the seconds that a problem names, or else the defaults.
func Budgets(p *problem.Problem) (tolerance, seconds float64) {
	return cmp.Or(p.Train.Tolerance, defaultTolerance), cmp.Or(p.Train.Seconds, defaultSeconds)
}
