package runfolder

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/model"
)

// checkOurs passes a file that is absent, in the ledger, a checkpoint, or a sound model.
func (f Folder) checkOurs(name string) error {
	info, err := os.Lstat(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		if name == Checkpoint && f.isCheckpoint() {
			return nil
		}
		sum, err := f.checksum(name)
		if err != nil || slices.Contains(f.recorded(), sum) || (name == Model || name == Previous) && f.isModel(name) {
			return err
		}
	}
	return fmt.Errorf("%s was not written by gridless, or has been changed since; %w", f.path(name), ErrOccupied)
}

func (f Folder) isModel(name string) bool {
	file, err := os.Open(f.path(name))
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = model.Load(file)
	return err == nil
}

func (f Folder) checksum(name string) (string, error) {
	file, err := os.Open(f.path(name))
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// recorded returns the ledger. One that cannot be read vouches for nothing.
func (f Folder) recorded() []string {
	text, _ := os.ReadFile(f.path(ledger))
	return strings.Fields(string(text))
}

func (f Folder) record(sums []string) error {
	return f.replace(ledger, func(w io.Writer) error {
		_, err := io.WriteString(w, strings.Join(sums, "\n")+"\n")
		return err
	})
}
