package main

import (
	"archive/zip"
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"
)

var fileLimits = []limit{
	{name: "rows of text", most: 50_000_000, refusal: "50 million rows", heavy: true, input: func(n int) job {
		return checking("data: d.csv").with("d.csv", rows("x,t,u\n", n, "1,1,1\n"))
	}},
	{name: "rows of an npz file", most: 50_000_000, refusal: "50 million rows", heavy: true, input: func(n int) job {
		return checking("data: d.npz").with("d.npz", arrays(n, "x", "t", "u"))
	}},
	{name: "rows of tables", most: 2_000_000, refusal: "2 million rows", input: func(n int) job {
		return forced("g(1 + x)", "tables: {g: g.csv}").with("g.csv", rows("s,g\n", n, "#,1\n"))
	}},
	{name: "entries of a matrix", most: 2_000_000, refusal: "2000000 numbers", input: func(n int) job {
		return checking("constants: {v: {file: v.csv}}").with("v.csv", rows("", n, "1\n"))
	}},
	{name: "entries of data", most: 1000, refusal: "1000 entries", input: func(n int) job {
		return checking("data: [%s]", series(n, "d.csv", ", ")).with("d.csv", rows("x,t,u\n", 9, "0.#,0.#,1\n"))
	}},
	{name: "candidates", most: 200, refusal: "200 candidates", input: func(n int) job {
		return checking("data: d.csv\ncandidates: [%s]", series(n, "sin(#*u)", ", ")).with("d.csv", rows("x,t,u\n", 9, "0.#,0.#,1\n"))
	}},
	{name: "segments of an outline", most: 5_000_000, refusal: "5 million", heavy: true, input: func(n int) job {
		return shaped("x, y", `file("s.csv")`).with("s.csv", circle(n))
	}},
	{name: "bytes of a shape", most: 1 << 30, refusal: "1 GiB", heavy: true, input: func(n int) job {
		const square = `{"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 1]]]}`
		spaces := n - len(square)
		return shaped("x, y", `file("s.json")`).with("s.json", rows(square+strings.Repeat(" ", spaces%1024), spaces/1024, strings.Repeat(" ", 1024)))
	}},
	{name: "triangles", most: 5_000_000, refusal: "5 million", heavy: true, input: func(n int) job {
		return shaped("x, y, z", `file("s.stl")`).with("s.stl", torus(n))
	}},
}

var commandLimits = []limit{
	{name: "side of a grid, for 1e9 points", most: 1000, refusal: "1e9 points", heavy: true, input: func(n int) job {
		return job{}.running("plot run -o u.png --grid x=1000,t=1000,k=%d", n)
	}},
	{name: "expressions of a plot", most: 24, refusal: "at most 24", heavy: true, input: func(n int) job {
		return job{}.running("plot run -o u.png --at k=1,t=1 %s", series(n, "u*#", " "))
	}},
	{name: "frames", most: 500, refusal: "500 frames", heavy: true, input: func(n int) job { return job{}.running("plot run -o u.gif --at k=1 --grid x=50,t=%d", n) }},
	{name: "dots an inch", most: 600, refusal: "600", input: func(n int) job { return job{}.running("plot run -o u.png --at k=1 --dpi %d", n) }},
	{name: "samples", most: 1 << 24, refusal: "16777216", heavy: true, input: func(n int) job { return job{}.running("stats run u --at x=0.5,t=0.1 --samples %d", n) }},
	{name: "points of statistics", most: 100_000, refusal: "100,000", heavy: true, input: func(n int) job {
		return job{}.running("stats run u --at t=0.1 --grid x=%d --samples 64", n)
	}},
	{name: "cells", most: 10_000_000, refusal: "10000000", input: advecting},
	{name: "threads", most: 1024, refusal: "1024", input: func(n int) job { return checking("").running("check p.yaml --threads %d", n) }},
}

func root(n int) int { return int(math.Sqrt(float64(n))) }

func circle(points int) func(*bufio.Writer) {
	return func(w *bufio.Writer) {
		w.WriteString("x,y\n")
		for i := range points {
			y, x := math.Sincos(2 * math.Pi * float64(i) / float64(points))
			fmt.Fprintf(w, "%.15f,%.15f\n", x, y)
		}
	}
}

// torus is a binary STL file, which is closed if the count is a multiple of 2000.
func torus(triangles int) func(*bufio.Writer) {
	const around = 1000
	along := triangles / 2 / around
	return func(w *bufio.Writer) {
		w.Write(binary.LittleEndian.AppendUint32(make([]byte, 80), uint32(triangles)))
		for k := range triangles {
			i, j, record := k/2/around, k/2%around, append(w.AvailableBuffer(), make([]byte, 12)...)
			for _, corner := range [][2]int{{i, j}, {i + k%2, j + 1 - k%2}, {i + 1, j + 1}} {
				sinA, cosA := math.Sincos(2 * math.Pi * float64(corner[0]%along) / float64(along))
				sinB, cosB := math.Sincos(2 * math.Pi * float64(corner[1]%around) / around)
				for _, x := range []float64{(2 + cosB) * cosA, (2 + cosB) * sinA, sinB} {
					record = binary.LittleEndian.AppendUint32(record, math.Float32bits(float32(x)))
				}
			}
			w.Write(append(record, 0, 0))
		}
	}
}

// arrays is an npz file of zeros, which is tiny.
func arrays(length int, names ...string) func(*bufio.Writer) {
	return func(w *bufio.Writer) {
		archive := zip.NewWriter(w)
		defer archive.Close()
		for _, name := range names {
			member, _ := archive.Create(name + ".npy") // it fails only if w does
			header := fmt.Sprintf("{'descr': '|u1', 'fortran_order': False, 'shape': (%d,), }\n", length)
			member.Write(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header))))
			io.WriteString(member, header)
			for zeros, left := make([]byte, 1<<16), length; left > 0; left -= len(zeros) {
				member.Write(zeros[:min(left, len(zeros))])
			}
		}
	}
}
