package model

import (
	"bytes"
	"encoding/json"
	"maps"
	"strconv"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// A model file is refused, or else evaluates and saves to a file that opens. No changed file
// would get past the checksum, so a description is sealed with sound tensors.
func FuzzModelFile(f *testing.F) {
	stored, tensors := twoPieces().store()
	description, _ := json.Marshal(stored)
	f.Add(description)
	for _, text := range []string{
		`{domain: {t: [0, 1]}, parameters: {k: {values: [1, 2]}}, unknowns: [u], fit: {c: 1}, equations: [u_t = c*k*u(t = t - 1)], conditions: {t < 0: u = 1, t = 1: u = 2}}`,
		`{domain: {x: [0, 1], t: [0, 1]}, unknowns: [u, p], constants: {A: [[1, 2], [3, 4]]}, define: {"f(a)": a^2}, tables: {g: {file: profile.csv}}, equations: [u_t = f(p), p_t = 1], conditions: {t = 0: [u = 1, p = 0]}}`,
		`{shapes: {hole: "disk([0, 0], 0.5)", plate: "polygon([-1, -1], [1, -1], [0, 2]) - hole"}, domain: {"x, y": plate}, unknowns: [u, p], equations: [lap(u) = p, lap(p) = 1], conditions: {boundary: [u = 0, p = 0]}}`,
	} {
		p, err := problem.Read("p.yaml", []byte(text), "../problem/testdata", nil)
		if err != nil {
			f.Fatal(err)
		}
		stored.Names, stored.storedShapes = p.Names, storeShapes(p.Names)
		if p.Axes[0].Role != problem.Time && p.Axes[1].Role != problem.Time {
			stored.Pieces = stored.Pieces[:1]
		}
		description, _ = json.Marshal(stored)
		f.Add(description)
	}
	var whole bytes.Buffer
	if err := twoPieces().Save(&whole); err != nil {
		f.Fatal(err)
	}
	f.Add(whole.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		file := bytes.NewBuffer(data)
		if bytes.HasPrefix(data, []byte("{")) {
			a := &archive{map[string]string{formatKey: strconv.Itoa(Format), modelKey: string(data)}, maps.Clone(tensors)}
			maps.DeleteFunc(a.tensors, func(name string, _ tensor) bool { return !bytes.Contains(data, []byte(name)) })
			a.metadata[checksumKey], file = a.checksum(), new(bytes.Buffer)
			if err := a.write(file); err != nil {
				t.Fatal(err)
			}
		}
		m, err := Load(file)
		if err != nil {
			if !strings.Contains(err.Error(), "model") {
				t.Fatalf("the error %q does not say what is wrong", err)
			}
			return
		}
		if _, err := Load(bytes.NewReader(saved(t, m))); err != nil {
			t.Fatal("cannot open the model again:", err)
		}
		evaluateAll(t, m)
	})
}

func evaluateAll(t *testing.T, m *Model) {
	var formulas []*expr.Node
	var point []float64
	for _, a := range m.Names.Axes {
		point = append(point, Middle(a))
	}
	texts := []string{m.Names.Unknowns[0], "diff(" + m.Names.Unknowns[0] + ", " + m.Names.Axes[0].Name + ")"}
	for _, d := range m.Names.Defines {
		texts = append(texts, d.Name, d.Name+"(1)")
	}
	for _, table := range m.Names.Tables {
		texts = append(texts, table.Name)
	}
	for _, text := range texts {
		components, _, _ := m.Names.Expression(text)
		formulas = append(formulas, components...)
	}
	f, err := m.Compile(formulas...)
	if err != nil {
		t.Fatal(err)
	}
	f.Eval(make([]float64, len(formulas)), point)
}
