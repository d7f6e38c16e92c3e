package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/geometry"
)

// The angle around a wedge jumps somewhere, so each needs a cut that stays out of the domain.

// sharpest keeps one wedge at a position, the lowest powers first, and gives each its cut.
func (s *survey) sharpest(body *geometry.Body, found []wedge) (kept []wedge) {
	slices.SortStableFunc(found, func(a, b wedge) int { return cmp.Compare(a.severity(), b.severity()) })
	for _, w := range found {
		if same := slices.IndexFunc(kept, func(old wedge) bool { return distance(old.At, w.At) < 1e-7*body.Bounds().Size() }); same >= 0 {
			kept[same].power = min(kept[same].power, w.power)
		} else if len(kept) < mostWedges {
			kept = append(kept, w)
		}
	}
	var tips []wedge
	blunt := make([]bool, len(kept))
	for i, a := range kept {
		for j, b := range kept[:i] {
			if tip, ok := s.slitTip(body, a, b); ok {
				tips, blunt[i], blunt[j] = append(tips, tip), true, true
			}
		}
	}
	for i := range kept {
		const turns = 10
		kept[i].cut, kept[i].depth = s.wayOut(body, kept[i].Corner, turns)
		if blunt[i] {
			kept[i].cut, kept[i].depth = s.wayOut(body, kept[i].Corner, 0)
		}
	}
	return append(tips, kept...)
}

// severity is the lowest power in the solution.
func (w wedge) severity() float64 {
	if w.jumps {
		return 0
	}
	return w.power
}

// slitTip returns the one sharper wedge that the two corners at the end of a thin slit look like from further away.
func (s *survey) slitTip(body *geometry.Body, a, b wedge) (wedge, bool) {
	const thin = 0.03
	width := distance(a.At, b.At)
	if width > thin*body.Bounds().Size() || min(a.Angle, b.Angle) <= math.Pi || a.Patches[0] != b.Patches[1] && a.Patches[1] != b.Patches[0] {
		return wedge{}, false
	}
	first, second := outward(a.Corner, 0.5), outward(b.Corner, 0.5)
	tip := wedge{axes: a.axes, stretch: a.stretch, power: math.Pi / min(a.Angle+b.Angle-math.Pi, 2*math.Pi)}
	tip.cut = direction(math.Atan2(first[1]+second[1], first[0]+second[0]))
	for k := range tip.At {
		tip.At[k] = (a.At[k] + b.At[k] + width*tip.cut[k]) / 2
	}
	// A cut along a crack ends at its other tip.
	tip.depth = s.clearRun(body, tip.At, tip.cut) - width/2
	return tip, tip.depth > 2*width
}

// outward returns the direction that lies a share of the way round the outside of a corner.
func outward(c geometry.Corner, share float64) geometry.Vec {
	return direction(c.From - share*(2*math.Pi-c.Angle))
}

func direction(angle float64) geometry.Vec { return geometry.Vec{math.Cos(angle), math.Sin(angle)} }

// wayOut finds a straight cut from a corner: one that never meets the domain, or else one to the middle of a hole.
// It tries the bisector, and then turns ever closer to either side.
func (s *survey) wayOut(body *geometry.Body, c geometry.Corner, turns int) (cut geometry.Vec, depth float64) {
	const muchFarther = 4
	for turn := 0; turn <= turns && !math.IsInf(depth, 1); turn++ {
		share := math.Pow(0.5, float64(1+(turn+1)/2))
		if turn%2 == 0 {
			share = 1 - share
		}
		if half := s.clearRun(body, c.At, outward(c, share)) / 2; half > muchFarther*depth {
			cut, depth = outward(c, share), half
		}
	}
	return cut, depth
}

// clearRun returns how far a ray runs before it meets the domain, at any of some values of the parameters.
func (s *survey) clearRun(body *geometry.Body, from, along geometry.Vec) float64 {
	const settings = 8
	run, points := math.Inf(1), s.points[0][:1]
	if body.Varies() {
		points = s.points[0][:min(settings, len(s.points[0]))]
	}
	for _, point := range points {
		run = min(run, body.Run(point, from, along))
	}
	return run
}

func distance(a, b geometry.Vec) float64 { return math.Hypot(a[0]-b[0], a[1]-b[1]) }
