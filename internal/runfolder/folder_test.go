package runfolder

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func text(content string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

func fullDisk(w io.Writer) error { return errors.Join(text("half")(w), errors.New("no space left")) }

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func prepare(f Folder) error {
	release, err := f.Prepare()
	if err == nil {
		release()
	}
	return err
}

func withRun(t *testing.T) Folder {
	f := Folder(filepath.Join(t.TempDir(), "new", "run.out"))
	must(t, prepare(f), f.Begin(text("model 1"), ""), f.Write(Plot, text("plot 1")), f.Write(Result, text("result 1")))
	return f
}

func expectFiles(t *testing.T, f Folder, want map[string]string) {
	t.Helper()
	entries, err := os.ReadDir(string(f))
	must(t, err)
	got := map[string]string{}
	for _, entry := range entries {
		content, err := os.ReadFile(f.path(entry.Name()))
		must(t, err)
		got[entry.Name()] = string(content)
	}
	delete(got, lockFile)
	if delete(got, ledger); !maps.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestNewModelRetiresTheOldRun(t *testing.T) {
	f := withRun(t)
	must(t, os.WriteFile(f.path("notes.txt"), []byte("mine"), 0o666), prepare(f), f.Begin(text("model 2"), ""))
	expectFiles(t, f, map[string]string{Model: "model 2", Previous: "model 1", "notes.txt": "mine"})
	// A run that stopped here does not block the next.
	must(t, prepare(f), f.Begin(text("model 3"), ""), prepare(f))
	expectFiles(t, f, map[string]string{Model: "model 3", Previous: "model 2", "notes.txt": "mine"})
}

func TestFailedWriteLeavesTheOldRun(t *testing.T) {
	f := withRun(t)
	if f.Begin(fullDisk, "") == nil || f.Write(Result, fullDisk) == nil {
		t.Error("a failed write was not reported")
	}
	expectFiles(t, f, map[string]string{Model: "model 1", Plot: "plot 1", Result: "result 1"})
}

func TestRefusesFilesOfOthers(t *testing.T) {
	for _, name := range files {
		f := withRun(t)
		must(t, os.WriteFile(f.path(name), []byte("mine"), 0o666))
		if err := prepare(f); !errors.Is(err, ErrOccupied) {
			t.Errorf("%s: %v", name, err)
		}
		if err := prepare(Folder(f.path(name))); !errors.Is(err, ErrOccupied) {
			t.Errorf("%s as the folder: %v", name, err)
		}
	}
}

func TestFileThatAppearsDuringTrainingStays(t *testing.T) {
	f := withRun(t)
	must(t, prepare(f), os.WriteFile(f.path(Plot), []byte("mine"), 0o666), f.Begin(text("model 2"), ""))
	if err := f.Write(Plot, text("plot 2")); !errors.Is(err, ErrOccupied) {
		t.Error(err)
	}
	expectFiles(t, f, map[string]string{Model: "model 2", Previous: "model 1", Plot: "mine"})
}

func TestCopiedModelIsKept(t *testing.T) {
	f := Folder(t.TempDir())
	golden, err := os.ReadFile("../model/testdata/format1.safetensors")
	must(t, err, os.WriteFile(f.path(Model), golden, 0o666), prepare(f), f.Begin(text("model"), ""))
	expectFiles(t, f, map[string]string{Model: "model", Previous: string(golden)})
}

func TestReplaceKeepsPermissionsAndLinks(t *testing.T) {
	f := Folder(t.TempDir())
	must(t, os.WriteFile(f.path("private"), []byte("earlier"), 0o600), os.Symlink("private", f.path("link")))
	if Replace(f.path("link"), fullDisk) == nil || !errors.Is(Replace(string(f), text("later")), ErrNotPlain) {
		t.Error("a failed write was not reported")
	}
	expectFiles(t, f, map[string]string{"private": "earlier", "link": "earlier"})
	must(t, Replace(f.path("link"), text("later")))
	expectFiles(t, f, map[string]string{"private": "later", "link": "later"})
	if info, err := os.Stat(f.path("private")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file has become %v: %v", info, err)
	}
}
