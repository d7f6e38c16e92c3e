//go:build !linux

package kernel

func preferHugePages[T Float]([]T) {}
