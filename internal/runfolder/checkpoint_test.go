package runfolder

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestCheckpointNamesEachDamage(t *testing.T) {
	f, want := withRun(t), Kept{Problem: map[string]string{"domain": "{x:\n[0, 1]}"}, Predecessor: "a1", State: []byte("some\nstate")}
	must(t, f.WriteCheckpoint(want))
	if got, err := f.ReadCheckpoint(); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("read %+v, %v", got, err)
	}
	whole, err := os.ReadFile(f.path(Checkpoint))
	must(t, err)
	for i := range whole {
		if _, err := parseCheckpoint(whole[:i]); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Errorf("cut to %d bytes: %v", i, err)
		}
		changed := bytes.Clone(whole)
		changed[i] ^= 4
		if _, err := parseCheckpoint(changed); err == nil {
			t.Errorf("a change of byte %d goes unnoticed", i)
		}
	}
	if _, err := parseCheckpoint(bytes.Replace(whole, []byte("1\n"), []byte("12\n"), 1)); err == nil || !strings.Contains(err.Error(), "format 12, from a later version") {
		t.Error(err)
	}
	// A damaged checkpoint is still ours to replace.
	must(t, os.WriteFile(f.path(Checkpoint), whole[:5], 0o666), prepare(f), f.WriteCheckpoint(want))
}

func TestFolderServesOneRunAtATime(t *testing.T) {
	f := withRun(t)
	must(t, os.WriteFile(f.path(".checkpoint.ABCDEFG2.tmp"), nil, 0o666), os.WriteFile(f.path(".notes.ABCDEFG2.tmp"), nil, 0o666))
	release, err := f.Prepare()
	must(t, err)
	if err := prepare(f); !errors.Is(err, ErrLocked) {
		t.Error(err)
	}
	release()
	must(t, prepare(f))
	expectFiles(t, f, map[string]string{Model: "model 1", Plot: "plot 1", Result: "result 1", ".notes.ABCDEFG2.tmp": ""})
}

func TestResumedRunKeepsTheModelOfTheSolveBefore(t *testing.T) {
	f := withRun(t)
	predecessor := f.ModelChecksum()
	must(t, f.Begin(text("half of model 2"), predecessor), f.Begin(text("model 2"), predecessor))
	expectFiles(t, f, map[string]string{Model: "model 2", Previous: "model 1"})
}
