package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/csv"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var program = file{name: "gridless", data: []byte("machine code"), executable: true}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTarKeepsNamesContentAndModes(t *testing.T) {
	files := within("top", []file{program, {name: "docs/a.md", data: []byte("text")}})
	archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(must(packTar(files))))))
	for i, want := range []struct {
		name string
		mode int64
	}{{"top/gridless", 0o755}, {"top/docs/a.md", 0o644}} {
		header := must(archive.Next())
		if data := must(io.ReadAll(archive)); header.Name != want.name || header.Mode != want.mode || !bytes.Equal(data, files[i].data) {
			t.Errorf("%s has the mode %o and holds %q", header.Name, header.Mode, data)
		}
	}
}

func TestWheelRecordsEveryFile(t *testing.T) {
	t.Chdir("../..")
	wheel := must(packWheel("1.2.3", wheelPlatforms["linux/arm64"], program, []file{{name: "LICENSE"}}))
	archive := must(zip.NewReader(bytes.NewReader(wheel.data), int64(len(wheel.data))))
	const recordName = "gridless-1.2.3.dist-info/RECORD"
	record := must(csv.NewReader(must(archive.Open(recordName))).ReadAll())
	if wheel.name != "gridless-1.2.3-py3-none-manylinux_2_17_aarch64.whl" || len(record) != len(archive.File) {
		t.Fatalf("%s records %d of its %d files", wheel.name, len(record), len(archive.File))
	}
	for _, row := range record {
		data := must(fs.ReadFile(archive, row[0]))
		sum := sha256.Sum256(data)
		if want := []string{"sha256=" + base64.RawURLEncoding.EncodeToString(sum[:]), strconv.Itoa(len(data))}; row[0] != recordName && !slices.Equal(row[1:], want) {
			t.Errorf("the record has %v, want %v", row, want)
		}
	}
	must(fs.Stat(archive, "gridless/__init__.py"))
	if mode := must(fs.Stat(archive, "gridless/bin/gridless")).Mode(); mode != 0o755 {
		t.Errorf("the program has the mode %v", mode)
	}
}

func TestArchivesHoldAllOfTheManual(t *testing.T) {
	t.Chdir("../..")
	manual := must(readFiles(".", manualPatterns...))
	must(0, filepath.WalkDir("docs", func(path string, entry fs.DirEntry, err error) error {
		isPacked := slices.ContainsFunc(manual, func(f file) bool { return f.name == filepath.ToSlash(path) })
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && !isPacked {
			t.Errorf("%s is left out", path)
		}
		return err
	}))
}
