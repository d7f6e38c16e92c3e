package model

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
)

// The container is safetensors: the header's length in 8 bytes, the header in JSON, and the numbers.
const (
	metadataKey = "__metadata__"
	numberSize  = 8
	// maxHeader is the limit of other readers of the format.
	maxHeader = 100_000_000
)

// archive is the content of a safetensors file whose numbers are all float64.
type archive struct {
	metadata map[string]string
	tensors  map[string]tensor
}

type tensor struct {
	shape  []int
	values []float64
}

// entry describes a tensor in the header.
type entry struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

func (a *archive) names() []string { return slices.Sorted(maps.Keys(a.tensors)) }

func (a *archive) write(w io.Writer) error {
	entries, end := map[string]any{metadataKey: a.metadata}, int64(0)
	for _, name := range a.names() {
		t := a.tensors[name]
		size := numberSize * int64(len(t.values))
		entries[name] = entry{"F64", t.shape, [2]int64{end, end + size}}
		end += size
	}
	header, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	// Spaces align the numbers, for readers that map the file into memory.
	header = append(header, bytes.Repeat([]byte{' '}, -len(header)&(numberSize-1))...)
	if len(header) > maxHeader {
		return errors.New("the model's formulas are too large for a safetensors header")
	}
	if _, err := w.Write(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)); err != nil {
		return err
	}
	return a.writeNumbers(w)
}

func (a *archive) writeNumbers(w io.Writer) error {
	for _, name := range a.names() {
		for part := range slices.Chunk(a.tensors[name].values, 1<<13) {
			if err := binary.Write(w, binary.LittleEndian, part); err != nil {
				return err
			}
		}
	}
	return nil
}

// readHeader returns the metadata and the unread entries of the tensors.
func readHeader(r io.Reader) (metadata map[string]string, entries map[string]json.RawMessage, err error) {
	start, err := readBytes(r, numberSize+1)
	if err != nil {
		return nil, nil, err
	}
	length := binary.LittleEndian.Uint64(start)
	if length < 2 || length > maxHeader || start[numberSize] != '{' {
		return nil, nil, errors.New("this is not a model file: it does not start with a safetensors header")
	}
	rest, err := readBytes(r, int64(length)-1)
	if err != nil {
		return nil, nil, err
	}
	if err = json.Unmarshal(append([]byte{'{'}, rest...), &entries); err == nil && entries[metadataKey] != nil {
		err = json.Unmarshal(entries[metadataKey], &metadata)
	}
	if err != nil {
		return nil, nil, damaged("its header is not valid: %v", err)
	}
	delete(entries, metadataKey)
	return metadata, entries, nil
}

// readTensors reads all that follows the header.
func readTensors(r io.Reader, raw map[string]json.RawMessage) (map[string]tensor, error) {
	names, entries := slices.Sorted(maps.Keys(raw)), map[string]entry{}
	for _, name := range names {
		var e entry
		if err := json.Unmarshal(raw[name], &e); err != nil {
			return nil, damaged("the entry of tensor %.80q is not valid: %v", name, err)
		}
		entries[name] = e
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(entries[a].Offsets[0], entries[b].Offsets[0]) })

	tensors, end := map[string]tensor{}, int64(0)
	for _, name := range names {
		e := entries[name]
		switch size, ok := byteSize(e.Shape); {
		case e.Type != "F64":
			return nil, damaged("tensor %.80q has the type %.20q, not F64", name, e.Type)
		case !ok || e.Offsets != [2]int64{end, end + size}:
			return nil, damaged("the shape of tensor %.80q does not match its place in the file", name)
		}
		data, err := readBytes(r, e.Offsets[1]-end)
		if err != nil {
			return nil, err
		}
		values := make([]float64, len(data)/numberSize)
		for i := range values {
			values[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[numberSize*i:]))
		}
		tensors[name], end = tensor{e.Shape, values}, e.Offsets[1]
	}
	if _, err := readBytes(r, 1); err == nil {
		return nil, damaged("more bytes follow its last tensor")
	}
	return tensors, nil
}

func byteSize(shape []int) (size int64, ok bool) {
	size = numberSize
	for _, extent := range shape {
		if extent < 1 || int64(extent) > 1<<40/size {
			return 0, false
		}
		size *= int64(extent)
	}
	return size, true
}

// readBytes grows its buffer as bytes arrive, so a false count cannot exhaust the memory.
func readBytes(r io.Reader, count int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, count))
	if err == nil && int64(len(data)) < count {
		err = errors.New("the model file is truncated: it ends too early; copy it again, or solve the problem again")
	}
	return data, err
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("the model file is damaged: %s; copy it again, or solve the problem again", fmt.Sprintf(format, args...))
}
