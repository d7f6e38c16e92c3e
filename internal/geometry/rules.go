package geometry

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/quadrature"
)

// Node is a point of a quadrature rule. Only one on a patch has a normal.
type Node struct {
	At, Normal Vec
	Weight     float64
}

// Rule returns about count nodes, and at least a few on each piece, at the parameters of a point.
func (p *Patch) Rule(point []float64, count int) (rule []Node) {
	total := p.Measure(point)
	order := func(in span) int {
		share := min(1, in.area()*p.spot(point, in.piece, in.at(middle)).density/total)
		return 2 + int(math.Pow(float64(count)*share, 1/float64(max(1, p.Dim()))))
	}
	p.integrate(point, p.spansAt(point), order, func(s spot) { rule = append(rule, Node{s.at, s.normal, s.density}) })
	return rule
}

// Rule returns a few times count nodes of the part of the body within a box, at the parameters of a point.
// Where the box is flat, they lie in that section. It takes the rule of Gauss along chords, and
// across them between the places where they end or bend, so it converges fast unless the outline is rough.
func (b *Body) Rule(point []float64, within Extent, count int) []Node {
	const fewestProbes, mostProbes = 128, 512
	s := slicer{body: b, within: within.common(b.bounds)}
	for k := range b.Shape.dim {
		if within.Lo[k] < within.Hi[k] {
			s.axes = append(s.axes, k)
		}
	}
	if len(s.axes) == 0 {
		return []Node{{At: within.Lo, Weight: 1}}
	}
	s.order = math.Pow(float64(count), 1/float64(len(s.axes)))
	s.probes = min(max(int(8*s.order), fewestProbes), mostProbes)
	s.findBreaks(point)
	b.enter(point)
	defer b.leave()
	s.slice(0, s.within.Lo, 1)
	return s.rule
}

// slicer builds the rule of a body, along one of its axes after another.
type slicer struct {
	body   *Body
	within Extent
	axes   []int
	order  float64
	probes int
	// breaks holds for each axis the coordinates at which a patch begins or ends.
	breaks [3][]float64
	rule   []Node
}

func (s *slicer) findBreaks(point []float64) {
	const steps, mostBreaks = 4, 24
	for _, p := range s.body.Boundary() {
		extent := nowhere
		for _, in := range p.spansAt(point) {
			for i := range (steps + 1) * (steps + 1) {
				at := p.spot(point, in.piece, in.at([2]float64{float64(i/(steps+1)) / steps, float64(i%(steps+1)) / steps})).at
				extent = extent.join(Extent{at, at})
			}
		}
		for k := range s.breaks {
			s.breaks[k] = append(s.breaks[k], extent.Lo[k], extent.Hi[k])
		}
	}
	for k, breaks := range s.breaks {
		if s.breaks[k] = s.distinct(k, breaks); len(s.breaks[k]) > mostBreaks {
			s.breaks[k] = s.distinct(k, nil)
		}
	}
}

// distinct returns both ends of an axis and the coordinates between them, in order, and each once.
func (s *slicer) distinct(axis int, coordinates []float64) []float64 {
	lo, hi := s.within.Lo[axis], s.within.Hi[axis]
	kept := []float64{lo}
	for _, x := range slices.Sorted(slices.Values(coordinates)) {
		if closeness := 1e-7 * (hi - lo); x > kept[len(kept)-1]+closeness && x < hi-closeness {
			kept = append(kept, x)
		}
	}
	return append(kept, hi)
}

// slice adds the nodes that share the coordinates of a position along the axes before the given one.
func (s *slicer) slice(level int, at Vec, weight float64) {
	axis := s.axes[level]
	length := s.within.Hi[axis] - s.within.Lo[axis]
	if level == len(s.axes)-1 {
		for _, chord := range s.chords(at) {
			nodes, weights := quadrature.Gauss(int(math.Ceil(s.order * (0.25 + 0.75*(chord[1]-chord[0])/length))))
			for i, x := range nodes {
				// A chord may run over a gap that its probes have missed.
				if at[axis] = chord[0] + x*(chord[1]-chord[0]); s.body.root.holds(at) {
					s.rule = append(s.rule, Node{At: at, Weight: weight * weights[i] * (chord[1] - chord[0])})
				}
			}
		}
		return
	}
	breaks := s.breaks[axis]
	if level == len(s.axes)-2 {
		// A chord that grazes the boundary shows only once it is a probe long, so a break of a patch nearby is the better place.
		across := s.lineThrough(at, axis, s.probes/4, s.countChords)
		grazing := slices.DeleteFunc(across.changes(), func(x float64) bool {
			return slices.ContainsFunc(breaks, func(known float64) bool { return math.Abs(x-known) < 1e-3*length })
		})
		breaks = s.distinct(axis, slices.Concat(breaks, grazing))
	}
	for i, lo := range breaks[:len(breaks)-1] {
		width := breaks[i+1] - lo
		nodes, weights := quadrature.Gauss(int(math.Ceil(s.order * (width/length + min(0.4, 2/float64(len(breaks)))))))
		for j, x := range nodes {
			// In this angle, the root with which a grazing chord grows is smooth.
			sin, cos := math.Sincos(math.Pi / 2 * x)
			at[axis] = lo + width*sin*sin
			s.slice(level+1, at, weight*weights[j]*width*math.Pi*sin*cos)
		}
	}
}

// Ellipse returns the center and the radii of a body that is one ellipse or disk, and else nil.
func (b *Body) Ellipse(g *expr.Graph) (center, radii []*expr.Node) {
	if b.Shape.kind != kindEllipse {
		return nil, nil
	}
	numbers := g.Rewrite(b.Shape.numbers, nil)
	return numbers[:b.Shape.dim], numbers[b.Shape.dim:]
}

// IsBox reports whether the body is one box of fixed size.
func (b *Body) IsBox() bool { return b.Shape.kind == kindBox && !b.Varies() }
