package eigen

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
	"github.com/gridless-pde/gridless/internal/words"
)

// Subspace is an eigenproblem as training sees it.
type Subspace struct {
	// Problem has no axis mode. Its unknowns are the fields of each mode in turn, and then each block's Λ by rows.
	Problem *problem.Problem
	// Start holds each of the fields, roughly, at each of Points.
	Points, Start [][]float64
	// Sizes has one for each unknown, and Waves the largest wave number of a mode along each axis.
	Sizes, Waves []float64
	// Layers has that of the modes that keep close to an end of the axis, and Oscillations that of the others.
	Layers, Oscillations []float64
	// Doubt, unless empty, says why the order of the modes is not sure.
	Doubt string

	typed *problem.Problem
	*spectrum
	blocks []block
}

// block is the modes from first to before end. Its Λ begins at the unknown numbered matrix.
type block struct{ first, end, matrix int }

func (b block) size() int { return b.end - b.first }

// entry returns the unknown that is Λ's entry for two modes.
func (b block) entry(row, column int) int {
	return b.matrix + (row-b.first)*b.size() + column - b.first
}

// New surveys an eigenproblem, whose modes may hold some singular functions of the axes. Its error is a problem.Mistakes.
func New(p *problem.Problem, singular []*expr.Node) (*Subspace, error) {
	pc, err := newPencil(p, singular)
	if err != nil {
		return nil, err
	}
	s := &Subspace{typed: p}
	wanted := p.Eigen.Modes
	if s.isComplex() { // each mode is there twice, as u and as i*u
		wanted *= 2
	}
	if s.spectrum, err = pc.survey(wanted); err != nil {
		remedy := "check the signs and the conditions"
		if errors.Is(err, errTooFew) {
			remedy = "ask for fewer modes, and check that there are enough conditions"
		} else if errors.Is(err, errComplex) {
			remedy = "only real ones can be found; check the signs and the conditions"
		}
		return nil, problem.Mistakes{p.MistakeAt(p.Eigen.Position, err.Error(), remedy)}
	}
	if !s.settled {
		s.Doubt = "the survey that orders the modes did not settle, so one may be missing"
	}
	matrix := s.needed() * s.fields
	for i := range s.ends {
		first, end := s.span(i)
		s.blocks = append(s.blocks, block{first, end, matrix})
		matrix += (end - first) * (end - first)
	}
	s.sampleModes()
	s.Problem = p.Restated(s.axes, s.unknowns(), slices.Concat(s.equations(), s.gauges()))
	return s, nil
}

// isComplex reports whether all unknowns are.
func (s *Subspace) isComplex() bool {
	for k := range s.typed.Eigen.Value {
		if s.typed.Partner(k) == k {
			return false
		}
	}
	return true
}

// Note gives the eigenvalues that the survey found.
func (s *Subspace) Note() string {
	var values []string
	for k := range s.needed() {
		values = append(values, fmt.Sprintf("%.4g", s.eigenvalue(s.value(k))))
	}
	note := "a first survey puts the lowest eigenvalues at about " + words.List(values)
	if s.Doubt != "" {
		note += ", but " + s.Doubt
	}
	return note
}

// height returns how far an eigenvalue lies above the shift, which is a scale for it even if it is 0.
func (s *Subspace) height(mode int) float64 { return s.value(mode) - s.shift }

// sampleModes makes the modes of each block orthonormal, and measures them.
func (s *Subspace) sampleModes() {
	const pointsPerAxis = 512
	s.Points = sample.NewRegion(s.axes, problem.Place{}, s.slots).Spread(pointKey, pointsPerAxis*len(s.axes))
	for _, b := range s.blocks {
		var earlier [][]float64
		for k := b.first; k < b.end; k++ {
			vector, values := s.pairs[k].vector, s.sampled(k, "", s.Points)
			for j, other := range earlier {
				share := floats.Dot(values, other) / float64(len(s.Points))
				floats.AddScaled(values, -share, other)
				floats.AddScaled(vector, -share, s.pairs[b.first+j].vector)
			}
			size := s.rms(values)
			floats.Scale(1/size, values)
			floats.Scale(1/size, vector)
			earlier, s.Start = append(earlier, values), slices.AppendSeq(s.Start, slices.Chunk(values, len(s.Points)))
		}
	}
	// A field that vanishes in one mode is sized by the others.
	const leastShare, leastSize = 0.1, 1e-6
	largest := slices.Repeat([]float64{leastSize}, s.fields)
	for i, values := range s.Start {
		largest[i%s.fields] = max(largest[i%s.fields], s.rms(values))
	}
	for i, values := range s.Start {
		s.Sizes = append(s.Sizes, 2*max(s.rms(values), leastShare*largest[i%s.fields], leastShare*largest[s.typed.Partner(i%s.fields)]))
	}
	s.measureWaves()
}

func (s *Subspace) measureWaves() {
	s.Waves, s.Layers, s.Oscillations = make([]float64, len(s.axes)), make([]float64, len(s.axes)), make([]float64, len(s.axes))
	for a := range s.axes {
		for k := range s.needed() {
			wave, kind := s.rms(s.sampled(k, expr.OrderOf(a), s.Points)), s.Oscillations
			if s.keepsToEnds(k, a) {
				kind = s.Layers
			}
			s.Waves[a], kind[a] = max(s.Waves[a], wave), max(kind[a], wave)
		}
	}
}

