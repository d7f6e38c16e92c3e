package model

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Format is the version of the files that Save writes, and the latest that Load reads.
const Format = 2

// The keys of a file's metadata.
const (
	formatKey   = "gridless.format"
	modelKey    = "gridless.model"
	checksumKey = "gridless.sha256"
)

// storedModel is all of a model but its weights, which it names.
type storedModel struct {
	Title  string        `json:"title"`
	Names  problem.Names `json:"names"`
	Pieces []storedPiece `json:"pieces"`
	storedShapes
}

type storedPiece struct {
	Until    float64         `json:"until,omitempty"`
	Lengths  []float64       `json:"lengths"`
	Networks [][]storedLayer `json:"networks"`
	Calls    []storedCall    `json:"calls"`
	Unknowns expr.Stored     `json:"unknowns"`
	Recipe   *Recipe         `json:"recipe,omitempty"`
}

type storedLayer struct {
	Units   int          `json:"units"`
	Sources []int        `json:"sources"`
	Formula *expr.Stored `json:"formula,omitempty"`
	Weights []string     `json:"weights,omitempty"`
	Bias    string       `json:"bias,omitempty"`
}

type storedCall struct {
	Network int         `json:"network"`
	Inputs  expr.Stored `json:"inputs"`
}

// Save writes the model. Equal models give equal bytes.
func (m *Model) Save(w io.Writer) error {
	stored, tensors := m.store()
	a, err := pack(stored, tensors)
	if err != nil {
		return err
	}
	return a.write(w)
}

func (m *Model) store() (storedModel, map[string]tensor) {
	stored, tensors := storedModel{Title: m.Title, Names: m.Names, storedShapes: storeShapes(m.Names)}, map[string]tensor{}
	for i, piece := range m.Pieces {
		s := storeAnsatz(piece.Ansatz, func(b network.Block, shape ...int) string {
			name := fmt.Sprintf("piece%d.%s", i, b.Name)
			tensors[name] = tensor{shape, b.Of(piece.Weights)}
			return name
		})
		if s.Recipe = piece.Recipe; i < len(m.Pieces)-1 {
			s.Until = piece.Until
		}
		stored.Pieces = append(stored.Pieces, s)
	}
	return stored, tensors
}

func storeAnsatz(a *network.Ansatz, keep func(b network.Block, shape ...int) (name string)) storedPiece {
	s := storedPiece{Lengths: a.Lengths, Unknowns: expr.Store(a.Unknowns...)}
	for _, n := range a.Networks {
		layers := make([]storedLayer, len(n.Layers))
		for i, layer := range n.Layers {
			layers[i] = storedLayer{Units: layer.Units, Sources: layer.Sources}
			if layer.Formula != nil {
				layers[i].Formula = new(expr.Store(layer.Formula))
				continue
			}
			for _, b := range layer.Weights {
				layers[i].Weights = append(layers[i].Weights, keep(b, b.Rows, b.Columns))
			}
			layers[i].Bias = keep(layer.Bias, layer.Bias.Rows)
		}
		s.Networks = append(s.Networks, layers)
	}
	for _, call := range a.Calls {
		s.Calls = append(s.Calls, storedCall{call.Network, expr.Store(call.Inputs...)})
	}
	return s
}

func pack(stored storedModel, tensors map[string]tensor) (*archive, error) {
	description, err := json.Marshal(stored)
	if err != nil {
		return nil, err
	}
	a := &archive{map[string]string{formatKey: strconv.Itoa(Format), modelKey: string(description)}, tensors}
	a.metadata[checksumKey] = a.checksum()
	return a, nil
}

// checksum covers the content and not the layout, so it survives a rewrite by another safetensors library.
func (a *archive) checksum() string {
	hash := sha256.New()
	// Writing to a hash cannot fail.
	_, _ = io.WriteString(hash, a.metadata[modelKey])
	_ = a.writeNumbers(hash)
	return hex.EncodeToString(hash.Sum(nil))
}
