//go:build !(amd64 || arm64) || noasm

package kernel

func accelerated() []implementation { return nil }
