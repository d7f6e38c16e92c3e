package cuda

import (
	"math"
	"sort"

	"github.com/gridless-pde/gridless/internal/cusource"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/nvidia"
)

// division is a system's points as tasks for blocks, with the room that the largest of their tiles needs.
type division struct {
	tasks                      []task
	onDevice                   nvidia.Array[task]
	sharedBytes, far, partials int
}

func groupsOf(points int) int { return num.CeilDiv(points, cusource.GroupPoints) }

// evenGroups returns for each batch the groups of a task, such that each multiprocessor gets one task and all have about equal work.
func (s *system) evenGroups() []int {
	// Loading and storing a tensor costs about as much as tensorWork multiplications. Each task of a gradient has its own copy of that.
	const tensorWork, mostPartialBytes = 100, 4 << 30
	blocks := max(len(s.batches), min(s.device.Multiprocessors, mostPartialBytes/max(1, s.size*int(s.precision))))
	groups := make([]int, len(s.batches))
	fits := func(budget int) bool {
		tasks := 0
		for i, b := range s.batches {
			groups[i] = max(1, min(groupsOf(b.count), budget/(b.Work+tensorWork*len(b.Tensors))))
			tasks += num.CeilDiv(groupsOf(b.count), groups[i])
		}
		return tasks <= blocks
	}
	fits(sort.Search(math.MaxInt, fits))
	return groups
}

// divide gives each task the number of groups that its batch is due, and for a Jacobian one formula. Tasks come in the order of the rows.
func (s *system) divide(d *division, byFormula bool, due []int) {
	*d = division{tasks: d.tasks[:0], onDevice: d.onDevice}
	point, row := len(s.slots), 0
	for i := range s.batches {
		b, formulas := &s.batches[i], 1
		if byFormula {
			formulas = len(b.Rows)
		}
		groups := due[i]
		tile := b.TileGroups(groups)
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
