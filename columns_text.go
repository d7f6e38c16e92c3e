package gridless

import (
	"encoding/json"
	"io"
	"math"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/gridless-pde/gridless/internal/num"
)

// WriteCSV streams a table of the axes and the columns, with every digit. It returns how
// many points lie outside the domain; their cells are empty.
func (c *Columns) WriteCSV(w io.Writer, points *Points) (outside int, err error) {
	if c, err = c.over(points); err != nil {
		return 0, err
	}
	if _, err := w.Write(appendCSVHeader(nil, c.header(points))); err != nil {
		return 0, err
	}
	return c.writeRows(w, points, rowStyle{close: "\n"})
}

// WriteJSON is WriteCSV for {"columns": [...], "rows": [[...], ...]}, with null for all that is not a finite number.
func (c *Columns) WriteJSON(w io.Writer, points *Points) (outside int, err error) {
	if c, err = c.over(points); err != nil {
		return 0, err
	}
	header, _ := json.Marshal(c.header(points)) // strings always encode
	if _, err := io.WriteString(w, `{"columns": `+string(header)+`, "rows": [`); err != nil {
		return 0, err
	}
	if outside, err = c.writeRows(w, points, rowStyle{between: ",", open: "\n[", close: "]", missing: "null"}); err == nil {
		_, err = io.WriteString(w, "\n]}\n")
	}
	return outside, err
}

func (c *Columns) header(points *Points) (names []string) {
	for i, a := range c.model.Names.Axes {
		if !points.along[i].idle {
			names = append(names, a.Name)
		}
	}
	return append(names, c.labels...)
}

func appendCSVHeader(text []byte, names []string) []byte {
	for i, name := range names {
		if i > 0 {
			text = append(text, ',')
		}
		// A spreadsheet would run -u_x as a formula. In brackets it is text, and still the same expression.
		if strings.IndexAny(strings.TrimSpace(name), "=+-@") == 0 {
			name = "(" + name + ")"
		}
		if strings.ContainsAny(name, ",\"\r\n\t;") || name != strings.TrimSpace(name) {
			name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		}
		text = append(text, name...)
	}
	return append(text, '\n')
}

// rowStyle is the punctuation of rows. If missing is set it also stands for NaN and infinity.
type rowStyle struct{ between, open, close, missing string }

// batch is a run of rows that one goroutine evaluates and formats.
type batch struct {
	points, values []float64
	text           []byte
	// cells holds where the text of each of the points' coordinates starts and ends.
	cells   [][2]int32
	outside int
	ready   chan struct{}
}

// writeRows keeps a ring of batches in the works while it writes the oldest.
func (c *Columns) writeRows(w io.Writer, points *Points, style rowStyle) (outside int, err error) {
	const batchCells = 1 << 14
	rows := max(1, batchCells/(c.axes+len(c.labels)))
	batches := (points.count + rows - 1) / rows
	ring := make([]batch, min(batches, 2*runtime.GOMAXPROCS(0)))
	var workers sync.WaitGroup
	defer workers.Wait()
	start := func(i int) {
		b := &ring[i%len(ring)]
		b.ready = make(chan struct{})
		workers.Go(func() {
			b.points = points.Append(b.points[:0], i*rows, (i+1)*rows)
			c.format(b, points, style, i == 0)
			close(b.ready)
		})
	}
	for i := range ring {
		start(i)
	}
	for i := range batches {
		b := &ring[i%len(ring)]
		<-b.ready
		if _, err := w.Write(b.text); err != nil {
			return outside, err
		}
		if outside += b.outside; i+len(ring) < batches {
			start(i + len(ring))
		}
	}
	return outside, nil
}

func (c *Columns) format(b *batch, points *Points, style rowStyle, first bool) {
	rows, width := len(b.points)/c.axes, len(c.labels)
	b.values = num.Resized(b.values, rows*width)
	c.evalSerial(b.values, b.points)
	text := b.text[:0]
	b.outside, b.cells = 0, num.Resized(b.cells, len(b.points))
	periods := points.periods()
	cell := func(value float64, missing bool) {
		if missing || style.missing != "" && !num.Finite(value) {
			text = append(text, style.missing...)
		} else {
			text = appendNumber(text, value)
		}
		text = append(text, ',')
	}
	for row := range rows {
		if row > 0 || !first {
			text = append(text, style.between...)
		}
		text = append(text, style.open...)
		point := b.points[row*c.axes:][:c.axes]
		for axis, x := range point {
			if points.along[axis].idle {
				continue
			}
			// A grid repeats its coordinates, and to copy one is far quicker than to format it.
			at, start := row*c.axes+axis, len(text)
			if earlier := at - periods[axis]*c.axes; earlier >= 0 && math.Float64bits(b.points[earlier]) == math.Float64bits(x) {
				text = append(text, text[b.cells[earlier][0]:b.cells[earlier][1]]...)
			} else {
				cell(x, math.IsNaN(x))
			}
			b.cells[at] = [2]int32{int32(start), int32(len(text))}
		}
		outside := math.IsNaN(b.values[row*width]) && !c.model.Contains(point)
		if outside {
			b.outside++
		}
		for _, value := range b.values[row*width:][:width] {
			cell(value, outside)
		}
		text = append(text[:len(text)-1], style.close...)
	}
	b.text = text
}

// appendNumber writes the shortest text that reads back as the same float64.
func appendNumber(text []byte, value float64) []byte {
	if size := math.Abs(value); 1e-4 <= size && size < 1e15 {
		return strconv.AppendFloat(text, value, 'f', -1, 64)
	}
	return strconv.AppendFloat(text, value, 'g', -1, 64)
}
