package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/problem"
)

// lining builds conditions on the domain's shape into an unknown. Values are blended by the inverse of the
// distances (Rvachev, Sheiko, Shapiro and Tsukanov, 2001), and each condition on derivatives is then met by
// taking away its own residual times a formula that has a slope across that wall alone.
type lining struct {
	// data and gate are nil if no wall has a value.
	data, gate *expr.Node
	slopes     []slope
	// held lists the conditions that hold to rounding, and learned those that small networks nearly meet.
	held, learned []*problem.Equation
	// seams are pairs of distances that are both zero somewhere, where the formulas have no limit.
	seams [][2]*expr.Node
	// trimmed is set if the gate has trimmed distances in it.
	trimmed bool
	// optional is set if nothing but speed speaks for the lining.
	optional bool
}

// slope is a condition on derivatives, as a formula of the unknown's fields, and what its residual is multiplied by.
type slope struct{ residual, factor *expr.Node }

// liner makes a lining.
type liner struct {
	*survey
	lining
	scales Scales
	size   float64
}

// line returns the lining of an unknown, or nil, and the conditions that it leaves out.
func (pl *Plan) line(s *survey, unknown int) (*lining, []refusal) {
	sc := pl.Start.Scales
	walls, refusals := s.walls(unknown)
	if len(walls) == 0 {
		return nil, refusals
	}
	l := &liner{survey: s, scales: sc, size: problem.BodyOf(s.Axes).Bounds().Size()}
	values := slices.DeleteFunc(slices.Clone(walls), func(w wall) bool { return w.value == nil })
	hasFormulas := s.Train.Conditions != "learned" && all(values, func(w wall) bool { return w.distance != nil && s.extends(w.value, sc) })
	cause := "only conditions on values can be built in where a face or its data have no smooth formula"
	if hasFormulas {
		l.blend(values)
	} else if len(pl.wedges) > 0 {
		cause, values = noFormula+", and small networks cannot follow the solution into a singular corner", nil
	} else if failure := l.learn(values, walls, pl.Tolerance); failure != "" {
		cause, values = failure, nil
	}
	for _, w := range walls {
		switch {
		case w.value != nil && values != nil:
		case !hasFormulas || !all(walls, func(w wall) bool { return w.distance != nil }):
			refusals = append(refusals, refusal{w.surveyed, cause})
		case !l.addSlope(w, walls):
			refusals = append(refusals, refusal{w.surveyed, "its data may have a jump, a kink or a pole in the domain"})
		}
	}
	if l.held == nil && l.learned == nil {
		return nil, refusals
	}
	return &l.lining, refusals
}

// lineIfItHelps returns a lining of an unknown's values, or nil unless it is smooth and leaves the network a bounded
// function to find. That is where it was measured to take fewer steps than the loss. Derivatives gained nothing.
func (pl *Plan) lineIfItHelps(s *survey, unknown int) *lining {
	const rightAngle = math.Pi/2 + 1e-6
	body, sc := problem.BodyOf(s.Axes), pl.Start.Scales
	if len(pl.wedges) > 0 || s.ordersAlong(body.Frame().Space[0])[unknown] != 2 {
		return nil
	}
	walls, _ := s.walls(unknown)
	walls = slices.DeleteFunc(walls, func(w wall) bool { return w.value == nil })
	if len(walls) == 0 || !all(walls, func(w wall) bool { return w.distance != nil && !w.trimmed && s.extends(w.value, sc) }) {
		return nil
	}
	var patches []*geometry.Patch
	for _, w := range walls {
		patches = append(patches, s.placeOf(w.surveyed).Patch)
	}
	l := &liner{survey: s, lining: lining{optional: true}, scales: sc, size: body.Bounds().Size()}
	l.blend(walls)
	if l.seams != nil || !all(geometry.Corners(patches, s.points[0][0]), func(c geometry.Corner) bool { return c.Angle < rightAngle }) {
		return nil
	}
	return &l.lining
}

// blend sets the data and the gate. Walls with one formula count as one, so that their corners stay smooth.
func (l *liner) blend(walls []wall) {
	g := l.g
	var nearest *expr.Node
	for i, w := range walls {
		l.held, l.trimmed = append(l.held, w.source), l.trimmed || w.trimmed
		if slices.ContainsFunc(walls[:i], func(old wall) bool { return old.value == w.value }) {
			continue
		}
		distance := l.distanceFrom(slices.DeleteFunc(slices.Clone(walls), func(other wall) bool { return other.value != w.value }))
		if nearest == nil {
			l.data = w.value
		} else {
			l.data = g.Add(l.data, g.Mul(geometry.Share(g, nearest, distance, l.size), g.Sub(w.value, l.data)))
			l.noteSeam(nearest, distance)
		}
		nearest = geometry.Nearer(g, nearest, distance, l.size)
	}
	if nearest != nil {
		l.gate = l.withPeak(nearest, 1)
	}
}

