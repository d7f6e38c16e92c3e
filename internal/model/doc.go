// Package model holds a solved problem: it stores it in a safetensors file that
// needs no other, loads it again, evaluates expressions over it, and scores it
// against known answers. The file is described in docs/reference/model-file.md.
package model
