//go:build !amd64 || noasm

package kernel

func accelerated() []implementation { return nil }
