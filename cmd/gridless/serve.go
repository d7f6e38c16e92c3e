package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
)

func serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve RUN",
		Short: "Evaluate a solution for another program, in binary arrays over standard input and output",
		Long: "Print a line of JSON that describes the model, and then answer requests until standard input ends.\n" +
			"The Python package works this way. docs/reference/file-formats.md has the protocol.",
		RunE: action(func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "-" {
				return misuse("name one run folder or model file")
			}
			model, err := gridless.Open(args[0])
			if err != nil {
				return err
			}
			s := &server{model: model, in: bufio.NewReader(os.Stdin), out: os.Stdout, compiled: map[string]*gridless.Columns{}}
			return s.serve()
		}),
	}
}

type server struct {
	model    *gridless.Model
	in       *bufio.Reader
	out      io.Writer
	compiled map[string]*gridless.Columns
	// idle holds the buffers for blocks of points.
	idle chan []float64
	// answers holds the values of each block. It grows as points arrive, and not by what a request announces.
	answers [][]float64
}

type request struct {
	Expressions []string `json:"expressions"`
	// Without names the axes whose coordinates only fill their place.
	Without []string `json:"without"`
	Points  int      `json:"points"`
}

func (s *server) serve() error {
	// A block is small enough for Eval to keep it on one core.
	const blockPoints, blockNumbers = 4000, 1 << 14
	axes, reply := s.model.Axes(), json.NewEncoder(s.out)
	s.idle = make(chan []float64, 2*runtime.GOMAXPROCS(0))
	for range cap(s.idle) {
		s.idle <- make([]float64, max(1, min(blockNumbers/len(axes), blockPoints))*len(axes))
	}
	err := reply.Encode(map[string]any{"title": s.model.Title(), "axes": axes, "unknowns": s.model.Unknowns()})
	for err == nil {
		var r request
		if line, err := s.in.ReadBytes('\n'); errors.Is(err, io.EOF) && len(line) == 0 {
			return nil
		} else if err != nil || json.Unmarshal(line, &r) != nil {
			return misuse(`a request is a line like {"expressions": ["u"], "points": 100}`)
		}
		columns, refusal := s.compile(r)
		if refusal != nil {
			err = reply.Encode(map[string]any{"mistake": refusal.Error()})
		} else if err = reply.Encode(map[string]any{"columns": columns.Labels()}); err == nil {
			err = s.evaluate(columns, r.Points, len(axes))
		}
	}
	return err
}

func (s *server) compile(r request) (*gridless.Columns, error) {
	const mostKept = 64
	key := strings.Join(append(r.Expressions, ""), shield)
	if s.compiled[key] == nil {
		columns, err := s.model.Columns(r.Expressions...)
		if err != nil {
			return nil, err
		}
		if len(s.compiled) == mostKept {
			clear(s.compiled)
		}
		s.compiled[key] = columns
	}
	if most := int(min(gridless.MaxGridPoints, gridless.Memory()/16)); r.Points < 0 || r.Points > most/len(s.compiled[key].Labels()) {
		return nil, fmt.Errorf("a request may ask for up to %.3g values", float64(most))
	}
	return s.compiled[key].Without(r.Without...)
}

// evaluate works on each block of points while it reads the next. It answers only
// when it has them all, so a client need not read and write at once.
func (s *server) evaluate(columns *gridless.Columns, count, axes int) error {
	width, blocks := len(columns.Labels()), 0
	var workers sync.WaitGroup
	for ; count > 0; blocks++ {
		buffer := <-s.idle
		rows := min(len(buffer)/axes, count)
		points := buffer[:rows*axes]
		if _, err := io.ReadFull(s.in, bytesOf(points)); err != nil {
			return misuse("the points of a request end early: %w", err)
		}
		if blocks == len(s.answers) {
			s.answers = append(s.answers, nil)
		}
		values := slices.Grow(s.answers[blocks][:0], rows*width)[:rows*width]
		s.answers[blocks], count = values, count-rows
		workers.Go(func() {
			_ = columns.Eval(values, points) // it only checks the sizes
			s.idle <- buffer
		})
	}
	workers.Wait()
	for _, values := range s.answers[:blocks] {
		if _, err := s.out.Write(bytesOf(values)); err != nil {
			return err
		}
	}
	return nil
}

// bytesOf shares the numbers' memory. Both ends of a pipe have one byte order.
func bytesOf(numbers []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), 8*len(numbers))
}
