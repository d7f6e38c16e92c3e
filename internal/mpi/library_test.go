//go:build linux && !static

package mpi

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestStandardABIIsRefusedByName(t *testing.T) {
	if _, err := exec.LookPath("gcc"); err != nil {
		t.Skip("needs gcc")
	}
	for version, want := range map[string]string{"1": "standard ABI", "-1": "has no MPI_Init_thread"} {
		file := filepath.Join(t.TempDir(), "libmpi.so")
		gcc := exec.Command("gcc", "-shared", "-fPIC", "-x", "c", "-o", file, "-")
		gcc.Stdin = strings.NewReader("int MPI_Abi_get_version(int *major, int *minor) { *major = *minor = " + version + "; return 0; }")
		if output, err := gcc.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		if _, err := load([]string{file}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the version %s gives the error %v, not %q", version, err, want)
		}
	}
}
