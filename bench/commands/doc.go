// Command commands times each command and each kind of problem at two sizes: through the command line,
// from Go, from Python, and by a peer where a fair one exists. It prints a table in Markdown.
//
//	go run ./bench/commands -python PYTHON [ROW...]
//
// Run it from the repository's root. PYTHON needs numpy, scipy, pandas, matplotlib, netcdf4, meshio and
// onnxruntime; without it two columns are left out. A ROW is the start of some rows' names, such as export.
//
// Each figure is the median of fresh processes, which are repeated for up to half a second. That of the
// command is the whole process. The others leave out the start of the process and its imports, but not
// reading the problem or the model. Go writes no run folder, unless it resumes.
// Peak memory is that of the largest process. Every solve must converge.
//
// A peer that solves an equation is a classical method, written for that one problem and about as accurate.
// One that needs the network's values has them from onnxruntime, on the model's export.
package main
