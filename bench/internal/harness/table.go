package harness

import (
	"bufio"
	"bytes"
	"cmp"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/table"
)

// Table is columns of numbers from which a benchmark makes a file of data.
type Table struct {
	Names   []string
	Columns map[string][]float64
}

// ReadTable reads some columns of a file, or all.
func ReadTable(path string, names ...string) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	t, err := table.Read(path, file, names)
	if err != nil {
		return nil, err
	}
	if names == nil {
		names = t.Header
	}
	return &Table{names, t.Columns}, nil
}

// Tabulate returns a model's axes and unknowns on a grid, such as "x=64,t=51".
func Tabulate(m *gridless.Model, grid string) (*Table, error) {
	points, err := m.Points(gridless.Selection{Grid: grid})
	if err != nil {
		return nil, err
	}
	columns, err := m.Columns()
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if _, err := columns.WriteCSV(&text, points); err != nil {
		return nil, err
	}
	t, err := table.Read("grid", &text, nil)
	if err != nil {
		return nil, err
	}
	return &Table{t.Header, t.Columns}, nil
}

// Add appends a row, with a value for each of Names.
func (t *Table) Add(values ...float64) {
	if t.Columns == nil {
		t.Columns = map[string][]float64{}
	}
	for i, name := range t.Names {
		t.Columns[name] = append(t.Columns[name], values[i])
	}
}

// AddNoise adds normal noise of one standard deviation to some columns.
func (t *Table) AddNoise(deviation float64, seed uint64, names ...string) {
	t.addNoise(func([]float64) float64 { return deviation }, seed, names)
}

// AddRelativeNoise is AddNoise with a share of each column's own standard deviation.
func (t *Table) AddRelativeNoise(share float64, seed uint64, names ...string) {
	t.addNoise(func(column []float64) float64 { return share * stat.StdDev(column, nil) }, seed, names)
}

func (t *Table) addNoise(deviationOf func(column []float64) float64, seed uint64, names []string) {
	random := rand.New(rand.NewPCG(seed, 1))
	for _, name := range names {
		column, deviation := t.Columns[name], deviationOf(t.Columns[name])
		for i := range column {
			column[i] += deviation * random.NormFloat64()
		}
	}
}

// Write saves the columns of Names as CSV.
func (t *Table) Write(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	w.WriteString(strings.Join(t.Names, ",") + "\n")
	for row := range t.Columns[t.Names[0]] {
		line := w.AvailableBuffer()
		for _, name := range t.Names {
			line = append(strconv.AppendFloat(line, t.Columns[name][row], 'g', 10, 64), ',')
		}
		w.Write(append(line[:len(line)-1], '\n')) // Flush reports an error
	}
	return cmp.Or(w.Flush(), file.Close())
}
