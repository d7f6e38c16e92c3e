package nvidiatest

import (
	"errors"
	"os"
	"sync"
	"testing"
)

var errUnavailable = errors.New("the stand-in for a GPU is unavailable")

var (
	folder    string
	installed = sync.OnceValue(func() (err error) {
		if folder, err = os.MkdirTemp("", "gridless-standin-"); err != nil {
			return err
		}
		return install(folder)
	})
)

// OnHardware reports whether GRIDLESS_GPU asks for the tests to use the real GPU.
func OnHardware() bool { return os.Getenv("GRIDLESS_GPU") != "" }

// Use makes the stand-in the process's GPU, unless the tests are OnHardware. It serves one test at a time.
func Use(t *testing.T) {
	t.Helper()
	if OnHardware() {
		return
	}
	if err := installed(); errors.Is(err, errUnavailable) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
}

// UseFaulty is Use for a GPU that has a fault: "no-gpu", "memory", "arithmetic", or "lost" for kernels that fail.
func UseFaulty(t *testing.T, fault string) {
	t.Helper()
	if OnHardware() {
		t.Skip("only the stand-in has faults")
	}
	Use(t)
	setenv("GRIDLESS_STANDIN_FAULT", fault)
	t.Cleanup(func() { setenv("GRIDLESS_STANDIN_FAULT", "") })
}

// Remove deletes what Use has built. TestMain should call it.
func Remove() { os.RemoveAll(folder) }
