//go:build !unix

package harness

import (
	"os"
	"time"
)

func peakBytes(*os.ProcessState) int64 { return 0 }

func processorTime() time.Duration { return 0 }
