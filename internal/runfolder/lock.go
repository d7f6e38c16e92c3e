package runfolder

import (
	"errors"
	"fmt"
	"os"
	"regexp"

	"github.com/gofrs/flock"
)

// lockFile stays in the folder, since removing it would let two runs lock two files. The lock itself ends with its process.
const lockFile = ".gridless-lock"

// lock keeps other runs out of the folder until it is released.
func (f Folder) lock() (release func(), err error) {
	lock := flock.New(f.path(lockFile), flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	switch locked, err := lock.TryLock(); {
	case errors.Is(err, errors.ErrUnsupported): // as on a cluster's Lustre that is mounted without locks
	case err != nil:
		return nil, fmt.Errorf("cannot write in the run folder: %w", err)
	case !locked:
		return nil, fmt.Errorf("%s is locked: %w", f, ErrLocked)
	}
	return func() { lock.Close() }, nil
}

// removeStaged clears away what a killed run was writing.
func (f Folder) removeStaged() {
	entries, _ := os.ReadDir(string(f)) // what stays does no harm
	for _, name := range append([]string{ledger}, files...) {
		staged := regexp.MustCompile(`^\.` + regexp.QuoteMeta(name) + `\.[A-Z2-7]{8}\.tmp$`)
		for _, entry := range entries {
			if staged.MatchString(entry.Name()) {
				os.Remove(f.path(entry.Name()))
			}
		}
	}
}
