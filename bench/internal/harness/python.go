package harness

import (
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Python prepares a peer. Its environment lacks the settings that would hold OpenBLAS to slower kernels.
func Python(interpreter string, args ...string) *exec.Cmd {
	process := exec.Command(interpreter, args...)
	process.Stderr = os.Stderr
	process.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "OPENBLAS_CORETYPE=") || strings.HasPrefix(setting, "OPENBLAS_L2_SIZE=")
	})
	return process
}
