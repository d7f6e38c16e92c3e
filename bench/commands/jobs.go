package main

// job is a row of the table at each of its sizes.
type job struct {
	// In what, command, before and reads, N stands for the size.
	name, what string
	sizes      []int
	// command has the program's arguments, and perhaps "< FILE". Before runs first, and is not timed.
	command, before string
	// library does the same from Go.
	library func(size int) error
	// python says whether calls.py does it too. Peer names what it is compared with, and reads the other files that those need.
	python      bool
	peer, reads string
}

var (
	points = []int{100_000, 1_000_000}
	// columns are those of a grid with 500 rows.
	columns = []int{500, 5000}
)

var jobs = []job{
	{name: "example", what: "one example", sizes: []int{1}, command: "example sod", library: printExample, python: true},
	{name: "schema", what: "the schema", sizes: []int{1}, command: "schema", library: printSchema},

	checking("box", "fields: N", "chain", 2, 20),
	checking("shape", "holes: N", "holes", 2, 20),
	checking("mesh", "an STL of N triangles", "ring", 100_000, 1_000_000),
	checking("data", "N rows", "cooling", points...).beside("pandas.read_csv"),
	checking("eigen", "modes: N", "well", 2, 20),
	checking("dimensions", "axes: N", "basket", 20, 200),

	solving("box", "fields: N", "chain", 2, 20).beside("SciPy, BDF on 100 cells"),
	solving("shape", "holes: N", "holes", 1, 10),
	solving("parameters", "parameters: N", "rod", 1, 10),
	solving("integrals", "length: N", "crowd", 2, 20).beside("NumPy, Newton on a grid"),
	solving("fit", "N rows", "cooling", 10_000, 100_000),
	solving("eigen", "modes: N", "well", 1, 10).beside("SciPy, eigh_tridiagonal"),
	solving("dimensions", "axes: N", "basket", 10, 100).beside("NumPy, Monte Carlo"),
	{name: "solve resume", what: "fields: N, after 10 steps", sizes: []int{1, 10}, before: "solve chain-N.yaml -o out --steps 10",
		command: "solve chain-N.yaml -o out --resume", library: resume, python: true},
	{name: "solve from", what: "fields: N, with 5% more diffusion", sizes: []int{1, 10},
		command: "solve chain-N.yaml -o out --from chain-N.out --set constants.D=0.0735", library: solveFrom, python: true},

	{name: "eval point", what: "fields: N", sizes: []int{2, 20}, command: "eval chain-N.out --at x=0.3,t=0.6", library: evalPoint,
		python: true, peer: "onnxruntime", reads: "chain-N.onnx"},
	{name: "eval grid", what: "N × 500 points, as CSV", sizes: columns, command: "eval chain-2.out --grid x=N,t=500", library: evalGrid},
	{name: "eval table", what: "N points, from CSV to CSV", sizes: points, command: "eval chain-2.out --points cooling-N.csv", library: evalTable,
		peer: "pandas", reads: "chain-2.onnx"},
	{name: "serve", what: "N points in arrays", sizes: []int{500_000, 5_000_000}, command: "serve chain-2.out < request-N.bin", library: evalArrays,
		python: true, peer: "onnxruntime", reads: "chain-2.onnx"},

	plotting("png", 200, 2000).beside("Matplotlib"),
	plotting("pdf", 200, 2000).beside("Matplotlib"),
	{name: "plot gif", what: "N frames", sizes: []int{10, 100}, command: "plot chain-2.out -o out.gif --grid x=200,t=N", library: animate, python: true},

	exporting("csv", 200, 2000).beside("pandas"),
	exporting("npz", columns...).beside("NumPy"),
	exporting("nc", columns...).beside("netCDF4"),
	exporting("vtu", columns...).beside("meshio"),
	generating("onnx"),
	generating("c"),

	{name: "classic", what: "fv2 on N cells", sizes: []int{1000, 10_000}, command: "classic flood-1.yaml --method fv2 --cells N", library: classic},
	{name: "compare", what: "three methods on N values", sizes: []int{120, 1200}, command: "compare flood-1.yaml --cells N -o out.png", library: compare},
	{name: "diagnose", what: "N rows", sizes: []int{5000, 50_000}, command: "diagnose lossless-N.yaml", library: diagnose},
	{name: "stats", what: "N samples of 4 parameters", sizes: []int{65_536, 524_288}, command: "stats rod-4.out u --at x=0.3 --samples N", library: stats,
		python: true, peer: "SciPy, sobol_indices", reads: "rod-4.onnx"},
	{name: "layers", what: "N × 100 points", sizes: []int{50, 500}, command: "layers chain-2.out chain-2.out --grid x=N,t=100", library: layers},
}

func (j job) beside(peer string) job {
	j.peer = peer
	return j
}

func checking(name, what, problem string, sizes ...int) job {
	return job{name: "check " + name, what: what, sizes: sizes, command: "check " + problem + "-N.yaml", library: check(problem), python: true}
}

func solving(name, what, problem string, sizes ...int) job {
	return job{name: "solve " + name, what: what, sizes: sizes, command: "solve " + problem + "-N.yaml -o out", library: solve(problem), python: true}
}

func plotting(format string, sizes ...int) job {
	return job{name: "plot " + format, what: "two maps of N × 500 points", sizes: sizes, command: "plot chain-2.out --grid x=N,t=500 -o out." + format,
		library: plot(format), python: true, reads: "chain-2.onnx"}
}

func exporting(format string, sizes ...int) job {
	return job{name: "export " + format, what: "N × 500 points", sizes: sizes, command: "export chain-2.out --grid x=N,t=500 -o out." + format,
		library: exportGrid(format), python: true, reads: "chain-2.onnx"}
}

func generating(format string) job {
	return job{name: "export " + format, what: "fields: N", sizes: []int{2, 20}, command: "export chain-N.out -o out." + format, library: exportCode(format), python: true}
}
