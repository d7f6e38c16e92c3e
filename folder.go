package gridless

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/gridless-pde/gridless/internal/runfolder"
	"github.com/gridless-pde/gridless/internal/train"
)

const defaultCheckpointSeconds = 60

// lockedFolder is the folder of a run in progress.
type lockedFolder struct {
	runfolder.Folder
	release func()
	kept    runfolder.Kept
	// unkept is why the latest checkpoint could not be written, and missed why the first that failed could not.
	unkept, missed error
	warnings       []string
	// earlier is how many seconds a resumed run had taken.
	earlier float64
}

// openFolder locks the run folder, and has the trainer keep its checkpoint there and go on from it if asked.
func openFolder(m method, o Options, training *train.Options) (f *lockedFolder, err error) {
	f = &lockedFolder{Folder: runfolder.Folder(o.Output)}
	if f.release, err = f.Prepare(); errors.Is(err, runfolder.ErrOccupied) || errors.Is(err, runfolder.ErrLocked) {
		return nil, inputError{err}
	}
	if err != nil {
		return nil, err
	}
	f.kept = runfolder.Kept{Problem: m.planned().Identity(), Predecessor: f.ModelChecksum()}
	training.Keep, training.KeepEvery = f.keep, cmp.Or(o.CheckpointEvery, defaultCheckpointSeconds)
	if o.Resume {
		if err = f.resume(m, o); err != nil {
			f.release()
			return nil, mistake("cannot resume from %s: %w", filepath.Join(o.Output, runfolder.Checkpoint), err)
		}
	}
	return f, nil
}

// resume hands the folder's checkpoint to the method. A run that was killed before its first one begins again.
func (f *lockedFolder) resume(m method, o Options) error {
	const mostNamed = 4
	kept, err := f.ReadCheckpoint()
	if errors.Is(err, fs.ErrNotExist) {
		if o.Freeze > 0 && o.From == nil {
			return errors.New("there is none, so --freeze needs --from")
		}
		f.warnings = append(f.warnings, o.Output+" has no checkpoint to resume from, so the run began anew")
		return nil
	}
	if changes := m.planned().ChangesSince(kept.Problem); err == nil && len(changes) > 0 {
		if len(changes) > mostNamed {
			changes = append(changes[:mostNamed], "and more")
		}
		err = fmt.Errorf("the problem has changed (%s)", strings.Join(changes, ", "))
	}
	if err == nil {
		f.earlier, err = m.resume(kept.State, o.Freeze)
	}
	if err != nil {
		return fmt.Errorf("%w; to start from its model, use --from %s in place of --resume", err, o.Output)
	}
	f.kept.Predecessor, f.kept.State = kept.Predecessor, kept.State
	return nil
}

// keep writes a checkpoint. Training goes on if that fails, since the disk may have room again later.
func (f *lockedFolder) keep(state []byte) {
	f.kept.State = state
	f.unkept = f.WriteCheckpoint(f.kept)
	f.missed = cmp.Or(f.missed, f.unkept)
}

// finish writes the rest of the run's files.
func (f *lockedFolder) finish(r *Result, o Options) error {
	r.Warnings = append(r.Warnings, f.warnings...)
	if f.missed != nil && f.unkept == nil {
		r.Warnings = append(r.Warnings, "a checkpoint was missed: "+f.missed.Error())
	}
	return r.save(f, o)
}

// save writes the model first, so that nothing else can lose it, and result.json last, as the mark of a whole run.
func (r *Result) save(folder *lockedFolder, o Options) error {
	if err := folder.Begin(r.Model.Save, folder.kept.Predecessor); err != nil {
		return err
	}
	if err := errors.Join(folder.unkept, folder.Write(runfolder.History, r.WriteHistory), folder.Write(runfolder.Solution, r.writeSolution)); err != nil {
		return fmt.Errorf("the model is saved, but: %w", err)
	}
	add := func(name, what string, draw func(io.Writer, *Result) error) {
		if draw == nil {
			return
		}
		if err := folder.Write(name, func(w io.Writer) error { return r.draw(w, draw) }); err != nil {
			r.Warnings = append(r.Warnings, "there is no "+what+": "+err.Error())
		}
	}
	add(runfolder.Plot, "plot", o.Plot)
	add(runfolder.Report, "report", o.Report)
	if err := folder.Write(runfolder.Result, r.WriteJSON); err != nil {
		return fmt.Errorf("the model is saved, but: %w", err)
	}
	return nil
}

// draw turns a panic, which is how plotting libraries refuse odd data, into an error.
func (r *Result) draw(w io.Writer, plot func(io.Writer, *Result) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return plot(w, r)
}
