package runfolder

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
)

// A checkpoint's file is a line with checkpointMark and the format, a line of JSON, the state, and the SHA-256 of all that.
const (
	checkpointMark = "gridless checkpoint "
	// CheckpointFormat is the version that is written, and the only one that is read.
	CheckpointFormat = 1
)

// Kept is the content of a checkpoint.
type Kept struct {
	// Problem is the identity of the problem.
	Problem map[string]string `json:"problem"`
	// Predecessor is the checksum of the model that the folder held when the run first began, if any.
	Predecessor string `json:"predecessor,omitempty"`
	// State is the trainer's own.
	State []byte `json:"-"`
}

type checkpointHeader struct {
	Kept
	Bytes int `json:"bytes"`
}

// WriteCheckpoint replaces the checkpoint. It needs no entry in the ledger, since its first line tells it from other files.
func (f Folder) WriteCheckpoint(k Kept) error {
	if err := f.checkOurs(Checkpoint); err != nil {
		return err
	}
	return f.replace(Checkpoint, k.write)
}

func (k Kept) write(w io.Writer) error {
	header, err := json.Marshal(checkpointHeader{k, len(k.State)})
	if err != nil {
		return err
	}
	hash := sha256.New()
	start := fmt.Appendf(nil, "%s%d\n%s\n", checkpointMark, CheckpointFormat, header)
	if _, err := io.Copy(io.MultiWriter(w, hash), io.MultiReader(bytes.NewReader(start), bytes.NewReader(k.State))); err != nil {
		return err
	}
	_, err = w.Write(hash.Sum(nil))
	return err
}

// ReadCheckpoint returns the checkpoint. Where there is none, the error is fs.ErrNotExist.
func (f Folder) ReadCheckpoint() (Kept, error) {
	data, err := os.ReadFile(f.path(Checkpoint))
	if err != nil {
		return Kept{}, err
	}
	return parseCheckpoint(data)
}

func parseCheckpoint(data []byte) (Kept, error) {
	truncated := errors.New("it is truncated: it ends too early")
	first, rest, whole := bytes.Cut(data, []byte("\n"))
	if !whole {
		return Kept{}, truncated
	}
	switch format, err := strconv.Atoi(string(bytes.TrimPrefix(first, []byte(checkpointMark)))); {
	case err != nil:
		return Kept{}, errors.New("it is damaged: its first line names no format")
	case format > CheckpointFormat:
		return Kept{}, fmt.Errorf("it has format %d, from a later version of Gridless than this one, which reads format %d", format, CheckpointFormat)
	case format < CheckpointFormat:
		return Kept{}, fmt.Errorf("it has format %d, and this version of Gridless reads format %d only", format, CheckpointFormat)
	}
	second, rest, whole := bytes.Cut(rest, []byte("\n"))
	if !whole {
		return Kept{}, truncated
	}
	var header checkpointHeader
	if err := json.Unmarshal(second, &header); err != nil {
		return Kept{}, fmt.Errorf("it is damaged: its header is not valid (%w)", err)
	}
	if len(rest)-sha256.Size < max(header.Bytes, 0) {
		return Kept{}, truncated
	}
	if sum := sha256.Sum256(data[:len(data)-sha256.Size]); !bytes.HasSuffix(data, sum[:]) {
		return Kept{}, errors.New("it is damaged: its checksum does not match its content")
	}
	header.State = rest[:len(rest)-sha256.Size]
	return header.Kept, nil
}

// isCheckpoint reports whether a file begins as a checkpoint does, however early it ends.
func (f Folder) isCheckpoint() bool {
	file, err := os.Open(f.path(Checkpoint))
	if err != nil {
		return false
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, int64(len(checkpointMark))))
	return err == nil && bytes.HasPrefix([]byte(checkpointMark), start)
}
