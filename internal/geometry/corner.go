package geometry

import (
	"cmp"
	"math"
	"slices"
)

// Corner is a point where a boundary in the plane turns, or passes from one patch to another.
type Corner struct {
	At Vec
	// The inside lies anticlockwise from the direction From, over Angle radians.
	From, Angle float64
	// Patches holds the patch that leaves in the direction From, and the other one, which may be the same.
	Patches [2]*Patch
}

// arm is a stretch of boundary that leaves a point.
type arm struct {
	at        Vec
	direction float64
	// opens is set if the inside lies anticlockwise from it.
	opens bool
	patch *Patch
}

// Corners returns the corners among patches of one body in the plane, at the parameters of a point,
// which may be nil if the patches have none. The patches may not overlap.
func Corners(patches []*Patch, point []float64) (corners []Corner) {
	var arms []arm
	for _, p := range patches {
		if p.Dim() == 1 {
			arms = p.addArms(arms, point)
		}
	}
	// Sorting along a slanted direction keeps few arms within reach of each, also along a straight side.
	key := func(a arm) float64 { return 0.8*a.at[0] + 0.6/math.SqrtPi*a.at[1] }
	slices.SortStableFunc(arms, func(a, b arm) int { return cmp.Compare(key(a), key(b)) })
	for _, a := range arms {
		if !a.opens {
			continue
		}
		const straight = 1e-4
		reach, best := 1e3*a.patch.body.gap, Corner{Angle: math.Inf(1)}
		first, _ := slices.BinarySearchFunc(arms, key(a)-reach, func(b arm, least float64) int { return cmp.Compare(key(b), least) })
		for _, b := range arms[first:] {
			if key(b) > key(a)+reach {
				break
			}
			angle := math.Mod(b.direction-a.direction+4*math.Pi, 2*math.Pi)
			if !b.opens && b.at.minus(a.at).norm() <= reach && angle < best.Angle {
				best = Corner{a.at, a.direction, angle, [2]*Patch{a.patch, b.patch}}
			}
		}
		if best.Patches[0] != nil && (best.Patches[0] != best.Patches[1] || math.Abs(best.Angle-math.Pi) > straight) {
			corners = append(corners, best)
		}
	}
	return corners
}

// addArms appends an arm for each end of each span.
func (p *Patch) addArms(arms []arm, point []float64) []arm {
	for _, in := range p.spansAt(point) {
		for end := range 2 {
			// The very end may be trimmed away, so the side is judged a little way in.
			u, inward := float64(end), 1e-3*float64(1-2*end)
			tip, near := p.spot(point, in.piece, in.at([2]float64{u})), p.spot(point, in.piece, in.at([2]float64{u + inward}))
			if near.missing {
				continue
			}
			if !(math.Abs(tip.normal.dot(near.normal)) > 0.9) {
				tip.normal = near.normal
			}
			forward := tip.normal.turned().times(-math.Copysign(1, tip.normal.dot(near.normal)))
			away := math.Copysign(1, forward.dot(near.at.minus(tip.at)))
			arms = append(arms, arm{tip.at, math.Atan2(away*forward[1], away*forward[0]), away > 0, p})
		}
	}
	return arms
}

// Run returns how far a ray in the plane runs before it meets the boundary, at the parameters of a point.
// The boundary at its very start does not count. It is infinite if the ray never does.
func (b *Body) Run(point []float64, from, along Vec) float64 {
	const chordsPerPatch = 512
	run, slack := math.Inf(1), 1e3*b.gap
	for _, p := range b.Boundary() {
		spans := p.spansAt(point)
		for _, in := range spans {
			chords := 1 + chordsPerPatch/len(spans)
			at := func(i int) Vec {
				return p.spot(point, in.piece, in.at([2]float64{float64(i) / float64(chords)})).at.minus(from)
			}
			for i, end := 0, at(0); i < chords; i++ {
				start := end
				end = at(i + 1)
				first, second := start.dot(along.turned()), end.dot(along.turned())
				if min(first, second) > 10*b.gap || max(first, second) < -10*b.gap || first == second {
					continue
				}
				if reached := start.along(end.minus(start), min(max(first/(first-second), 0), 1)).dot(along); reached > slack {
					run = min(run, reached)
				}
			}
		}
	}
	return run
}
