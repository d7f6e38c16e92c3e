package sample

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Region maps the unit cube onto a place. It is not safe for concurrent use.
type Region struct {
	// Lo and Hi bound each axis.
	Lo, Hi []float64
	// Free lists the axes that are not pinned, in the order of the cube's coordinates. It leaves out those that a shape maps.
	Free []int
	// Stretch is the measure along those other axes per measure of the cube, or 1, at the last point that Map found in the place.
	Stretch float64
	// Normal is that point's on a patch, with a component for each axis of the patch's shape.
	Normal []float64
	shaped

	log      []bool
	values   []*problem.Discrete // of each axis
	faces    []problem.Bound
	test     *expr.Tape
	slots    []float64
	gradings []Grading
}

// NewRegion prepares a place within the axes. Its test may read the slots.
func NewRegion(axes []problem.Axis, place problem.Place, slots []float64) *Region {
	r := &Region{faces: place.Faces, slots: slots}
	for _, axis := range axes {
		r.Lo, r.Hi, r.log = append(r.Lo, axis.Lo), append(r.Hi, axis.Hi), append(r.log, axis.Log)
		r.values = append(r.values, axis.Values)
	}
	for _, b := range place.Bounds {
		r.Lo[b.Axis], r.Hi[b.Axis] = b.Lo, b.Hi
	}
	r.takeShape(axes, place)
	for axis := range axes {
		if r.Lo[axis] < r.Hi[axis] && !slices.Contains(r.mapped, axis) {
			r.Free = append(r.Free, axis)
		}
	}
	if place.Test != nil {
		r.test = expr.NewTape(place.Test)
	}
	return r
}

// Dimension returns that of the cube. A choice among faces takes its last coordinate.
func (r *Region) Dimension() int { return len(r.Free) + r.dimension + min(1, len(r.faces)) }

// Map sets point to the image of unit, and reports whether that lies in the place.
func (r *Region) Map(point, unit []float64) bool {
	if len(r.Free) < len(r.Lo) {
		copy(point, r.Lo)
	}
	for i, axis := range r.Free {
		lo, hi := r.Lo[axis], r.Hi[axis]
		if values := r.values[axis]; values != nil {
			point[axis] = values.Pick(lo, hi, unit[i])
		} else if r.log[axis] {
			point[axis] = lo * math.Pow(hi/lo, unit[i])
		} else {
			point[axis] = lo + (hi-lo)*unit[i]
		}
	}
	if len(r.gradings) > 0 {
		r.Stretch = r.graded(point)
	}
	if len(r.faces) > 0 {
		r.pin(point, unit[len(r.Free)+r.dimension])
	}
	return r.mapShape(point, unit[len(r.Free):]) && (r.test == nil || r.test.At(point, r.slots)[0] != 0)
}

// pin moves a point onto the face that a number from 0 to 1 chooses.
func (r *Region) pin(point []float64, choice float64) {
	face := r.faces[min(len(r.faces)-1, int(choice*float64(len(r.faces))))]
	point[face.Axis] = face.Lo
}

// Uniform sets the coordinates of points, each a run of stride numbers, to
// uniform ones of a place for which IsBox holds. It is safe for concurrent use.
func (r *Region) Uniform(points []float64, stride int, key Key) {
	for axis, lo := range r.Lo {
		stream, length := key.Child(axis), r.Hi[axis]-lo
		for i, at := 0, axis; at < len(points); i, at = i+1, at+stride {
			points[at] = lo + length*stream.Uniform(i)
		}
	}
	for i, stream := 0, key.Child(len(r.Lo)); len(r.faces) > 0 && i*stride < len(points); i++ {
		r.pin(points[i*stride:], stream.Uniform(i))
	}
}

// IsBox reports whether the place is a plain box or some of its faces, with no test, no shape and no logarithmic, graded or discrete axis.
func (r *Region) IsBox() bool {
	return r.test == nil && len(r.gradings) == 0 && !r.IsShaped() && !slices.Contains(r.log, true) && !slices.ContainsFunc(r.values, func(d *problem.Discrete) bool { return d != nil })
}

// Spread returns up to count well-spread points of the place. One on a patch goes on with its Stretch and its Normal.
func (r *Region) Spread(key Key, count int) [][]float64 {
	dimension := r.Dimension()
	if dimension == 0 {
		count = 1
	}
	units := make([]float64, count*dimension)
	key.Sobol(units, dimension)
	var points [][]float64
	for i := range count {
		if point := make([]float64, len(r.Lo)); r.Map(point, units[i*dimension:]) {
			if r.patch != nil {
				point = append(append(point, r.Stretch), r.Normal...)
			}
			points = append(points, point)
		}
	}
	return points
}
