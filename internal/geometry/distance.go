package geometry

import (
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
)

// Distance returns a formula that is zero on the patch, positive in the rest of the body, and near the patch about
// the distance from it. It is smooth, but for the ends of a patch whose line or circle runs on, which is
// then trimmed (Biswas and Shapiro, 2004). It is nil for curves and meshes, and where trimming would be needed
// in space, on a where, or on a patch that varies.
func (p *Patch) Distance(g *expr.Graph) (distance *expr.Node, trimmed bool) {
	level, b := p.Level(g), p.body
	if level == nil {
		return nil, false
	}
	isLevel := b.leaves[p.leaf].shape.kind == kindLevel
	if isLevel {
		slope, tape := 0.0, expr.NewTape(b.gradient(g, level)...)
		for _, s := range p.specimens {
			slope += vecOf(tape.At(s.point, nil)).norm()
		}
		level = g.Scale(float64(len(p.specimens))/slope, level)
	}
	if p.isAllOfZero(level) {
		return level, false
	}
	if p.Dim() != 1 || p.Varies() || isLevel {
		return nil, false
	}
	for _, s := range p.stretches() {
		distance = Nearer(g, distance, p.trim(g, level, s), b.bounds.Size())
	}
	return distance, true
}

// Nearer joins two distances, of which the first may be nil, into one that is zero where either is. Size is a typical length.
func Nearer(g *expr.Graph, a, b *expr.Node, size float64) *expr.Node {
	if a == nil {
		return b
	}
	return g.Mul(b, Share(g, a, b, size))
}

// Share goes from 0 where the distance a is zero to 1 where b is. It is finite where both are.
func Share(g *expr.Graph, a, b *expr.Node, size float64) *expr.Node {
	return g.Div(a, g.Add(g.Add(a, b), g.Const(1e-14*size)))
}

// isAllOfZero reports whether a level is positive on all of the boundary but the patch, and so within the body too.
func (p *Patch) isAllOfZero(level *expr.Node) bool {
	b, tape := p.body, expr.NewTape(level)
	for _, other := range b.Boundary() {
		specimens := other.specimens
		if len(p.parameters) > len(other.parameters) {
			specimens = other.sample(p.settings)
		}
		shared := p.sharesFace(other)
		for _, s := range specimens {
			onPatch := shared && p.keeps(s.point, spot{at: b.position(s.point), normal: s.normal})
			if !(onPatch || tape.At(s.point, nil)[0] > 100*b.gap) {
				return false
			}
		}
	}
	return true
}

// stretch is an unbroken part of a line or an ellipse, with a point between its ends.
type stretch struct{ from, between, to Vec }

func (p *Patch) stretches() (stretches []stretch) {
	meet := func(a, b Vec) bool { return a.minus(b).norm() < 100*p.body.gap }
	for _, in := range p.spans {
		at := func(u float64) Vec { return p.spot(p.settings[0], in.piece, in.at([2]float64{u})).at }
		if last := len(stretches) - 1; last >= 0 && meet(stretches[last].to, at(0)) {
			stretches[last].to = at(1)
		} else {
			stretches = append(stretches, stretch{at(0), at(0.5), at(1)})
		}
	}
	if last := len(stretches) - 1; last > 0 && meet(stretches[last].to, stretches[0].from) {
		stretches[0].from, stretches = stretches[last].from, stretches[:last]
	}
	return stretches
}

// trim makes a level positive off a stretch of it.
func (p *Patch) trim(g *expr.Graph, level *expr.Node, s stretch) *expr.Node {
	constants := func(v Vec) formulas { return formulas{g.Const(v[0]), g.Const(v[1])} }
	b, chord := p.body, s.to.minus(s.from)
	offset := difference(g, b.coordinates(g), constants(s.from.along(chord, 0.5)))
	// The sign turns just behind the patch, so that derivatives on it are those from inside.
	size := g.If(g.Less(g.Const(-10*b.gap), level), level, g.Neg(level))
	// On the level's zeros, within is positive on the stretch alone.
	var within *expr.Node
	switch across := chord.turned().unit(); {
	case chord.norm() < 100*b.gap:
		return size
	case b.leaves[p.leaf].shape.kind == kindEllipse:
		within = dot(g, offset, constants(across.times(math.Copysign(1, across.dot(s.between.minus(s.from))))))
	default:
		within = g.Scale(1/chord.norm(), g.Sub(g.Const(chord.dot(chord)/4), dot(g, offset, offset)))
	}
	// Both branches are the hypotenuse of the level and (radius - within)/2, each written so as not to cancel.
	radius := length(g, formulas{within, level, g.Const(1e-5 * b.gap)})
	abreast := g.Mul(size, length(g, formulas{g.Const(1), g.Div(level, g.Scale(2, g.Add(radius, within)))}))
	return g.If(g.Less(g.Const(0), within), abreast, length(g, formulas{level, g.Scale(0.5, g.Sub(radius, within))}))
}
