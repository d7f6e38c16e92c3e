package gridless

import "github.com/gridless-pde/gridless/internal/model"

// Program is compiled expressions as plain steps, which package export prints in other languages. Its fields may change between versions.
type Program = model.Program

// Program returns the steps that evaluate the columns.
func (c *Columns) Program() (*Program, error) {
	if c.inner == nil {
		return nil, mistake("the cells of a classical method have no program; write their values")
	}
	return c.inner.Program(c.Labels()), nil
}
