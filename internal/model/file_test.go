package model

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
)

func saved(t *testing.T, m *Model) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := m.Save(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// resealed gives a changed model a sound checksum, as a faulty program that wrote the format would.
func resealed(t *testing.T, stored storedModel, tensors map[string]tensor) []byte {
	t.Helper()
	var file bytes.Buffer
	a, err := pack(stored, tensors)
	if err != nil || a.write(&file) != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func expectError(t *testing.T, file []byte, cause string) {
	t.Helper()
	if _, err := Load(bytes.NewReader(file)); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want an error with %q", err, cause)
	}
}

func TestRoundTrip(t *testing.T) {
	file := saved(t, twoPieces())
	m, err := Load(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	checkValues(t, m, 100)
	if !bytes.Equal(saved(t, m), file) {
		t.Error("a loaded model saves to other bytes")
	}
}

// The golden file is never written again: every later version must read it.
func TestFormat1(t *testing.T) {
	file, err := os.ReadFile("testdata/format1.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	m, err := Load(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	if checkValues(t, m, 100); m.Title != "Two pieces" {
		t.Errorf("the title is %q", m.Title)
	}
}

func TestTruncated(t *testing.T) {
	file := saved(t, twoPieces())
	for length := range file {
		expectError(t, file[:length], "truncated")
	}
}

func TestAnyFlippedBitIsNoticed(t *testing.T) {
	file := saved(t, twoPieces())
	for i := range file {
		changed := bytes.Clone(file)
		changed[i] ^= 1 << (i % 8)
		// JSON keys are read in any letter case, so a flip may leave the model as it was.
		if m, err := Load(bytes.NewReader(changed)); err == nil && !bytes.Equal(saved(t, m), file) {
			t.Fatalf("a flip in byte %d changes the model unnoticed", i)
		}
	}
}

func TestForeignFiles(t *testing.T) {
	withHeader := func(header string) []byte {
		return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	}
	file := saved(t, twoPieces())
	expectError(t, []byte("title: a problem file\n"), "not a model file")
	expectError(t, withHeader(`{}`), "not a model of Gridless")
	expectError(t, append(bytes.Clone(file), 0), "more bytes follow")
	expectError(t, bytes.Replace(file, []byte(`format":"2"`), []byte(`format":"3"`), 1), "has format 3")
	expectError(t, bytes.Replace(file, []byte("F64"), []byte("F32"), 1), "not F64")
	expectError(t, bytes.Replace(file, []byte("Two"), []byte("Ten"), 1), "checksum")

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	expectError(t, withHeader(`{"__metadata__":{"gridless.format":"1"},"a":{"dtype":"F64","shape":[1000000000],"data_offsets":[0,8000000000]}}`), "truncated")
	expectError(t, append(binary.LittleEndian.AppendUint64(nil, maxHeader), '{'), "truncated")
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<20 {
		t.Errorf("two tiny files took %d bytes to refuse", after.TotalAlloc-before.TotalAlloc)
	}
}

func TestInconsistentModels(t *testing.T) {
	const bias = "piece0.net0.layer0.bias"
	for cause, change := range map[string]func(*storedModel, map[string]tensor){
		"0 pieces":           func(m *storedModel, _ map[string]tensor) { m.Pieces = nil },
		"has the range":      func(m *storedModel, _ map[string]tensor) { m.Names.Axes[0].Hi = -1 },
		"names, constants":   func(m *storedModel, _ map[string]tensor) { m.Names.Unknowns[0] = "=cmd()" },
		"no positive length": func(m *storedModel, _ map[string]tensor) { m.Pieces[0].Lengths = nil },
		"has the shape":      func(m *storedModel, _ map[string]tensor) { m.Pieces[0].Networks[0][0].Units = 1 << 40 },
		"not earlier layers": func(m *storedModel, _ map[string]tensor) { m.Pieces[0].Networks[0][1].Sources[0] = 2 },
		"called but missing": func(m *storedModel, _ map[string]tensor) { m.Pieces[1].Calls[0].Network = 1 },
		"0 formulas for 2":   func(m *storedModel, _ map[string]tensor) { m.Pieces[1].Unknowns = expr.Stored{} },
		"index 0, which is":  func(m *storedModel, _ map[string]tensor) { m.Pieces[0].Unknowns.Nodes[0] = expr.StoredNode{Op: "slot"} },
		`operation ""`:       func(m *storedModel, _ map[string]tensor) { m.Pieces[0].Unknowns.Nodes[0] = expr.StoredNode{} },
		`bias" is missing`:   func(_ *storedModel, all map[string]tensor) { delete(all, bias) },
		"not finite":         func(_ *storedModel, all map[string]tensor) { all[bias].values[0] = math.NaN() },
		"belong to no layer": func(_ *storedModel, all map[string]tensor) { all["spare"] = all[bias] },
	} {
		stored, tensors := twoPieces().store()
		change(&stored, tensors)
		expectError(t, resealed(t, stored, tensors), cause)
	}
}

// Whatever number of the description is wrong, the model is refused or else evaluates.
func TestWrongNumbersNeverPanic(t *testing.T) {
	original, _ := twoPieces().store()
	description, _ := json.Marshal(original)
	refused := 0
	for _, span := range regexp.MustCompile(`\d+`).FindAllIndex(description, -1) {
		for _, number := range []string{"-1", "0", "1", "2", "5", "4000000000000"} {
			var stored storedModel
			if json.Unmarshal([]byte(string(description[:span[0]])+number+string(description[span[1]:])), &stored) != nil {
				continue
			}
			_, tensors := twoPieces().store()
			if m, err := Load(bytes.NewReader(resealed(t, stored, tensors))); err != nil {
				refused++
			} else {
				compileText(t, m, "[u_xx, p_t]").Eval(make([]float64, 4), []float64{0, 0.5, 0, 1.5})
			}
		}
	}
	if refused == 0 {
		t.Error("nothing was refused")
	}
}
