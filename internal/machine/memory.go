package machine

import (
	"fmt"
	"math"
	"sync"

	"github.com/pbnjay/memory"
)

// Memory returns the machine's bytes, or fewer if the process or its container has a cap. Where none is known, there is no limit.
var Memory = sync.OnceValue(func() int64 {
	least := uint64(math.MaxInt64)
	for _, bytes := range append(caps(), memory.TotalMemory()) {
		if bytes > 0 {
			least = min(least, bytes)
		}
	}
	return int64(least)
})

// Shortage words a need that exceeds Memory, to follow "would need".
func Shortage(bytes int64) string {
	return fmt.Sprintf("%s of memory, but this machine has %s", Size(bytes), Size(Memory()))
}

// Size formats a count of bytes.
func Size(bytes int64) string {
	if bytes < 1e9 {
		return fmt.Sprintf("%.0f MB", math.Ceil(float64(bytes)/1e6))
	}
	return fmt.Sprintf("%.1f GB", float64(bytes)/1e9)
}
