package geometry

import (
	"iter"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/quadrature"
)

var middle = [2]float64{0.5, 0.5}

func wholeSpan(piece int32) span { return span{piece: piece, hi: [2]float64{1, 1}} }

// survey finds the spans of the patch, and reports whether there are any.
// A patch that varies keeps whole pieces, and loses only those that it never touches.
func (p *Patch) survey() bool {
	p.spans = nil
	for _, piece := range p.face.pieces {
		if !p.Varies() {
			p.spans = p.scan(p.spans, p.settings[0], piece)
		} else if slices.ContainsFunc(p.settings, func(setting []float64) bool { return p.scan(nil, setting, piece) != nil }) {
			p.spans = append(p.spans, wholeSpan(piece))
		}
	}
	if p.spans == nil {
		return false
	}
	total := 0.0
	p.face.pieces = nil
	p.body.enter(p.settings[0])
	for i := range p.spans {
		s := &p.spans[i]
		total += s.area() * p.body.leaves[p.leaf].solid.spot(int(s.piece), s.at(middle)).density
		s.end, p.face.pieces = total, append(p.face.pieces, s.piece)
	}
	p.body.leave()
	p.face.pieces = slices.Compact(p.face.pieces)
	for i := range p.spans {
		p.spans[i].end /= total
	}
	p.specimens = p.sample(p.settings)
	return true
}

// sample returns some points of the patch, at all of the settings.
func (p *Patch) sample(settings [][]float64) []specimen {
	specimens, points := make([]specimen, 0, fillSamples), make([]float64, fillSamples*len(settings[0]))
	for i := range fillSamples {
		point := points[i*len(settings[0]):][:len(settings[0])]
		copy(point, settings[i*len(settings)/fillSamples])
		if normal, density := p.Map(point, []float64{scatter(i, 0), scatter(i, 1)}); density > 0 {
			specimens = append(specimens, specimen{point, normal})
		}
	}
	return specimens
}

// probes returns at how many places along each direction a piece is looked at. Parts between them can be missed.
func (p *Patch) probes(density float64) int {
	const alongCurves, alongSurfaces, fewest = 2048, 96, 2
	size, pieces := p.body.bounds.Size(), len(p.face.pieces)
	if p.Dim() == 1 {
		most := 4 * alongCurves
		if p.isWholeMesh() { // of which only sides that two outlines share are missing
			most = min(most, 16*alongCurves/pieces)
		}
		return max(int(min(density/size*alongCurves, float64(most))), 64/pieces, fewest)
	}
	return max(int(min(math.Sqrt(density)/size, 2)*alongSurfaces), 16/pieces, fewest)
}

func (p *Patch) isWholeMesh() bool {
	return len(p.body.leaves) == 1 && p.filters == nil && p.behind == astride
}

// scan appends the spans that the patch has on a piece, at the parameters of a point.
func (p *Patch) scan(spans []span, point []float64, piece int32) []span {
	b := p.body
	b.enter(point)
	density := b.leaves[p.leaf].solid.spot(int(piece), middle).density
	b.leave()
	kept := func(u, v float64) bool { return !p.spot(point, piece, [2]float64{u, v}).missing }
	switch {
	case !(density > 0):
	case p.Dim() == 2 && p.isWholeMesh():
		return append(spans, wholeSpan(piece))
	case p.Dim() == 0 || b.isSimple() && p.filters == nil:
		if kept(0.5, 0.5) {
			return append(spans, wholeSpan(piece))
		}
	case p.Dim() == 1:
		return scanCurve(spans, piece, p.probes(density), func(u float64) bool { return kept(u, 0.5) })
	case p.Dim() == 2:
		return scanSurface(spans, piece, p.probes(density), kept)
	}
	return spans
}

