package main

import (
	"fmt"
	"strings"
)

var problemLimits = []limit{
	{name: "bytes of a problem", most: 4 << 20, refusal: "larger than 4 MiB", input: func(n int) job {
		return checking("#%s", strings.Repeat("x", n-len(strings.Join(heat, "\n"))-3))
	}},
	{name: "tenfold aliases", most: 4, refusal: "aliases written out", input: func(n int) job {
		return forced("0", fmt.Sprintf("constants:\n  a0: &a0 %s\n  %s", strings.Repeat("0", 300), series(n, "a#: &a# [*a@"+strings.Repeat(", *a@", 9)+"]", "\n  ")))
	}},
	{name: "nesting of a formula", most: 197, refusal: "nested more than 200", input: func(n int) job { return forced(nested(n, "sin($)", "x"), "") }},
	{name: "chain of definitions", most: 199, refusal: "nested more than 200", input: func(n int) job {
		return forced("a0", fmt.Sprintf("define: {%s, a%d: x}", series(n, "a@: sin(a#)", ", "), n))
	}},
	{name: "doublings by functions", most: 18, refusal: "2 million operations", input: func(n int) job {
		return forced(fmt.Sprintf("f%d(x)", n), fmt.Sprintf("define: {f0(s): sin(s), %s}", series(n, "f#(s): f@(s) + f@(s)", ", ")))
	}},
	{name: "order of a derivative", most: 12, refusal: "12", input: func(n int) job { return forced(fmt.Sprintf("diff(u, x, %d)", n), "") }},
	{name: "axes of a mixed derivative", most: 10, refusal: "within the network", heavy: true, input: func(n int) job { return cube(n, nested(n, "dx#($)", "u")+" = 1") }},
	{name: "axes of a squared Hessian", most: 223, refusal: "within the network", heavy: true, input: func(n int) job { return cube(n, "lap(u) = sum(hess(u)^2)") }},
	{name: "dimensions", most: 10_000, refusal: "10000", input: func(n int) job { return cube(n, "lap(u) = 1") }},
	{name: "dimensions without bounds", most: 10_000, refusal: "10000", input: func(n int) job {
		return checking("domain: {x: {range: [-inf, inf], dim: %d, around: 0}, t: [0, 1]}\nequations: [u_t + lap(u) = 0]\nconditions: {t = 1: u = log(1 + norm(x)^2)}", n)
	}},
	{name: "unknowns", most: 1000, refusal: "1000 unknowns", input: func(n int) job { return system(n, "dt(u#) = -u#") }},
	{name: "faces of a place", most: 1000, refusal: "1000 faces", input: func(n int) job {
		// A chain of or may be only 200 long.
		places := strings.ReplaceAll(series(n, "x = #/2000", " or "), "00/2000 or ", "00/2000) or (")
		return checking("conditions:\n  t = 0: u = 0\n  boundary: u = 0\n  ? (%s)\n  : u = 0", places)
	}},
	{name: "layers", most: 1000, refusal: "1 to 1000", input: func(n int) job { return checking("network: {layers: %d}", n) }},
	{name: "width, for 1e8 weights", most: 9997, refusal: "100 million", input: func(n int) job { return checking("network: {layers: 2, width: %d}", n) }},
	{name: "Fourier features", most: 1_000_000, refusal: "1 to 1000000", input: func(n int) job { return checking("network: {fourier: {count: %d}}", n) }},
	{name: "points of a term", most: 100_000_000, refusal: "1 to 100000000", input: func(n int) job { return checking("train: {points: %d}", n) }},
	{name: "values of a parameter", most: 100, refusal: "100 values", input: func(n int) job {
		return forced("k", fmt.Sprintf("parameters: {k: {values: [%s]}}", series(n, "#", ", ")))
	}},
	{name: "modes", most: 20, refusal: "1 to 20", input: func(n int) job {
		return checking("domain: {x: [0, 1]}\neigen: {value: k, modes: %d}\nequations: [-u_xx = k*u]\nconditions: {boundary: u = 0}", n)
	}},
	{name: "outputs", most: 100, refusal: "100 outputs", input: func(n int) job {
		return checking("define: {%s}\noutputs: [%s]", series(n, "a#: integral(u^#)", ", "), series(n, "a#", ", "))
	}},
	{name: "nested integrals", most: 4, refusal: "nested more than 4", input: func(n int) job {
		return forced(nested(n, "integral(sin(s# + $), s#, 0, 1)", "u(x = s1)"), "")
	}},
	{name: "axes of an integral", most: 200, refusal: "200 axes", input: func(n int) job { return cube(n, "lap(u) = integral(u)") }},
	{name: "axes of a weak loss", most: 4, refusal: "at most 4 axes", input: func(n int) job {
		return cube(n, "lap(u) = 1").running("check p.yaml --set train.loss=weak")
	}},
	{name: "materials", most: 32, refusal: "32", input: func(n int) job {
		return checking("equations: [u_t = dx((1 + %s)*u_x)]", series(n-1, "(x > #/40)", " + "))
	}},
	{name: "parts of a shape", most: 1000, refusal: "1000 parts", input: func(n int) job {
		return perforated(n - 1)
	}},
}

