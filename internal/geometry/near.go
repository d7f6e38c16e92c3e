package geometry

import "math"

// RuleNear is Rule for a part of the patch that holds all of it within a box, however small that is.
func (p *Patch) RuleNear(point []float64, within Extent, count int) (rule []Node) {
	spans := p.spansNear(point, within)
	order := 2 + int(math.Pow(float64(count)/float64(max(1, len(spans))), 1/float64(max(1, p.Dim()))))
	p.integrate(point, spans, func(span) int { return order }, func(s spot) { rule = append(rule, Node{s.at, s.normal, s.density}) })
	return rule
}

// spansNear halves the spans that may meet a box until they are no larger than it, or many, and drops the others.
func (p *Patch) spansNear(point []float64, within Extent) (done []span) {
	const mostSpans, mostHalvings, bulge = 256, 80, 0.3
	open := p.spansAt(point)
	for halvings := 0; len(open) > 0; halvings++ {
		var next []span
		for _, in := range open {
			at := func(u, v float64) Vec { return p.spot(point, in.piece, in.at([2]float64{u, v})).at }
			const side = 5
			extent := nowhere
			for i := range side * side {
				extent = extent.with(at(float64(i/side)/(side-1), float64(i%side)/(side-1)))
			}
			margin, excess := bulge*extent.Size(), within.half().minus(extent.half())
			if reach := around(extent.center(), extent.half().plus(Vec{margin, margin, margin})); !reach.meets(&within) {
				continue
			}
			if min(excess[0], excess[1], excess[2]) >= 0 || p.Dim() == 0 || len(open) > mostSpans || halvings == mostHalvings {
				done = append(done, in)
				continue
			}
			length := func(from, to Vec) float64 { return nowhere.with(from).with(to).Size() }
			along, other := 0, in
			if p.Dim() == 2 && length(at(0.5, 0), at(0.5, 0.5)) > length(at(0, 0.5), at(0.5, 0.5)) {
				along = 1
			}
			in.hi[along] = (in.lo[along] + in.hi[along]) / 2
			other.lo[along] = in.hi[along]
			next = append(next, in, other)
		}
		open = next
	}
	return done
}
