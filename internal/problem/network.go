package problem

import (
	"cmp"
	"fmt"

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
	if key := r.file.given[name].key; key != nil {
		return key.at
	}
	return r.file.item.at
}

func (r *reader) readNetwork() {
	o, n := r.options(r.file.get("network"), networkKeys), &r.Network
	n.Position, n.Keys = r.sectionPosition("network"), o.positions()
	n.Kind = network.Kind(cmp.Or(r.choice(o, "kind"), string(network.MLP)))
	n.Layers, n.Width = r.count(o.get("layers"), "layers", maxLayers), r.count(o.get("width"), "width", MaxWeights)
	n.Init, n.Separate = r.choice(o, "init"), r.flag(o.get("separate"))
	if it := o.get("fourier"); it.is(mapping) {
		n.Fourier = r.readFourier(r.options(it, fourierKeys))
	} else {
		n.FourierOff = r.choice(o, "fourier") == "off"
	}
	r.readActivation(o)
	for _, it := range o.get("features").members() {
		if tree := r.formula(it); tree != nil {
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
		r.fail(n.Position, fmt.Sprintf("the network has %.3g weights, and the limit is 100 million", weights), "lower width or layers")
	}
}

func (r *reader) readFourier(o options) Fourier {
	const defaultCount, mostSines = 32, 1_000_000
	f := Fourier{Count: cmp.Or(r.count(o.get("count"), "count", mostSines), defaultCount), Lowest: 1, Highest: 10}
	it := o.get("scale")
	if it == nil {
		return f
	}
	ends := it.members()
	if len(ends) != 1 && len(ends) != 2 {
		r.fail(it.at, "scale is neither a number nor a range", "write it like 10, or [1, 10]")
		return f
	}
	if f.Lowest = r.positive(ends[0], "scale"); len(ends) == 1 {
		f.Highest = f.Lowest
	} else if f.Highest = r.positive(ends[1], "scale"); 0 < f.Highest && f.Highest < f.Lowest {
		r.fail(it.at, "the ends of scale are reversed", "put the lower one first")
	}
	return f
}

func (r *reader) readActivation(o options) {
	g, n, it := r.g, &r.Network, o.get("activation")
	n.ActivationName = "tanh"
	if it.is(scalar) && (it.text == "z" || !syntax.IsName(it.text)) {
		tree := r.formula(it)
		n.ActivationName, n.Activation = it.text, r.shaping(tree, anActivation, "z")
		if n.Activation != nil {
			r.free(tree, scope.Scalar(n.Activation), anActivation, expr.Axis)
		}
		return
	}
	if it != nil {
		n.ActivationName = r.choice(o, "activation")
	}
	z := g.Input(0)
	sigmoid := network.Logistic(g, z)
	n.Activation = map[string]*expr.Node{
		"tanh": g.Call("tanh", z), "sin": g.Call("sin", z), "sigmoid": sigmoid, "swish": g.Mul(z, sigmoid),
	}[n.ActivationName]
}
