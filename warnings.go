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
