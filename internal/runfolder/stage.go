package runfolder

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// ErrNotPlain marks the refusal to replace a folder, a pipe or a device by a file.
var ErrNotPlain = errors.New("not a plain file; choose another name")

// Replace writes any file so that it appears whole or not at all. An earlier one keeps its permissions and the links to it.
func Replace(path string, write func(io.Writer) error) error {
	earlier, err := os.Stat(path)
	if err == nil {
		if !earlier.Mode().IsRegular() {
			return fmt.Errorf("%s is %w", path, ErrNotPlain)
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	staged, err := Folder(filepath.Dir(path)).stage(filepath.Base(path), write)
	if err != nil {
		return err
	}
	defer os.Remove(staged)
	if earlier != nil {
		_ = os.Chmod(staged, earlier.Mode().Perm()) // some file systems have no permissions
	}
	return os.Rename(staged, path)
}

// replace writes a file of the folder so that it appears whole or not at all.
func (f Folder) replace(name string, write func(io.Writer) error) error {
	staged, err := f.stage(name, write)
	if err != nil {
		return err
	}
	defer os.Remove(staged)
	return os.Rename(staged, f.path(name))
}

// stage writes a file to the disk under a temporary name, and returns its path.
// It is closed by then, so that Windows too can rename it in one step.
func (f Folder) stage(name string, write func(io.Writer) error) (path string, err error) {
	path = f.path("." + name + "." + rand.Text()[:8] + ".tmp")
	// os.CreateTemp would hide the file from the user's group, whatever the umask.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", fmt.Errorf("cannot write %s: %w", f.path(name), errors.Unwrap(err))
	}
	buffer := bufio.NewWriterSize(file, 1<<16)
	if err := cmp.Or(write(buffer), buffer.Flush(), file.Sync(), file.Close()); err != nil {
		os.Remove(path)
		return "", fmt.Errorf("cannot write %s: %w", f.path(name), err)
	}
	return path, nil
}

// stageWithSum is stage, and also returns the file's checksum.
func (f Folder) stageWithSum(name string, write func(io.Writer) error) (path, sum string, err error) {
	hash := sha256.New()
	path, err = f.stage(name, func(w io.Writer) error { return write(io.MultiWriter(w, hash)) })
	return path, hex.EncodeToString(hash.Sum(nil)), err
}
