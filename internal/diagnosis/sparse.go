package diagnosis

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// subset is some columns, with what least squares on them leaves of a target.
type subset struct {
	members []int
	// basis is orthonormal, and spans the members and any forced columns.
	basis [][]float64
	rest  []float64
	cost  float64
}

// misfit returns the mean square of what is left.
func (s *subset) misfit() float64 { return floats.Dot(s.rest, s.rest) / float64(len(s.rest)) }

// score is lower for a better explanation, where the noise has a mean square of 1. A term of cost 1 must halve the sum of misfit and noise.
func (s *subset) score() float64 { return math.Log2(s.misfit()+1) + s.cost }

// with returns the subset and one more column, or nil if that adds nothing or is not finite.
func (s *subset) with(column []float64) *subset {
	const independent = 1e-6
	direction := slices.Clone(column)
	for _, b := range s.basis {
		floats.AddScaled(direction, -floats.Dot(b, direction), b)
	}
	length := floats.Norm(direction, 2)
	if !(length > independent*floats.Norm(column, 2)) {
		return nil
	}
	floats.Scale(1/length, direction)
	rest := floats.AddScaledTo(make([]float64, len(s.rest)), s.rest, -floats.Dot(direction, s.rest), direction)
	return &subset{slices.Clone(s.members), append(slices.Clone(s.basis), direction), rest, s.cost}
}

// regression explains a target by some of the columns, beside the forced ones.
type regression struct {
	columns [][]float64
	costs   []float64
	start   *subset
}

func newRegression(target []float64, forced, columns [][]float64, costs []float64) *regression {
	r := &regression{columns, costs, &subset{rest: target}}
	for _, column := range forced {
		r.start = cmp.Or(r.start.with(column), r.start)
	}
	return r
}

// grow returns a subset with one more member, or nil.
func (r *regression) grow(s *subset, member int) *subset {
	grown := s.with(r.columns[member])
	if grown != nil {
		grown.members, grown.cost = append(grown.members, member), grown.cost+r.costs[member]
		slices.Sort(grown.members)
	}
	return grown
}

// search returns the best subset of each size from 0 that a beam finds. Greedy choices alone would miss terms that only count together.
func (r *regression) search(largest int) []*subset {
	const width = 40
	best, beam := []*subset{r.start}, []*subset{r.start}
	for range largest {
		var grown []*subset
		for _, s := range beam {
			for member := range r.columns {
				if g := r.grow(s, member); g != nil {
					grown = append(grown, g)
				}
			}
		}
		slices.SortStableFunc(grown, func(a, b *subset) int { return slices.Compare(a.members, b.members) })
		grown = slices.CompactFunc(grown, func(a, b *subset) bool { return slices.Equal(a.members, b.members) })
		slices.SortStableFunc(grown, func(a, b *subset) int { return cmp.Compare(a.score(), b.score()) })
		if beam = grown[:min(len(grown), width)]; len(beam) == 0 {
			break
		}
		best = append(best, beam[0])
	}
	return best
}

// withinNoise is the largest mean square misfit that is put down to the noise, whose own size is only known roughly.
const withinNoise = 6

// choose returns the best subset that leaves only noise. If there is none it returns one or two terms that
// explain nearly all, or else none: many terms can imitate anything.
func (r *regression) choose() *subset {
	const mostTerms, fewTerms, nearlyAll = 5, 2, 0.9
	byScore := func(a, b *subset) int { return cmp.Compare(a.score(), b.score()) }
	found := r.search(mostTerms)
	if best := slices.MinFunc(found, byScore); best.misfit() < withinNoise {
		return best
	}
	if best := slices.MinFunc(found[:min(len(found), fewTerms+1)], byScore); best.misfit() < (1-nearlyAll)*r.start.misfit() {
		return best
	}
	return r.start
}

// rivals returns the columns that would do about as well in the place of a member.
func (r *regression) rivals(s *subset, member int) (rivals []int) {
	const alike = 1.2
	others := r.start
	for _, other := range s.members {
		if other != member {
			others = cmp.Or(r.grow(others, other), others)
		}
	}
	for rival := range r.columns {
		if g := r.grow(others, rival); rival != member && g != nil && g.misfit()+1 < alike*(s.misfit()+1) {
			rivals = append(rivals, rival)
		}
	}
	return rivals
}

// solve returns the least-squares coefficients of some independent columns, a row for each, for several targets.
func solve(columns [][]float64, targets *mat.Dense) *mat.Dense {
	var coefficients mat.Dense
	if len(columns) == 0 {
		return &coefficients
	}
	design := mat.NewDense(len(columns[0]), len(columns), nil)
	for i, column := range columns {
		design.SetCol(i, floats.ScaleTo(make([]float64, len(column)), 1/rms(column), column))
	}
	_ = coefficients.Solve(design, targets) // it only complains of columns that are nearly dependent
	for i, column := range columns {
		floats.Scale(1/rms(column), coefficients.RawRowView(i))
	}
	return &coefficients
}

func rms(values []float64) float64 {
	return floats.Norm(values, 2) / math.Sqrt(float64(len(values)))
}

// independent returns the places of the columns that add something to those before them.
func independent(columns [][]float64) (places []int) {
	var spanned *subset
	for i, column := range columns {
		spanned = cmp.Or(spanned, &subset{rest: column})
		if grown := spanned.with(column); grown != nil {
			places, spanned = append(places, i), grown
		}
	}
	return places
}

func pick(columns [][]float64, places []int) (picked [][]float64) {
	for _, place := range places {
		picked = append(picked, columns[place])
	}
	return picked
}

// columnsOf copies those of a matrix.
func columnsOf(m *mat.Dense) [][]float64 {
	columns := make([][]float64, m.RawMatrix().Cols)
	for i := range columns {
		columns[i] = mat.Col(nil, i, m)
	}
	return columns
}
