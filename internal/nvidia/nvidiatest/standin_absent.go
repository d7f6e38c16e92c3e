//go:build !(linux && (amd64 || arm64)) || static

package nvidiatest

import "fmt"

func install(string) error { return fmt.Errorf("%w: this build loads no libraries", errUnavailable) }

func setenv(string, string) {}
