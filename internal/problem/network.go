package problem

import (
	"cmp"
	"fmt"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

const (
	// MaxWeights is the size of the largest network.
	MaxWeights = 100_000_000
	maxLayers  = 1000
)

// The names by which messages, and the checks for smoothness, know two of the shapers.
const (
	anActivation = "an activation"
	aFeature     = "a feature"
)

// sectionPosition returns that of a key of the file, or else the file's start.
func (r *reader) sectionPosition(name string) Position {
	if key := r.file.Given[name].Key; key != nil {
		return key.At
	}
	return r.file.Item.At
}

func (r *reader) readNetwork() {
	o, n := r.Options(r.file.Get("network"), networkKeys), &r.Network
	n.Position, n.Keys = r.sectionPosition("network"), o.Positions()
	n.Kind = network.Kind(cmp.Or(r.Choice(o, "kind"), string(network.MLP)))
	n.Layers, n.Width = r.count(o.Get("layers"), "layers", maxLayers), r.count(o.Get("width"), "width", MaxWeights)
	n.Init, n.Separate = r.Choice(o, "init"), r.Flag(o.Get("separate"))
	if it := o.Get("fourier"); it.Is(document.Mapping) {
		n.Fourier = r.readFourier(r.Options(it, fourierKeys))
	} else {
		n.FourierOff = r.Choice(o, "fourier") == "off"
	}
	r.readActivation(o)
	for _, it := range o.Get("features").Members() {
		if tree := r.Formula(it); tree != nil {
			n.Features = append(n.Features, r.shapings(tree, aFeature, "").Parts...)
		}
	}

	// What the file leaves to the plan counts as the least that it could be.
	networks, shape := 1, network.Shape{
		Kind: n.Kind, Inputs: len(r.Axes) + len(n.Features), Sines: n.Fourier.Count,
		Layers: max(n.Layers, 1), Width: max(n.Width, 1), Outputs: len(r.Unknowns),
	}
	if n.Separate {
		networks, shape.Outputs = shape.Outputs, 1
	}
	if weights := float64(networks) * shape.Weights(); weights > MaxWeights {
		r.Fail(n.Position, fmt.Sprintf("the network has %.3g weights, and the limit is 100 million", weights), "lower width or layers")
	}
}

func (r *reader) readFourier(o document.Options) Fourier {
	const defaultCount, mostSines = 32, 1_000_000
	f := Fourier{Count: cmp.Or(r.count(o.Get("count"), "count", mostSines), defaultCount), Lowest: 1, Highest: 10}
	it := o.Get("scale")
	if it == nil {
		return f
	}
	ends := it.Members()
	if len(ends) != 1 && len(ends) != 2 {
		r.Fail(it.At, "scale is neither a number nor a range", "write it like 10, or [1, 10]")
		return f
	}
	f.Lowest = r.positive(ends[0], "scale")
	if len(ends) == 1 {
		f.Highest = f.Lowest
	} else if f.Highest = r.positive(ends[1], "scale"); 0 < f.Highest && f.Highest < f.Lowest {
		r.Fail(it.At, "the ends of scale are reversed", "put the lower one first")
	}
	return f
}

func (r *reader) readActivation(o document.Options) {
	g, n, it := r.g, &r.Network, o.Get("activation")
	n.ActivationName = "tanh"
	if it.Is(document.Scalar) && (it.Text == "z" || !syntax.IsName(it.Text)) {
		tree := r.Formula(it)
		n.ActivationName, n.Activation = it.Text, r.shaping(tree, anActivation, "z")
		if n.Activation != nil {
			r.free(tree, scope.Scalar(n.Activation), anActivation, expr.Axis)
		}
		return
	}
	if it != nil {
		n.ActivationName = r.Choice(o, "activation")
	}
	z := g.Input(0)
	sigmoid := network.Logistic(g, z)
	n.Activation = map[string]*expr.Node{
		"tanh": g.Call("tanh", z), "sin": g.Call("sin", z), "sigmoid": sigmoid, "swish": g.Mul(z, sigmoid),
	}[n.ActivationName]
}
