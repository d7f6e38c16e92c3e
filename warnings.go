package gridless

import "fmt"

// Warnings says why the values of some columns at some points may be less accurate than the solution.
func (m *Model) Warnings(c *Columns, points *Points) []string {
	warnings := c.Warnings()
	if remote := m.CountRemote(points); remote > 0 {
		warnings = append(warnings, fmt.Sprintf("points lie far outside the region that was solved, so their values are guesses: %d of %d", remote, points.Len()))
	}
	return warnings
}