var growths = []growth{
	{"terms of a sum", 20_000, func(n int) job { return forced(series(n, "sin(#*x)/#", " + "), "") }},
	{"nonlinear terms", 4000, func(n int) job { return forced(series(n, "sin(#*u)", " + "), "") }},
	{"steps in a source", 2000, func(n int) job { return forced(series(n, "(x > #/2001)", " + "), "") }},
	{"kinks in initial data", 2000, func(n int) job {
		return checking("conditions: {boundary: u_x = 0, t = 0: u = %s}", series(n, "abs(x - #/2001)", " + "))
	}},
	{"pulses in a source", 1000, func(n int) job { return forced(series(n, "exp(-1e6*(x - #/1001)^2)", " + "), "") }},
	{"integrals in a sum", 400, func(n int) job { return forced(series(n, "integral(u*sin(#*x))", " + "), "") }},
	{"values at places", 1000, func(n int) job { return forced(series(n, "u(x = #/1001)", " + "), "") }},
	{"constants", 80_000, func(n int) job { return checking("constants: {%s}", series(n, "c#: #", ", ")) }},
	{"annealed constants", 2000, func(n int) job {
		return forced(series(n, "c#", " + "), fmt.Sprintf("constants: {%s}", series(n, "c#: {value: 1, anneal_from: 2}", ", ")))
	}},
	{"definitions in order", 20_000, func(n int) job {
		return forced(fmt.Sprint("a", n), fmt.Sprintf("define: {a0: x, %s}", series(n, "a#: sin(a@)", ", ")))
	}},
	{"shared definitions", 400, func(n int) job {
		return forced(fmt.Sprintf("dx(a%d)", n), fmt.Sprintf("define: {a0: u, %s}", series(n, "a#: sin(a@)*cos(a@)", ", ")))
	}},
	{"arguments of a function", 40_000, func(n int) job { return checking("define:\n  ? f(%s)\n  : 1", series(n, "a#", ", ")) }},
	{"entries of a vector", 200_000, func(n int) job { return forced("sum(v)", fmt.Sprintf("constants: {v: [%s]}", series(n, "#", ", "))) }},
	{"conditions at points", 2000, func(n int) job {
		return checking("conditions: {t = 0: u = 0, boundary: u = 0, %s}", series(n, "x = #/2001 and t = 1: u = #", ", "))
	}},
	{"conditions along a side", 1000, func(n int) job {
		return checking("conditions: {boundary: u_x = 0, %s}", series(n, fmt.Sprintf("t = 0 and @/%d < x < #/%[1]d: u = #", n), ", "))
	}},
	{"scalar axes", 400, func(n int) job {
		return checking("domain: {%s}\nequations: [lap(u) = u^3]\nconditions: {boundary: u = 1}", series(n, "a#: [0, 1]", ", "))
	}},
	{"parameters", 2000, func(n int) job {
		return forced(series(n, "k#", " + "), fmt.Sprintf("parameters: {%s}", series(n, "k#: [0, 1]", ", ")))
	}},
	{"couplings of unknowns", 40_000, func(n int) job {
		return system(root(n), "dt(u#) = -u#*("+series(root(n), "u#", " + ")+")")
	}},
	{"orders in ten axes", 8, func(n int) job { return cube(10, nested(n/2, "lap($)", "u")+" = 1") }},
	{"orders of a product", 12, func(n int) job { return forced(fmt.Sprintf("diff(exp(sin(u*x))/(1 + u^2), x, %d)", n), "") }},
	{"features", 8000, func(n int) job { return checking("network: {features: [%s]}", series(n, "sin(#*x)", ", ")) }},
	{"stages", 20_000, func(n int) job {
		return checking("train: {stages: [%s]}", series(n, "{optimizer: adam, steps: #}", ", "))
	}},
	{"references", 8000, func(n int) job { return checking("reference: [%s]", series(n, "{u: #, at: {x: 0.5, t: 1/#}}", ", ")) }},
	{"holes in a plate", 400, perforated},
	{"named shapes", 8000, func(n int) job { return checking("shapes: {%s}", series(n, `s#: "disk([0, 0], #)"`, ", ")) }},
	{"corners of a polygon", 8000, func(n int) job {
		return shaped("x, y", "polygon("+series(n, fmt.Sprintf("[cos(2*pi*#/%d), sin(2*pi*#/%[1]d)]", n), ", ")+")")
	}},
	{"points of an outline", 200_000, func(n int) job { return shaped("x, y", `file("s.csv")`).with("s.csv", circle(n)) }},
	{"rows of data", 1_000_000, func(n int) job { return checking("data: d.csv").with("d.csv", rows("x,t,u\n", n, "0.#,0.7#,1.#\n")) }},
	{"columns of data", 100_000, func(n int) job {
		return checking("data: d.csv").with("d.csv", rows("x,t,u,"+series(n, "c#", ",")+"\n", 3, "0.#,0.#,1"+strings.Repeat(",1", n)+"\n"))
	}},
	{"titles above a table", 100_000, func(n int) job {
		return checking("data: d.csv").with("d.csv", rows(strings.Repeat(strings.Repeat("x ", n/100)+"\n", 190)+"x,t,u\n", 3, "0.#,0.#,1\n"))
	}},
	{"components to print", 40_000, func(n int) job { return job{}.running("eval run --at k=1,t=1 --grid x=20 u*eye(%d)", root(n)) }},
	{"quantiles", 4000, func(n int) job {
		return job{}.running("stats run u --at x=0.5,t=0.1 --samples 4096 --quantiles %s", series(n, "0.#", ","))
	}},
	{"cells to march", 4_000_000, advecting},
	{"points to print", 2_000_000, func(n int) job { return job{}.running("eval run --at k=1 --grid t=100,x=%d", n/100) }},
	{"points to export", 2_000_000, func(n int) job { return job{}.running("export run -o u.npz --at k=1,t=1 --grid x=%d", n) }},
	{"points to plot", 1_000_000_000, func(n int) job { return job{}.running("plot run -o u.png --at k=1 --grid t=%d,x=%[1]d", root(n)) }},
	{"expressions to print", 4000, func(n int) job { return job{}.running("eval run --at k=1,t=1,x=0.5 %s", series(n, "u*#", " ")) }},
}
