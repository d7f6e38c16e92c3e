package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Load reads what Save wrote. It checks all that evaluation relies on, and allocates in proportion to what it has read.
func Load(r io.Reader) (*Model, error) {
	metadata, entries, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	if err := checkFormat(metadata[formatKey]); err != nil {
		return nil, err
	}
	a := archive{metadata: metadata}
	if a.tensors, err = readTensors(r, entries); err != nil {
		return nil, err
	}
	if a.checksum() != metadata[checksumKey] {
		return nil, damaged("its checksum does not match its content")
	}
	var stored storedModel
	if err := json.Unmarshal([]byte(metadata[modelKey]), &stored); err != nil {
		return nil, damaged("its description is not valid: %v", err)
	}
	m, err := restore(stored, a.tensors)
	if err != nil {
		return nil, damaged("%v", err)
	}
	return m, nil
}

func checkFormat(text string) error {
	switch format, err := strconv.Atoi(text); {
	case text == "":
		return errors.New("this is a safetensors file, but not a model of Gridless: it names no " + formatKey)
	case err != nil || format < 1:
		return damaged("its format is %.20q", text)
	case format > Format:
		return fmt.Errorf("the model file has format %d, and this version of Gridless reads up to format %d; use a later version", format, Format)
	}
	return nil
}

// restore uses up the tensors.
func restore(stored storedModel, tensors map[string]tensor) (*Model, error) {
	m := &Model{Title: stored.Title, Names: stored.Names}
	if err := checkNames(m.Names); err != nil {
		return nil, err
	}
	if err := stored.restoreShapes(&m.Names); err != nil {
		return nil, err
	}
	if len(stored.Pieces) == 0 || len(stored.Pieces) > 1 && m.TimeAxis() < 0 {
		return nil, fmt.Errorf("it has %d pieces", len(stored.Pieces))
	}
	for i, s := range stored.Pieces {
		if i > 0 && i < len(stored.Pieces)-1 && s.Until <= stored.Pieces[i-1].Until {
			return nil, errors.New("its pieces are not in the order of time")
		}
		l := loader{g: expr.NewGraph(), names: m.Names, tensors: tensors}
		if err := l.piece(s); err != nil {
			return nil, fmt.Errorf("in piece %d, %w", i, err)
		}
		m.Pieces = append(m.Pieces, Piece{Until: s.Until, Ansatz: &l.ansatz, Weights: l.weights, Recipe: s.Recipe})
	}
	if len(tensors) > 0 {
		return nil, fmt.Errorf("%d of its tensors belong to no layer", len(tensors))
	}
	return m, nil
}

func checkNames(names problem.Names) error {
	if len(names.Axes) == 0 || len(names.Unknowns) == 0 {
		return errors.New("it has no axes or no unknowns")
	}
	for _, a := range names.Axes {
		if !(a.Lo < a.Hi) || !num.Finite(a.Hi-a.Lo) || a.Log && a.Lo <= 0 || a.Values != nil && !a.Values.IsSound() {
			return fmt.Errorf("the axis %.40q has the range [%g, %g]", a.Name, a.Lo, a.Hi)
		}
		if !slices.Contains([]problem.Role{problem.Space, problem.Time, problem.Parameter}, a.Role) {
			return fmt.Errorf("the axis %.40q has the unknown role %.40q", a.Name, a.Role)
		}
	}
	// Reading any expression declares every name first.
	if _, err := names.Number("0"); err != nil {
		return errors.New("its names, constants or definitions are not valid")
	}
	return nil
}

// loader rebuilds one piece.
type loader struct {
	g       *expr.Graph
	names   problem.Names
	tensors map[string]tensor
	ansatz  network.Ansatz
	weights []float64
}

func (l *loader) piece(s storedPiece) (err error) {
	a, axes := &l.ansatz, len(l.names.Axes)
	if a.Lengths = s.Lengths; len(a.Lengths) != axes || slices.Min(a.Lengths) <= 0 {
		return errors.New("some axis has no positive length")
	}
	inputs := make([]int, len(s.Networks))
	for _, call := range s.Calls {
		if call.Network < 0 || call.Network >= len(inputs) {
			return fmt.Errorf("network %d is called but missing", call.Network)
		}
		nodes, err := l.formulas(call.Inputs, map[expr.Kind]int{expr.Axis: axes})
		if err != nil {
			return err
		}
		if len(nodes) == 0 || inputs[call.Network] != 0 && inputs[call.Network] != len(nodes) {
			return fmt.Errorf("network %d is called with %d inputs", call.Network, len(nodes))
		}
		inputs[call.Network] = len(nodes)
		a.Calls = append(a.Calls, network.Call{Network: call.Network, Inputs: nodes})
	}
	for i, layers := range s.Networks {
		n, err := l.network(layers, inputs[i])
		if err != nil {
			return fmt.Errorf("network %d: %w", i, err)
		}
		a.Networks = append(a.Networks, n)
	}
	a.Weights = len(l.weights)
	if a.Unknowns, err = l.formulas(s.Unknowns, map[expr.Kind]int{expr.Axis: axes, expr.Field: a.Fields()}); err != nil {
		return err
	}
	if len(a.Unknowns) < len(l.names.Unknowns) || slices.ContainsFunc(l.names.Fit, func(f problem.Fitted) bool { return f.Field >= len(a.Unknowns) }) {
		return fmt.Errorf("there are %d formulas for %d unknowns", len(a.Unknowns), len(l.names.Solved()))
	}
	return nil
}

