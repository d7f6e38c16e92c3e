//go:build !linux

package machine

func caps() []uint64 { return nil }
