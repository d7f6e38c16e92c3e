package export

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/portable"
	"github.com/gridless-pde/gridless/internal/runfolder"
)

// Options says what to export. The zero value is the unknowns, and for a format of values the grid of solution.csv.
type Options struct {
	// Expressions are those of Model.Columns.
	Expressions []string
	// Points is for the formats of values only.
	Points gridless.Selection
	// Name prefixes the symbols of a .c file, and is the package of a .go file. By default it follows the file's name.
	Name string
}

// Summary says what was written.
type Summary struct {
	Format  string   `json:"format"`
	Columns []string `json:"columns"`
	// Points counts those of a format of values, and Outside those of them that are not in the domain.
	Points  int `json:"points"`
	Outside int `json:"outside"`
	// Warnings are those of Model.Warnings.
	Warnings []string `json:"warnings,omitempty"`
}

// format is a row of the table of formats. It has either values or program.
type format struct {
	extension string
	values    func(w io.Writer, t *table) error
	program   func(w io.Writer, p *gridless.Program, name string) error
	// isMesh says that the points need every axis, even one that no column depends on.
	isMesh bool
}

var formats = []format{
	{extension: ".csv", values: writeCSV},
	{extension: ".npz", values: writeNPZ},
	{extension: ".nc", values: writeNetCDF},
	{extension: ".vtu", values: writeVTU, isMesh: true},
	{extension: ".onnx", program: func(w io.Writer, p *gridless.Program, _ string) error { return portable.WriteONNX(w, p) }},
	{extension: ".py", program: portable.Python.Write},
	{extension: ".c", program: portable.C.Write},
	{extension: ".go", program: portable.Go.Write},
}

// Formats lists the extensions that can be written.
func Formats() (extensions []string) {
	for _, f := range formats {
		extensions = append(extensions, f.extension)
	}
	return extensions
}

// File writes the format that the path's extension names. If it fails or is cancelled, an earlier file stays whole.
func File(ctx context.Context, path string, m *gridless.Model, o Options) (*Summary, error) {
	j, err := prepare(path, m, o, filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	if err := runfolder.Replace(path, func(w io.Writer) error { return j.write(ctx, w) }); err != nil {
		return nil, err
	}
	return &j.Summary, nil
}

// Write is File for a stream. The name is that of a file, or just an extension such as ".npz".
// Columns that have to wait their turn do so in the system's folder for temporary files.
func Write(ctx context.Context, w io.Writer, name string, m *gridless.Model, o Options) (*Summary, error) {
	j, err := prepare(name, m, o, "")
	if err != nil {
		return nil, err
	}
	buffer := bufio.NewWriterSize(w, 1<<16)
	if err := cmp.Or(j.write(ctx, buffer), buffer.Flush()); err != nil {
		return nil, err
	}
	return &j.Summary, nil
}

// job is an export whose input has been checked.
type job struct {
	Summary
	format
	// It has either a table, or code and its name.
	table *table
	code  *gridless.Program
	name  string
}

func prepare(path string, m *gridless.Model, o Options, scratch string) (j *job, err error) {
	extension := filepath.Ext(path)
	i := slices.IndexFunc(formats, func(f format) bool { return strings.EqualFold(f.extension, extension) })
	if i < 0 {
		return nil, mistake("%q names no format; end it in one of %s", path, strings.Join(Formats(), " "))
	}
	columns, err := m.Columns(o.Expressions...)
	if err != nil {
		return nil, err
	}
	j = &job{Summary: Summary{Format: formats[i].extension, Columns: columns.Labels()}, format: formats[i]}
	if j.name, err = symbolName(o.Name, strings.TrimSuffix(filepath.Base(path), extension), j.extension); err != nil {
		return nil, err
	}
	if j.program != nil {
		if o.Points.At != "" || o.Points.Grid != "" || o.Points.Table != nil {
			return nil, mistake("a %s file evaluates the solution anywhere, and holds no points; leave out --at, --grid and --points", j.extension)
		}
		j.Warnings = columns.Warnings()
		j.code, err = columns.Program()
		return j, err
	}
	choose := columns.Points
	if j.isMesh {
		choose = m.Points
	}
	points, err := choose(o.Points)
	if err != nil {
		return nil, err
	}
	if columns, err = columns.Without(points.Omitted()...); err != nil {
		return nil, err
	}
	j.table, j.Points, j.Warnings = newTable(m, columns, points, scratch), points.Len(), m.Warnings(columns, points)
	return j, nil
}

func (j *job) write(ctx context.Context, w io.Writer) error {
	w = cancellable{ctx, w}
	if j.table == nil {
		err := j.program(w, j.code, j.name)
		if _, unsupported := err.(portable.UnsupportedError); unsupported {
			return gridless.AsMistake(err)
		}
		return err
	}
	defer j.table.close()
	err := j.values(w, j.table)
	j.Outside = j.table.outside
	return err
}

// cancellable fails once its context is done.
type cancellable struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellable) Write(data []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.w.Write(data)
}

func mistake(format string, args ...any) error {
	return gridless.AsMistake(fmt.Errorf(format, args...))
}
