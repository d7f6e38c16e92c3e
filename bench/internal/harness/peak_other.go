//go:build !unix

package harness

import "os"

func peakBytes(*os.ProcessState) int64 { return 0 }
