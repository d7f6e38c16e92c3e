// Package portable prints a model's compiled programs for other tools: as C, Go
// or Python that stands alone, and as ONNX. It knows the steps of a program and
// how each language spells a function, but no formula of a network or a derivative.
package portable
