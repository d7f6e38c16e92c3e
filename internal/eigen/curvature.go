package eigen

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// Descent is a smooth change of a stationary point along which the objective falls.
type Descent struct {
	// Changes holds that of each of Unknowns at each of Points. That of the file's own has a mean square of 1.
	Unknowns        []int
	Points, Changes [][]float64
}

// FindDescent looks for a negative eigenvalue of an objective's linearized equations, at the stationary point where
// evaluate gives formulas their values. It returns nil at a minimum. Known is false for problems whose form hides the answer.
func FindDescent(p *problem.Problem, evaluate Evaluator) (d *Descent, known bool) {
	const sampledPoints, noise = 1024, 0.01
	pc, constraints := secondVariation(p, evaluate)
	if pc == nil {
		return nil, false
	}
	s := pc.softest()
	if len(s.pairs) == 0 {
		return nil, false
	}
	points := sample.NewRegion(pc.axes, problem.Place{}, pc.slots).Spread(pointKey, sampledPoints)
	curvature, sizes := mat.NewSymDense(len(s.pairs), nil), make([]float64, len(s.pairs))
	primal := p.Objective.Unknowns * len(points)
	modes := s.orthonormalModes(points, primal)
	for k := range s.pairs {
		curvature.SetSym(k, k, s.value(k))
		sizes[k] = math.Abs(s.value(k))
	}
	slices.Sort(sizes)
	// Integral constraints leave only the changes across their gradients, which a large penalty selects.
	for _, gradient := range constraints {
		const penalty = 1e4
		var along mat.VecDense
		values := slices.Concat(evaluate(gradient, points)...)
		if along.MulVec(modes.Slice(0, len(s.pairs), 0, primal), mat.NewVecDense(len(values), values)); floats.Norm(values, 2) > 0 {
			curvature.SymRankOne(curvature, penalty*sizes[len(sizes)-1]/floats.Dot(values, values), &along)
		}
	}
	var eigen mat.EigenSym
	if !num.Finite(mat.Sum(curvature)) || !eigen.Factorize(curvature, true) {
		return nil, false
	}
	if eigen.Values(nil)[0] >= -noise*sizes[min(2, len(sizes)-1)] {
		return nil, true
	}
	var vectors mat.Dense
	var changes mat.VecDense
	eigen.VectorsTo(&vectors)
	changes.MulVec(modes.T(), vectors.ColView(0))
	changes.ScaleVec(math.Sqrt(float64(len(points))), &changes)
	d = &Descent{Points: points, Changes: slices.Collect(slices.Chunk(changes.RawVector().Data, len(points)))}
	for k, u := range p.Unknowns {
		if u.Of == nil {
			d.Unknowns = append(d.Unknowns, k)
		}
	}
	return d, true
}

// softest returns the lowest pairs that a small basis resolves.
func (pc *pencil) softest() *spectrum {
	const mostColumns, mostDegree, mostMisfit, kept = 260, 48, 0.3, 12
	degree := 2
	for degree < mostDegree && pc.fields*len(newBasis(pc.axes, degree+1, 0, nil).indices) <= mostColumns {
		degree++
	}
	s := &spectrum{collocation: pc.collocate(degree)}
	s.pairs = slices.DeleteFunc(s.nearest(0, s.columns()), func(p pair) bool { return !(p.misfit < mostMisfit) })
	s.pairs = s.pairs[:min(len(s.pairs), kept)]
	return s
}

// orthonormalModes returns a row of values at the points for each pair. Lengths and angles are those of the first so many values.
func (s *spectrum) orthonormalModes(points [][]float64, primal int) *mat.Dense {
	modes := mat.NewDense(len(s.pairs), s.fields*len(points), nil)
	for k := range s.pairs {
		own := modes.RawRowView(k)
		copy(own, s.sampled(k, "", points))
		for j := range k {
			floats.AddScaled(own, -floats.Dot(own[:primal], modes.RawRowView(j)[:primal]), modes.RawRowView(j))
		}
		floats.Scale(1/floats.Norm(own[:primal], 2), own)
	}
	return modes
}

// secondVariation returns the linearized equations as a pencil in which B takes the file's own unknowns, or nil.
// It also returns each integral constraint's gradient by those unknowns.
func secondVariation(p *problem.Problem, evaluate Evaluator) (pc *pencil, constraints [][]*expr.Node) {
	o := p.Objective
	if len(p.Axes) >= len(degrees) || slices.ContainsFunc(p.Axes, func(a problem.Axis) bool { return a.Role == problem.Parameter }) ||
		slices.ContainsFunc(p.Unknowns[:o.Unknowns], func(u problem.Unknown) bool { return u.Of != nil }) {
		return nil, nil
	}
	pc = &pencil{g: expr.NewGraph(), axes: p.Axes, slots: problem.FinalValues(p.Annealed), sign: 1, evaluate: evaluate}
	g, fields, multipliers := pc.g, map[int]int{}, []*expr.Node{}
	for k, u := range p.Unknowns {
		if u.Of != nil {
			multipliers = append(multipliers, g.Field(k, ""))
		} else {
			fields[k], pc.fields = pc.fields, pc.fields+1
		}
	}
	constraints = make([][]*expr.Node, len(multipliers))
	for t, term := range p.Terms {
		own := pencilTerm{place: term.Place}
		for i, e := range term.Equations {
			if e.Residual.IsNonlocal() && (t == 0 || len(term.Place.Bounds) > 0 || term.Place.Patch != nil) {
				return nil, nil
			} else if e.Residual.IsNonlocal() {
				continue
			}
			residual := g.Own(e.Residual)
			leaves := slices.DeleteFunc(expr.Leaves(expr.Field, residual), func(leaf *expr.Node) bool { return p.Unknowns[leaf.Index].Of != nil })
			r := row{a: g.Partials(residual, leaves), b: slices.Repeat([]*expr.Node{g.Const(0)}, len(leaves))}
			for _, leaf := range leaves {
				r.leaves = append(r.leaves, g.Field(fields[leaf.Index], leaf.Order))
			}
			if t == 0 && i >= o.Equations {
				r = row{append(r.leaves, g.Field(i-o.Equations, "")), append(r.a, g.Const(0)), append(r.b, g.Const(1))}
				for c, gradient := range g.Partials(residual, multipliers) {
					constraints[c] = append(constraints[c], gradient)
				}
			}
			own.rows = append(own.rows, r)
		}
		pc.terms = append(pc.terms, own)
	}
	return pc, constraints
}
