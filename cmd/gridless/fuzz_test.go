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
