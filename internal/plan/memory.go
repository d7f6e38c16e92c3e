package plan

import (
	"math"

	"github.com/pbnjay/memory"
)

// availableMemory returns the machine's memory in bytes, or no limit where that is unknown.
func availableMemory() int64 {
	if total := memory.TotalMemory(); total > 0 {
		return int64(total)
	}
	return math.MaxInt64
}
