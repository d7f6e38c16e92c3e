package cusource

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
)

// GroupPoints is the number of points in a group. A tile is one or more groups.
const GroupPoints = 8

// place is where a tensor lies: near in shared memory, or far in the device's. It counts numbers for each group.
type place struct {
	far bool
	at  int
}

func (p place) space() string {
	if p.far {
		return "far"
	}
	return "near"
}

// arena gives a place to each tensor that a stage hands to a later one.
type arena struct {
	places    map[compile.Tensor]place
	near, far int
}

// newArena keeps in shared memory what fits in room. What waits for the reverse
// steps goes there only if it leaves room for a tile of several groups.
func newArena(s *schedule, numberBytes, room int) arena {
	const severalGroups = 8
	if a := s.allocate(numberBytes, room/severalGroups, true); a.far == 0 {
		return a
	}
	return s.allocate(numberBytes, room, false)
}

func (s *schedule) allocate(numberBytes, room int, keepNear bool) arena {
	lastRead := map[compile.Tensor]int{}
	for i, stage := range s.stages {
		for _, t := range stage.reads {
			lastRead[t] = i
		}
	}
	sizeOf := func(t compile.Tensor) int {
		if s.Tensors[t].Wide {
			return GroupPoints * 8 / numberBytes
		}
		return GroupPoints * s.Tensors[t].Rows
	}
	type class struct {
		far  bool
		size int
	}
	a, free := arena{places: map[compile.Tensor]place{}}, map[class][]int{}
	take := func(c class, end *int) place {
		if last := len(free[c]) - 1; last >= 0 {
			at := free[c][last]
			free[c] = free[c][:last]
			return place{c.far, at}
		}
		*end += c.size
		return place{c.far, *end - c.size}
	}
	head := slices.IndexFunc(s.stages, func(s *stage) bool { return s.last })
	for i, stage := range s.stages {
		for _, t := range stage.writes {
			if _, placed := a.places[t]; placed || lastRead[t] <= i {
				continue
			}
			size, waits := sizeOf(t), 0 < i && i < head && lastRead[t] > head
			if near := (class{false, size}); (keepNear || !waits) && (len(free[near]) > 0 || (a.near+size)*numberBytes <= room) {
				a.places[t] = take(near, &a.near)
			} else {
				a.places[t] = take(class{true, size}, &a.far)
			}
		}
		for _, t := range stage.reads {
			if p, placed := a.places[t]; placed && lastRead[t] == i {
				c := class{p.far, sizeOf(t)}
				free[c], lastRead[t] = append(free[c], p.at), -1 // a stage may read it twice
			}
		}
	}
	return a
}
