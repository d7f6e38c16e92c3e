package gridless

import "fmt"

// Warnings says why the values of some columns at some points may be less accurate than the solution.
func (m *Model) Warnings(c *Columns, points *Points) []string {
	return append(c.Warnings(), remoteWarnings(m.CountRemote(points), points.Len())...)
}

func remoteWarnings(remote, points int) []string {
	if remote == 0 {
		return nil
	}
	return []string{fmt.Sprintf("points lie far outside the region that was solved, so their values are guesses: %d of %d", remote, points)}
}

// IsRemote reports whether a point lies far from the region of the unbounded axes that was solved.
// The model has a value there, but no estimate covers it.
func (m *Model) IsRemote(point ...float64) bool {
	return m.Contains(point...) && m.inner.IsRemote(point)
}

// CountRemote returns for how many of the points IsRemote holds.
func (m *Model) CountRemote(points *Points) (count int) {
	var point []float64
	for i := 0; m.inner.Names.Radius > 0 && i < points.Len(); i++ {
		if point = points.Append(point[:0], i, i+1); m.IsRemote(point...) {
			count++
		}
	}
	return count
}
