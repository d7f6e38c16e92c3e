// Command eval times the evaluation of a model from Go, from the command and from
// Python, beside onnxruntime on the model's own export.
//
//	go run ./bench/eval -python PYTHON
//
// PYTHON needs numpy and onnxruntime; without it those rows are left out. The default model is
// the built-in Burgers example as solved with default settings. Run it from the repository's root.
package main
