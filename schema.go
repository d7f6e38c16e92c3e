package gridless

import "github.com/gridless-pde/gridless/internal/problem"

// Schema returns a JSON Schema of the problem file, with which editors complete keys and mark slips.
func Schema() []byte { return problem.Schema() }
