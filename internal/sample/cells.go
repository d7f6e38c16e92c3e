package sample

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/num"
)

// Cloud is a set of points in the unit cube, each standing for some of its volume.
type Cloud struct {
	Dimension int
	Units     []float64
	Volumes   []float64
}

// Unit returns the coordinates of a point.
func (c *Cloud) Unit(i int) []float64 { return c.Units[i*c.Dimension:][:c.Dimension] }

// Resize makes room for count points, each of equal volume.
func (c *Cloud) Resize(dimension, count int) {
	c.Dimension = dimension
	c.Units = num.Resized(c.Units, count*dimension)
	c.Volumes = num.Resized(c.Volumes, count)
	for i, volume := 0, 1/float64(count); i < count; i++ {
		c.Volumes[i] = volume
	}
}

// Cells divides the unit cube into boxes, each with the share of points that it
// should get. Refining it from each draw follows a feature down to any width,
// while every point keeps a known volume, so that sums stay unbiased. The zero
// value is one box.
type Cells struct {
	// Boxes holds the lower corner and then the sides of each box.
	Boxes  []float64
	Shares []float64
}

const (
	// pointsPerCell is how many points of a draw judge the importance of a box.
	pointsPerCell = 12
	// MostRefinedDimensions is where halving boxes stops resolving anything.
	MostRefinedDimensions = 6
	smallestSide          = 1e-10
	// focusSide is the size down to which boxes nest around a focus.
	focusSide = 1e-8
)

// Draw fills the cloud with about count points, at least one in each box, neighbours together.
func (c *Cells) Draw(cloud *Cloud, dimension, count int, key Key) {
	countIn := func(share float64) int { return max(1, int(share*float64(count)+0.5)) }
	total := count
	if len(c.Shares) > 0 {
		total = 0
		for _, share := range c.Shares {
			total += countIn(share)
		}
	}
	cloud.Resize(dimension, total)
	key.Sobol(cloud.Units, dimension)
	next := 0
	for i, share := range c.Shares {
		box, n := c.Boxes[2*dimension*i:], countIn(share)
		volume := 1 / float64(n)
		for _, side := range box[dimension : 2*dimension] {
			volume *= side
		}
		for range n {
			for d, u := range cloud.Unit(next) {
				cloud.Unit(next)[d] = box[d] + box[dimension+d]*u
			}
			cloud.Volumes[next] = volume
			next++
		}
	}
}

// Refiner holds the memory that refining cells needs.
type Refiner struct {
	cells   *Cells
	cloud   *Cloud
	density []float64
	foci    [][]float64
	order   []int32
	box     [2 * MostRefinedDimensions]float64
}

// Refine rebuilds the cells so that their shares follow a positive density, known at the cloud's points.
// Ever smaller boxes surround each of the foci, so that the next draw looks there at every scale.
func (r *Refiner) Refine(cells *Cells, cloud *Cloud, density []float64, foci [][]float64) {
	dimension := cloud.Dimension
	if dimension == 0 || dimension > MostRefinedDimensions {
		return
	}
	r.cells, r.cloud, r.density, r.foci, r.order = cells, cloud, density, foci, r.order[:0]
	for i := range cloud.Volumes {
		r.order = append(r.order, int32(i))
	}
	for d := range dimension {
		r.box[d], r.box[dimension+d] = 0, 1
	}
	cells.Boxes, cells.Shares = cells.Boxes[:0], cells.Shares[:0]
	r.split(r.order, 0, 1, slices.Min(density))
	total := 0.0
	for _, share := range cells.Shares {
		total += share
	}
	for i := range cells.Shares {
		cells.Shares[i] /= total
	}
}

// split halves the current box along each axis in turn. A box without points gets the least density.
func (r *Refiner) split(points []int32, depth int, volume, least float64) {
	dimension := r.cloud.Dimension
	axis := depth % dimension
	corner, side := r.box[axis], r.box[dimension+axis]
	if side < smallestSide || len(points) <= pointsPerCell && (side < focusSide || !r.touchesFocus()) {
		mass, seen := 0.0, 0.0
		for _, i := range points {
			mass, seen = mass+r.density[i]*r.cloud.Volumes[i], seen+r.cloud.Volumes[i]
		}
		r.cells.Boxes = append(r.cells.Boxes, r.box[:2*dimension]...)
		r.cells.Shares = append(r.cells.Shares, volume*max(least, mass/max(seen, math.SmallestNonzeroFloat64)))
		return
	}
	middle, below, units := corner+side/2, 0, r.cloud.Units[axis:]
	for j, i := range points {
		points[j], points[below] = points[below], i
		if units[int(i)*dimension] < middle {
			below++
		}
	}
	r.box[dimension+axis] = side / 2
	r.split(points[:below], depth+1, volume/2, least)
	r.box[axis] = middle
	r.split(points[below:], depth+1, volume/2, least)
	r.box[axis], r.box[dimension+axis] = corner, side
}

func (r *Refiner) touchesFocus() bool {
	return slices.ContainsFunc(r.foci, func(focus []float64) bool {
		for d, x := range focus {
			// The margin grades the boxes, so that no large one holds the tail of a narrow pulse.
			if corner, side := r.box[d], r.box[len(focus)+d]; math.Abs(x-corner-side/2) > side {
				return false
			}
		}
		return true
	})
}

// Thin picks about count of the cloud's points, with chances that follow the
// density, and calls keep with each and the volume that it now stands for.
func (c *Cloud) Thin(density []float64, count int, key Key, keep func(point int, volume float64)) {
	total := 0.0
	for i, volume := range c.Volumes {
		total += volume * density[i]
	}
	// One pick falls in each unit of the running sum of chances, which spreads them along the cloud's order.
	sum, picks := 0.0, 0
	for i, volume := range c.Volumes {
		chance := float64(count) * volume * density[i] / total
		if chance >= 1 {
			keep(i, volume)
			continue
		}
		hits := 0.0
		for sum += chance; float64(picks)+key.Uniform(picks) < sum; picks++ {
			hits++
		}
		if hits > 0 {
			keep(i, hits*volume/chance)
		}
	}
}
