package main

import (
	"bufio"
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless"
)

// The flags that select points give a mistake or finite points, and the server answers a request or ends with a mistake.
func FuzzRequests(f *testing.F) {
	model, err := gridless.Open("../../internal/model/testdata/format1.safetensors")
	if err != nil {
		f.Fatal(err)
	}
	point := strings.Repeat("\x00\x00\x00\x00\x00\x00\xe0\x3f", 2)
	f.Add("x=pi/4,t=0.1", "", `{"expressions": ["u_x", "[u, p]"], "points": 1}`+"\n"+point)
	f.Add("t=max(1, 2)", "x=2^4", `{"expressions": ["x"], "without": ["t"], "points": 2}`+"\n"+point+point+"{}\n")
	f.Add("", "x=201, t=1e3", `{"expressions": ["mean(u)"], "points": 100000000}`+"\n")
	f.Fuzz(func(t *testing.T, at, grid, requests string) {
		if strings.Contains(at+grid+requests, "file") {
			t.Skip("it may name any file")
		}
		points, err := model.Points(gridless.Selection{At: at, Grid: grid})
		if err == nil {
			last := points.Append(nil, points.Len()-1, points.Len())
			if points.Len() > gridless.MaxGridPoints || len(last) != len(model.Axes()) || slices.ContainsFunc(last, func(x float64) bool { return math.IsNaN(x - x) }) {
				t.Fatalf("the last of %d points is %v", points.Len(), last)
			}
		} else if !gridless.IsMistake(err) {
			t.Fatal(err)
		}
		var replies bytes.Buffer
		s := &server{model: model, in: bufio.NewReader(strings.NewReader(requests)), out: &replies, compiled: map[string]*gridless.Columns{}}
		err = s.serve()
		if exit, _ := errors.AsType[exitError](err); err != nil && exit.code != exitMistake {
			t.Fatal(err)
		}
		if lines := bytes.Count(replies.Bytes(), []byte("\n")); err == nil && requests != "" && lines < 2 {
			t.Fatal("a request has no answer")
		}
		if len(s.answers) > len(requests) {
			t.Fatalf("%d bytes of requests reserved %d blocks", len(requests), len(s.answers))
		}
	})
}

// A distribution under --vary gives a mistake, or statistics of the axis itself that lie within its range.
func FuzzDistributions(f *testing.F) {
	model, err := gridless.Open("../../internal/model/testdata/format1.safetensors")
	if err != nil {
		f.Fatal(err)
	}
	for _, law := range append(gridless.Distributions(), "normal(0.5, 0.1)", "uniform(1/4, 1/2)", "lognormal(-1, 0.1)") {
		f.Add("t=" + law)
	}
	f.Fuzz(func(t *testing.T, vary string) {
		if strings.Contains(vary, "file") {
			t.Skip("it may name any file")
		}
		options := gridless.StatsOptions{Vary: []string{vary}, Points: gridless.Selection{At: "x=0.5"}, Samples: 64, Truncate: true}
		s, err := model.Stats(t.Context(), "t", options)
		if err != nil {
			if !gridless.IsMistake(err) {
				t.Fatal(err)
			}
			return
		}
		if axis, mean := model.Axes()[1], float64(s.Points[0].Mean); !(axis.Lo-1e-9 <= mean && mean <= axis.Hi+1e-9) {
			t.Fatalf("the mean of t is %g", mean)
		}
	})
}