// scanCurve appends the stretches that are kept, with their ends found to rounding.
func scanCurve(spans []span, piece int32, probes int, kept func(float64) bool) []span {
	const margin = 1e-5 // keeps the outermost probes off a corner
	open, last := wholeSpan(piece), margin
	within := kept(last)
	for i := 1; i <= probes+1; i++ {
		next := min((float64(i)-0.4)/float64(probes), 1-margin)
		if kept(next) != within {
			change := bisect(last, next, func(u float64) bool { return kept(u) == within })
			within = !within
			if within {
				open.lo[0] = change
			} else if change-open.lo[0] > margin/10 {
				spans = append(spans, span{piece: piece, lo: open.lo, hi: [2]float64{change, 1}})
			}
		}
		last = next
	}
	if within {
		spans = append(spans, open)
	}
	return spans
}

// scanSurface appends one rectangle around all that is kept.
func scanSurface(spans []span, piece int32, probes int, kept func(u, v float64) bool) []span {
	step, hits := 1/float64(probes), 0
	s := span{piece: piece, lo: [2]float64{1, 1}}
	for i := range probes * probes {
		u := [2]float64{(float64(i/probes) + 0.47) * step, (float64(i%probes) + 0.56) * step}
		if !kept(u[0], u[1]) {
			continue
		}
		hits++
		for k := range u {
			s.lo[k], s.hi[k] = max(0, min(s.lo[k], u[k]-3*step)), min(1, max(s.hi[k], u[k]+3*step))
		}
	}
	s.cut = hits < probes*probes
	if hits == 0 {
		return spans
	}
	return append(spans, s)
}

// spansAt returns the spans at the parameters of a point.
func (p *Patch) spansAt(point []float64) (spans []span) {
	if !p.Varies() {
		return p.spans
	}
	for _, piece := range p.face.pieces {
		spans = p.scan(spans, point, piece)
	}
	return spans
}

// fullOrder returns that of a rule which gives the patch's measure to rounding.
func (p *Patch) fullOrder(in span) int {
	if len(p.face.pieces) > arcs {
		return 4 - p.Dim()
	}
	if in.cut {
		return 45
	}
	return 16
}

// integrate visits the nodes of a quadrature rule, whose densities are their weights.
func (p *Patch) integrate(point []float64, spans []span, orderFor func(span) int, visit func(spot)) {
	var nodes, weights []float64
	for _, in := range spans {
		order := orderFor(in)
		if order != len(nodes) {
			nodes, weights = quadrature.Gauss(order)
			order = len(nodes)
		}
		add := func(u, v, weight float64) {
			if s := p.spot(point, in.piece, in.at([2]float64{u, v})); !s.missing {
				s.density *= weight * in.area()
				visit(s)
			}
		}
		switch {
		case p.Dim() == 0:
			add(0.5, 0.5, 1)
		case p.Dim() == 1:
			for i, u := range nodes {
				add(u, 0.5, weights[i])
			}
		case in.cut:
			count := max(64, 16*order*order)
			for i := range count {
				add((float64(i)+0.5)/float64(count), scatter(i, 2), 1/float64(count))
			}
		default:
			for i := range order * order {
				add(nodes[i/order], nodes[i%order], weights[i/order]*weights[i%order])
			}
		}
	}
}

// Measure returns the count, length or area at the parameters of a point, which may be nil if the patch has none.
func (p *Patch) Measure(point []float64) (sum float64) {
	p.integrate(point, p.spansAt(point), p.fullOrder, func(s spot) { sum += s.density })
	return sum
}

// hits yields the point and the normal of those of so many well-spread tries that meet the patch, at each of its settings in turn.
func (p *Patch) hits(tries int) iter.Seq2[[]float64, Vec] {
	return func(yield func([]float64, Vec) bool) {
		point := slices.Clone(p.settings[0])
		for i := range tries {
			copy(point, p.settings[i%len(p.settings)])
			if normal, density := p.Map(point, []float64{scatter(i, 0), scatter(i, 1)}); density > 0 && !yield(point, normal) {
				return
			}
		}
	}
}
