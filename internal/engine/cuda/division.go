package cuda

import (
	"sort"

	"github.com/gridless-pde/gridless/internal/cusource"
	"github.com/gridless-pde/gridless/internal/nvidia"
)

// division is a system's points as tasks for blocks, with the room that the largest of their tiles needs.
type division struct {
	tasks                      []task
	onDevice                   nvidia.Array[task]
	sharedBytes, far, partials int
}

const (
	mostGroups = 16
	// mostPartialBytes bounds the parts of a gradient, which limits the tasks of a huge network.
	mostPartialBytes = 4 << 30
)

func groupsOf(points int) int { return ceilDiv(points, cusource.GroupPoints) }

// tileGroups returns the size of the largest tile that fits in shared memory.
func (s *system) tileGroups(b *batch) int {
	return min(mostGroups, s.device.SharedBytes/max(1, b.Near*int(s.precision)))
}

// divideEvenly gives each multiprocessor one task, all of about equal work.
func (s *system) divideEvenly() {
	// Loading and storing a tensor costs about as much as this many multiplications.
	const tensorWork = 100
	work := func(b *batch) int { return b.Work + tensorWork*len(b.Tensors) }
	total, largest := 0, 1
	for i := range s.batches {
		b := &s.batches[i]
		total, largest = total+groupsOf(b.count)*work(b), max(largest, b.Partial*int(s.precision))
	}
	blocks := min(s.device.Multiprocessors, mostPartialBytes/largest)
	groupsWithin := func(budget int, b *batch) int { return max(1, budget/work(b)) }
	budget := sort.Search(total, func(budget int) bool {
		tasks := 0
		for i := range s.batches {
			tasks += ceilDiv(groupsOf(s.batches[i].count), groupsWithin(budget, &s.batches[i]))
		}
		return tasks <= max(blocks, len(s.batches))
	})
	s.divide(&s.whole, false, func(b *batch) int { return groupsWithin(budget, b) })
	s.sharesSent = false
}

// divide gives each task the number of groups that its batch is due, and for a Jacobian one formula. Tasks come in the order of the rows.
func (s *system) divide(d *division, byFormula bool, due func(*batch) int) {
	*d = division{tasks: d.tasks[:0], onDevice: d.onDevice}
	point, row := len(s.slots), 0
	for i := range s.batches {
		b, formulas := &s.batches[i], 1
		if byFormula {
			formulas = len(b.Rows)
		}
		groups := max(1, min(due(b), groupsOf(b.count)))
		tile := ceilDiv(groups, ceilDiv(groups, s.tileGroups(b)))
		count, lanes := groups*cusource.GroupPoints, tile*cusource.GroupPoints
		for formula := range formulas {
			for first := 0; first < b.count; first += count {
				d.tasks = append(d.tasks, task{
					Program: i, Count: min(count, b.count-first), Lanes: lanes, Point: point + first*b.stride, Stride: b.stride,
					Row: row + first, RowStride: b.count, Partial: d.partials, Formula: formula,
				})
				d.partials += b.Partial
			}
		}
		// Shared memory also holds a square for each lane.
		d.sharedBytes, d.far = max(d.sharedBytes, tile*b.Near*int(s.precision), 8*lanes), max(d.far, tile*b.Far)
		point, row = point+len(b.points), row+b.count*len(b.Rows)
	}
	d.onDevice.Set(s.device, d.tasks)
}
