package gridless

import "github.com/gridless-pde/gridless/internal/machine"

// Memory returns the bytes within which a plan or a table must fit: the machine's, or fewer if the process or its container has a cap.
func Memory() int64 { return machine.Memory() }
