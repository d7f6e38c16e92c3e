// Package export writes a solution for other programs: as values at points
// (.csv, .npz, .nc, .vtu), or as something that evaluates it (.onnx, .py, .c, .go).
//
// Values are streamed, so a grid of any size takes little memory. The formats are described in docs/reference/file-formats.md.
package export
