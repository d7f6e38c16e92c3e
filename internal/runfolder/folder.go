package runfolder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// The files of a run folder.
const (
	Model      = "model.safetensors"
	Previous   = "previous.safetensors"
	History    = "history.csv"
	Solution   = "solution.csv"
	Plot       = "solution.png"
	Report     = "report.html"
	Result     = "result.json"
	Checkpoint = "checkpoint"

	// ledger lists the checksums of the files that runs have written here.
	ledger = ".gridless-files"
)

// ErrOccupied marks the refusal to replace what a run did not write.
var ErrOccupied = errors.New("move it away, or choose another folder")

// ErrLocked marks the refusal of a folder that another run has.
var ErrLocked = errors.New("another run is writing there; wait for it to end, or choose another folder")

var (
	// descriptions are the files that describe the model beside them.
	descriptions = []string{Result, History, Solution, Plot, Report}
	files        = append([]string{Model, Previous, Checkpoint}, descriptions...)
)

// Folder is a run folder.
type Folder string

// Prepare creates the folder if need be, locks it until it is released, and checks that a run can be saved in it.
func (f Folder) Prepare() (release func(), err error) {
	if info, err := os.Stat(string(f)); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file, not a folder; %w", f, ErrOccupied)
	}
	if err := os.MkdirAll(string(f), 0o777); err != nil {
		return nil, fmt.Errorf("cannot create the run folder: %w", err)
	}
	if release, err = f.lock(); err != nil {
		return nil, err
	}
	f.removeStaged()
	if err := f.checkWritable(); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func (f Folder) checkWritable() error {
	for _, name := range files {
		if err := f.checkOurs(name); err != nil {
			return err
		}
	}
	probe, err := f.stage(Model, func(w io.Writer) error { _, err := io.WriteString(w, "probe"); return err })
	if err != nil {
		return fmt.Errorf("cannot write in the run folder: %w", err)
	}
	return os.Remove(probe)
}

// Begin replaces the folder's run by a new model. The old model becomes Previous, and all that describes it goes.
// If the new model cannot be written, the old run stays whole.
//
// Predecessor is the ModelChecksum from when the run first began. If that model is Previous already,
// the old one is only an earlier state of the same run, and goes.
func (f Folder) Begin(save func(io.Writer) error, predecessor string) error {
	staged, sum, err := f.stageWithSum(Model, save)
	if err != nil {
		return err
	}
	defer os.Remove(staged)
	if err := errors.Join(f.checkOurs(Model), f.checkOurs(Previous)); err != nil {
		return err
	}
	sums, err := f.removeDescriptions()
	if err != nil {
		return err
	}
	sums = append(sums, sum)
	if previous, _ := f.checksum(Previous); predecessor == "" || previous != predecessor {
		if err := os.Rename(f.path(Model), f.path(Previous)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := os.Rename(staged, f.path(Model)); err != nil {
		return err
	}
	if previous, err := f.checksum(Previous); err == nil {
		sums = append(sums, previous)
	}
	return f.record(sums)
}

// removeDescriptions returns the checksums of those that stay. Windows cannot remove a file that is open
// in a spreadsheet, which must not cost the new model. Write then reports it, as it does one that someone has changed.
func (f Folder) removeDescriptions() (sums []string, err error) {
	for _, name := range descriptions {
		if f.checkOurs(name) != nil {
			continue
		}
		switch err := os.Remove(f.path(name)); {
		case err == nil || errors.Is(err, fs.ErrNotExist):
		case name == Result:
			return nil, err
		default:
			sum, _ := f.checksum(name) // checkOurs has just read it
			sums = append(sums, sum)
		}
	}
	return sums, nil
}

// Write adds a file to the run.
func (f Folder) Write(name string, write func(io.Writer) error) error {
	if err := f.checkOurs(name); err != nil {
		return err
	}
	staged, sum, err := f.stageWithSum(name, write)
	if err != nil {
		return err
	}
	defer os.Remove(staged)
	// The ledger comes first, so that a crash leaves no file that it lacks.
	if err := f.record(append(f.recorded(), sum)); err != nil {
		return err
	}
	return os.Rename(staged, f.path(name))
}

// ModelChecksum identifies the folder's model, and is empty if there is none.
func (f Folder) ModelChecksum() string {
	sum, _ := f.checksum(Model)
	return sum
}

func (f Folder) path(name string) string { return filepath.Join(string(f), name) }