func (l *loader) network(layers []storedLayer, inputs int) (n network.Network, err error) {
	if len(layers) == 0 || inputs == 0 {
		return n, errors.New("it has no layers or is never called")
	}
	sizes := []int{inputs}
	for i, s := range layers {
		layer := network.Layer{Units: s.Units, Sources: s.Sources}
		switch {
		case len(s.Sources) == 0 || slices.Min(s.Sources) < 0 || slices.Max(s.Sources) > i:
			err = errors.New("its sources are not earlier layers")
		case s.Formula != nil:
			err = l.pointwise(&layer, *s.Formula, sizes)
		default:
			err = l.linear(&layer, s, sizes)
		}
		if err != nil {
			return n, fmt.Errorf("layer %d: %w", i, err)
		}
		n.Layers, sizes = append(n.Layers, layer), append(sizes, s.Units)
	}
	return n, nil
}

func (l *loader) pointwise(layer *network.Layer, formula expr.Stored, sizes []int) error {
	if slices.ContainsFunc(layer.Sources, func(source int) bool { return source == 0 || sizes[source] != layer.Units }) {
		return errors.New("its sources are not layers of its own size")
	}
	nodes, err := l.formulas(formula, map[expr.Kind]int{expr.Input: len(layer.Sources)})
	if err != nil {
		return err
	}
	if len(nodes) != 1 {
		return fmt.Errorf("it has %d formulas", len(nodes))
	}
	layer.Formula = nodes[0]
	return nil
}

func (l *loader) linear(layer *network.Layer, s storedLayer, sizes []int) (err error) {
	if len(s.Weights) != len(s.Sources) {
		return fmt.Errorf("it has %d matrices for %d sources", len(s.Weights), len(s.Sources))
	}
	layer.Weights = make([]network.Block, len(s.Weights))
	for i, name := range s.Weights {
		if layer.Weights[i], err = l.block(name, s.Units, sizes[s.Sources[i]]); err != nil {
			return err
		}
	}
	layer.Bias, err = l.block(s.Bias, s.Units)
	return err
}

// block moves a tensor to the end of the weight vector.
func (l *loader) block(name string, shape ...int) (network.Block, error) {
	t, found := l.tensors[name]
	switch {
	case !found:
		return network.Block{}, fmt.Errorf("tensor %.80q is missing", name)
	case !slices.Equal(t.shape, shape):
		return network.Block{}, fmt.Errorf("tensor %.80q has the shape %v, not %v", name, t.shape, shape)
	case slices.ContainsFunc(t.values, num.NotFinite):
		return network.Block{}, fmt.Errorf("tensor %.80q holds a number that is not finite", name)
	}
	delete(l.tensors, name)
	_, local, _ := strings.Cut(name, ".")
	b := network.Block{Name: local, Offset: len(l.weights), Rows: shape[0], Columns: len(t.values) / shape[0]}
	l.weights = append(l.weights, t.values...)
	return b, nil
}

// formulas loads some whose leaves are numbers, or one of the first counts[kind] of their kind.
func (l *loader) formulas(stored expr.Stored, counts map[expr.Kind]int) ([]*expr.Node, error) {
	const highestOrder = 12
	isAxis := func(axis int) bool { return 0 <= axis && axis < len(l.names.Axes) }
	for _, s := range stored.Nodes {
		if len(s.Along) > 0 && (s.Op != "field" || len(s.Along) > highestOrder || !isAxis(slices.Min(s.Along)) || !isAxis(slices.Max(s.Along))) {
			return nil, errors.New("a formula has a derivative that is not valid")
		}
	}
	roots, err := l.g.Load(stored, l.names.Tables...)
	if err != nil {
		return nil, err
	}
	for _, n := range expr.Sorted(roots, nil) {
		if n.IsLeaf() && n.Kind != expr.Const && (n.Index < 0 || n.Index >= counts[n.Kind]) {
			return nil, fmt.Errorf("a formula uses an axis, input or output with the index %d, which is missing", n.Index)
		}
	}
	return roots, nil
}
