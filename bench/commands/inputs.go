package main

import (
	"bufio"
	"cmp"
	"embed"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"text/template"
)

//go:embed problems
var problemFiles embed.FS

// problems are templates of their size.
var problems = template.Must(template.New("").Funcs(template.FuncMap{"next": func(i int) int { return i + 1 }}).ParseFS(problemFiles, "problems/*"))

// inputName matches one such as chain-20.yaml, which tells how to make the file.
var inputName = regexp.MustCompile(`([a-z]+)-(\d+)\.([a-z]+)`)

// provide makes the inputs that a text names, unless they exist. They are streamed,
// since a process starts with the peak memory of its parent.
func (b *bench) provide(text string) error {
	for _, match := range inputName.FindAllStringSubmatch(text, -1) {
		if _, err := os.Stat(b.command.Path(match[0])); err == nil {
			continue
		}
		size, _ := strconv.Atoi(match[2]) // it is all digits
		if err := b.make(match[0], match[1], size, match[3]); err != nil {
			return fmt.Errorf("making %s: %w", match[0], err)
		}
	}
	return nil
}

func (b *bench) make(file, name string, size int, extension string) error {
	stem := strings.TrimSuffix(file, extension)
	switch extension {
	case "out":
		return b.derive("solve", stem+"yaml", file)
	case "onnx":
		return b.derive("export", stem+"out", file)
	case "yaml":
		var text strings.Builder
		if err := problems.ExecuteTemplate(&text, name+".yaml", size); err != nil {
			return err
		}
		return cmp.Or(b.provide(text.String()), os.WriteFile(b.command.Path(file), []byte(text.String()), 0o666))
	}
	created, err := os.Create(b.command.Path(file))
	if err != nil {
		return err
	}
	w := bufio.NewWriter(created)
	generators[name](w, size) // Flush reports an error
	return cmp.Or(w.Flush(), created.Close())
}

func (b *bench) derive(verb, from, to string) error {
	if err := b.provide(from); err != nil {
		return err
	}
	return errorOf(b.timeCommand(verb + " " + from + " -o " + to))
}

var generators = map[string]func(w io.Writer, size int){"cooling": writeTemperatures, "ring": writeRing, "request": writeRequest}

// writeTemperatures samples a solution of u_t = 0.05*u_xx - 0.6*u, with noise.
func writeTemperatures(w io.Writer, rows int) {
	random := rand.New(rand.NewPCG(1, 2))
	fmt.Fprintln(w, "x,t,u")
	for range rows {
		x, t, u := random.Float64(), random.Float64(), 0.005*random.NormFloat64()
		for _, k := range []float64{math.Pi, 2 * math.Pi, 3 * math.Pi} {
			u += math.Pi / k * math.Sin(k*x) * math.Exp(-(0.05*k*k+0.6)*t)
		}
		fmt.Fprintf(w, "%.8g,%.8g,%.8g\n", x, t, u)
	}
}

// writeRequest writes one for serve.
func writeRequest(w io.Writer, count int) {
	fmt.Fprintf(w, "{\"expressions\": [], \"points\": %d}\n", count)
	var number [8]byte
	for i := range 2 * count {
		w.Write(binary.LittleEndian.AppendUint64(number[:0], math.Float64bits(float64(i)/float64(2*count))))
	}
}

// writeRing writes a torus as a binary STL.
func writeRing(w io.Writer, triangles int) {
	const across, tube = 200, 0.3
	around := triangles / 2 / across
	w.Write(binary.LittleEndian.AppendUint32(make([]byte, 80), uint32(2*across*around)))
	var record [50]byte
	add := func(corners ...[2]int) {
		filled := record[:12] // the normal stays 0
		for _, c := range corners {
			y, x := math.Sincos(2 * math.Pi * float64(c[0]%around) / float64(around))
			z, out := math.Sincos(2 * math.Pi * float64(c[1]%across) / across)
			for _, coordinate := range []float64{x * (1 + tube*out), y * (1 + tube*out), tube * z} {
				filled = binary.LittleEndian.AppendUint32(filled, math.Float32bits(float32(coordinate)))
			}
		}
		w.Write(record[:])
	}
	for i := range around {
		for j := range across {
			add([2]int{i, j}, [2]int{i + 1, j}, [2]int{i + 1, j + 1})
			add([2]int{i, j}, [2]int{i + 1, j + 1}, [2]int{i, j + 1})
		}
	}
}