// keepsToEnds reports whether nearly all of a mode lies close to the ends of an axis, as an atom's ground state does in a large box.
func (s *Subspace) keepsToEnds(mode, along int) bool {
	const near, negligible = 0.1, 0.01
	axis, beyond := s.axes[along], 0.0
	for _, values := range s.Start[mode*s.fields:][:s.fields] {
		for i, point := range s.Points {
			if min(point[along]-axis.Lo, axis.Hi-point[along]) > near*(axis.Hi-axis.Lo) {
				beyond += values[i] * values[i]
			}
		}
	}
	return !axis.Periodic && beyond < negligible*float64(len(s.Points))
}

func (s *Subspace) rms(values []float64) float64 {
	return floats.Norm(values, 2) / math.Sqrt(float64(len(s.Points)))
}

// unknowns also sizes the entries of Λ. Bounds keep each eigenvalue nearer to its block than to any other.
func (s *Subspace) unknowns() (unknowns []problem.Unknown) {
	const share = 0.3
	for k := range s.needed() {
		for _, u := range s.typed.Unknowns[:s.fields] {
			u.Name = fmt.Sprintf("%s[%d]", u.Name, k+1)
			unknowns = append(unknowns, u)
		}
	}
	for i, b := range s.blocks {
		for row := b.first; row < b.end; row++ {
			for column := b.first; column < b.end; column++ {
				u := s.typed.Unknowns[s.fields]
				u.Name, u.Of, u.Guess = fmt.Sprintf("%s[%d]", u.Name, column+1), []int{}, s.g.Const(0)
				if row == column {
					u.Min, u.Max = s.bounds(i)
					u.Guess = s.g.Const(s.value(row))
				} else {
					u.Name = fmt.Sprintf("the mixing of modes %d and %d", row+1, column+1)
				}
				unknowns, s.Sizes = append(unknowns, u), append(s.Sizes, share*s.height(column))
			}
		}
	}
	return unknowns
}

// equations repeats each equation and condition for each mode.
func (s *Subspace) equations() (terms []problem.Term) {
	g := s.g
	for t, term := range s.typed.Terms {
		typed := term.Equations
		term.Equations = nil
		for _, b := range s.blocks {
			for k := b.first; k < b.end; k++ {
				for i, e := range typed {
					r := s.terms[t].rows[i]
					e.Residual = s.apply(r.leaves, r.a, k)
					for j := b.first; j < b.end; j++ {
						e.Residual = g.Sub(e.Residual, g.Scale(s.sign, g.Mul(g.Field(b.entry(j, k), ""), s.apply(r.leaves, r.b, j))))
					}
					if t == 0 {
						e.Size = s.height(k) * s.mass(r, k)
					}
					term.Equations = append(term.Equations, e)
				}
			}
		}
		terms = append(terms, term)
	}
	return terms
}

// mass returns the size of B u for a mode, were each of its fields as large as expected.
func (s *Subspace) mass(r row, mode int) (size float64) {
	for i, leaf := range r.leaves {
		tape, sum := expr.NewTape(r.b[i]), 0.0
		for _, point := range s.Points {
			sum += math.Abs(tape.At(point, s.slots)[0])
		}
		gain := 1.0
		if leaf.Order != "" && sum > 0 {
			gain = max(s.gain(leaf.Order), s.rms(s.sampled(mode, leaf.Order, s.Points)))
		}
		size += sum / float64(len(s.Points)) * gain * s.Sizes[mode*s.fields+leaf.Index]
	}
	return size
}

// gauges fix each block at the pivots of an elimination among its modes, where they differ most.
func (s *Subspace) gauges() (terms []problem.Term) {
	for _, b := range s.blocks {
		var left [][]float64
		for k := b.first; k < b.end; k++ {
			left = append(left, slices.Concat(s.Start[k*s.fields:][:s.fields]...))
		}
		for i, values := range left {
			pivot := floats.MaxIdx(values)
			if lowest := floats.MinIdx(values); -values[lowest] > values[pivot] {
				pivot = lowest
			}
			for _, later := range left[i+1:] {
				floats.AddScaled(later, -later[pivot]/values[pivot], values)
			}
			field, point := pivot/len(s.Points), pivot%len(s.Points)
			term := problem.Term{Name: fmt.Sprintf("the scale of mode %d", b.first+i+1)}
			for a := range s.axes {
				term.Place.Bounds = append(term.Place.Bounds, problem.Bound{Axis: a, Lo: s.Points[point][a], Hi: s.Points[point][a]})
			}
			for k := b.first; k < b.end; k++ {
				unknown := k*s.fields + field
				residual := s.g.Sub(s.g.Field(unknown, ""), s.g.Const(s.Start[unknown][point]))
				term.Equations = append(term.Equations, problem.Equation{Name: term.Name, Position: s.typed.Eigen.Position, Residual: residual})
			}
			terms = append(terms, term)
		}
	}
	return terms
}