// distanceFrom returns a length that is zero on the walls alone. A product is smooth, but at a re-entrant corner it would vanish too fast.
func (l *liner) distanceFrom(walls []wall) *expr.Node {
	g, product := l.g, l.g.Const(1)
	saturated := func(distance *expr.Node) *expr.Node { return g.Div(distance, g.Add(distance, g.Const(l.size/2))) }
	var trimmed *expr.Node
	for _, w := range walls {
		if !w.trimmed {
			product = g.Mul(product, saturated(w.distance))
			continue
		}
		if trimmed != nil {
			l.noteSeam(trimmed, w.distance)
		}
		trimmed = geometry.Nearer(g, trimmed, w.distance, l.size)
	}
	if trimmed != nil {
		product = g.Mul(product, saturated(trimmed))
	}
	return l.withPeak(product, l.size/4)
}

// withPeak scales a formula so that this is about its largest value.
func (l *liner) withPeak(n *expr.Node, peak float64) *expr.Node {
	return l.g.Scale(peak/slices.Max(append(l.valuesOf(n, l.points[0], nil), 1e-300)), n)
}

// noteSeam records two distances if both are about zero somewhere on the boundary.
func (l *liner) noteSeam(a, b *expr.Node) {
	const closeness = 0.02
	seam := [2]*expr.Node{a, b}
	sums := l.valuesOf(l.g.Add(a, b), slices.Concat(l.points...), nil)
	if slices.Min(append(sums, l.size)) < closeness*l.size && !slices.Contains(l.seams, seam) {
		l.seams = append(l.seams, seam)
	}
}

// addSlope builds in a condition on derivatives, and reports whether that is possible.
func (l *liner) addSlope(w wall, walls []wall) bool {
	g := l.g
	// away is zero on the wall, along with its slope.
	// It keeps roots and divisors from vanishing within the domain, as a normal's length does at a center.
	away := g.Square(g.Scale(4/l.size, w.distance))
	typical := func(n *expr.Node) *expr.Node {
		return g.Scale(typicalSize(l.valuesOf(n, l.points[w.term], l.scales.atOffsets)), away)
	}
	roots := func(with func(square *expr.Node) *expr.Node) *expr.Node {
		return g.RewriteOne(w.residual, func(n *expr.Node) *expr.Node {
			if n.Func == expr.Lookup("sqrt") && !n.Uses(expr.Field) && isSumOfSquares(n.Args[0]) {
				return with(n.Args[0])
			}
			return nil
		})
	}
	if !l.extends(roots(func(*expr.Node) *expr.Node { return g.Const(1) }), l.scales) {
		return false
	}
	residual := roots(func(square *expr.Node) *expr.Node { return g.Call("sqrt", g.Add(square, typical(square))) })
	// response is what the residual gains if the distance is added to the unknown.
	response := g.Const(0)
	for i, partial := range g.Partials(residual, w.leaves) {
		if order := w.leaves[i].Order; order != "" {
			response = g.Add(response, g.Mul(partial, g.Derivatives(w.distance, order)))
		}
	}
	others := l.distanceFrom(slices.DeleteFunc(slices.Clone(walls), func(other wall) bool { return other.term == w.term }))
	l.noteSeam(w.distance, others)
	alone := g.Div(g.Square(others), g.Sum(g.Square(others), g.Square(w.distance), g.Const(1e-30*l.size*l.size)))
	inverse := g.Div(response, g.Add(g.Square(response), typical(g.Square(response))))
	l.slopes, l.held = append(l.slopes, slope{residual, g.Product(w.distance, alone, inverse)}), append(l.held, w.source)
	return true
}

func isSumOfSquares(n *expr.Node) bool {
	factor, rest := expr.Split(n)
	switch {
	case factor < 0:
		return false
	case rest != nil && rest.Kind == expr.Add:
		return all(rest.Args, isSumOfSquares)
	}
	return rest == nil || rest.Kind == expr.Mul && rest.Args[0] == rest.Args[1]
}
