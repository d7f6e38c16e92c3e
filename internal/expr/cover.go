package expr

import "slices"

// axisCover is a few runs of axes, in order, that include all those of a
// formula. One run would not do: each term of sum((x - t)^2) would then seem to
// depend on every axis between its own and t.
type axisCover [3]axisRun

// axisRun is the axes from start up to end. The zero value is empty.
type axisRun struct{ start, end int32 }

func (c axisCover) covers(axis int) bool {
	return slices.ContainsFunc(c[:], func(r axisRun) bool { return int(r.start) <= axis && axis < int(r.end) })
}

func (c axisCover) union(d axisCover) axisCover {
	if c == d || d == (axisCover{}) {
		return c
	}
	all := [2 * len(c)]axisRun{}
	copy(all[copy(all[:], c[:]):], d[:])
	slices.SortFunc(all[:], func(a, b axisRun) int { return int(a.start - b.start) })
	runs := all[:0]
	for _, r := range all {
		if last := len(runs) - 1; last >= 0 && r.start <= runs[last].end {
			runs[last].end = max(runs[last].end, r.end)
		} else if r.start < r.end {
			runs = append(runs, r)
		}
	}
	for len(runs) > len(c) {
		closest := 1
		for i := 2; i < len(runs); i++ {
			if runs[i].start-runs[i-1].end < runs[closest].start-runs[closest-1].end {
				closest = i
			}
		}
		runs[closest-1].end = runs[closest].end
		runs = slices.Delete(runs, closest, closest+1)
	}
	var both axisCover
	copy(both[:], runs)
	return both
}
