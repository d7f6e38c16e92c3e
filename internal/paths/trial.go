package paths

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/internal/diffusion"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// trial is the form of the solution: the softened data, plus a network that a gate closes at the time of the data.
// With an obstacle it is the value of not stopping.
type trial struct {
	ansatz *network.Ansatz
	shape  network.Shape
	// leading counts the network's first inputs, each of which sums up many axes or is time. The rest are an axis or a term each.
	leading      int
	offset, size float64
}

const (
	defaultLayers, defaultWidth = 3, 32
	// The most sums that become inputs, terms of them for each axis, and fronts.
	mostSums, termsPerAxis, mostFronts = 12, 2, 4
)

func (pl *Plan) buildTrial() error {
	g, guess := pl.Graph, pl.Guess()
	given := pl.givenFormulas()
	s := pl.newSoftener(given...)
	usable := func(formula *expr.Node) bool {
		return !pl.galerkin || pl.IsSmooth(formula) || pl.Time >= 0 && pl.IsSmooth(formula, diffusion.Switches...)
	}
	known := pl.evaluate(pl.survey.points, guess, pl.AtRest(pl.Residual)[0])
	if slices.ContainsFunc(known[0], num.NotFinite) && pl.Time >= 0 {
		return pl.Refuse("the data are not finite at some points that the diffusion reaches", "narrow the range of the axes to where they are")
	}
	pl.measure(known[0], known[1])
	base, gate := g.Const(pl.offset), g.Const(1)
	if usable(guess) && (pl.Time >= 0 || len(pl.Walls) == 1) {
		base = s.soften(guess)
	} else if pl.Time >= 0 {
		return pl.Refuse("Deep Galerkin needs data that are smooth apart from min, max, abs, sign and if", "smooth any root or pole, as in sqrt(x^2 + 1e-6)")
	}
	var leading []*expr.Node
	if pl.Time >= 0 {
		gate, leading = pl.clock(base != guess)
	}
	sums, terms := pl.sumsIn(given)
	prepare := func(formulas []*expr.Node, most int) (prepared []*expr.Node) {
		for _, formula := range formulas {
			if len(prepared) < most && usable(formula) {
				prepared = append(prepared, s.soften(formula))
			}
		}
		return prepared
	}
	leading = slices.Concat(leading, prepare(given, mostSums), prepare(sums, mostSums))
	for _, feature := range pl.Problem.Network.Features {
		leading = append(leading, pl.Own(feature))
	}
	trailing := append(pl.axisInputs(), pl.truncated(prepare(terms, termsPerAxis*len(pl.Space))...)...)
	for _, front := range s.fronts {
		if len(s.fronts) <= mostFronts {
			leading = append(leading, g.Call("tanh", g.Scale(0.5, front)))
		}
	}
	return pl.addNetwork(pl.truncated(leading...), trailing, g.Add(pl.truncated(base)[0], g.Scale(pl.size, g.Mul(gate, g.Field(0, "")))))
}

// givenFormulas lists what the problem says of the solution: its data, obstacle and walls, and the equation's source and rate.
func (pl *Plan) givenFormulas() []*expr.Node {
	given := []*expr.Node{pl.Guess()}
	if pl.Obstacle != nil {
		given = append(given, pl.Obstacle)
	}
	for _, wall := range pl.Walls {
		given = append(given, wall.Value)
	}
	return append(given, pl.Without(0, pl.Residual, pl.Rate)...)
}

// measure sets the expected offset and size from the values of the guess, and those of the residual with no derivatives.
func (pl *Plan) measure(guesses, residuals []float64) {
	guesses, residuals = slices.DeleteFunc(guesses, num.NotFinite), slices.DeleteFunc(residuals, num.NotFinite)
	var spread, growth float64
	if len(guesses) > 0 {
		pl.offset, spread = stat.PopMeanStdDev(guesses, nil)
	}
	if len(residuals) > 0 {
		growth = pl.lifetime() * rootMeanSquare(residuals)
	}
	usual, source := cmp.Or(math.Hypot(spread, growth), math.Abs(pl.offset)), pl.Without(0, pl.Residual, pl.Rate)
	given := pl.givenFormulas()
	for _, formula := range slices.Compact(given[:len(given)-len(source)]) {
		pl.findRareEvents(formula, 1, pl.survey.farthest)
	}
	pl.findRareEvents(source[0], pl.lifetime(), pl.survey.points)
	pl.findRareEvents(source[1], pl.lifetime()*math.Hypot(usual, pl.offset), pl.survey.points)
	pl.size = cmp.Or(usual, pl.unseen(0), 1)
}

// clock returns the gate and the inputs that tell time. After a kink the solution moves with the root of the time left.
func (pl *Plan) clock(kinked bool) (gate *expr.Node, inputs []*expr.Node) {
	const smoothOnset = 0.01
	g, onset := pl.Graph, smoothOnset
	if kinked {
		onset = instantShare
	}
	left := g.Scale(1/pl.horizon, pl.timeLeft())
	gate = g.Sub(g.Call("sqrt", g.Add(left, g.Const(onset))), g.Const(math.Sqrt(onset)))
	return gate, []*expr.Node{gate, g.Call("log", g.Add(left, g.Const(smoothOnset)))}
}

// axisInputs returns the coordinate of each axis but time.
func (pl *Plan) axisInputs() (inputs []*expr.Node) {
	g := pl.Graph
	for k, a := range pl.Axes {
		switch {
		case pl.IsLogarithmic(k):
			from := pl.origin[k] - pl.Origins[k]
			reach := max((a.Hi-pl.Origins[k])/from, (a.Lo-pl.Origins[k])/from)
			inputs = append(inputs, g.Call("log", g.Call("max", g.Scale(1/from, pl.Stretch(k)), g.Const(math.Pow(reach, -4)))))
		case a.Log:
			inputs = append(inputs, g.Call("log", g.Axis(k)))
		case k != pl.Time:
			inputs = append(inputs, g.Axis(k))
		}
	}
	return inputs
}

// sumsIn returns the sums and products within the formulas that join several axes of space, outermost first, and the terms of those sums
// that are not linear. A solution often depends on such a sum, or on its terms in other proportions.
func (pl *Plan) sumsIn(formulas []*expr.Node) (sums, terms []*expr.Node) {
	const none, several = -1, -2
	nodes := expr.Sorted(formulas, nil)
	along, linear := map[*expr.Node]int{}, map[*expr.Node]bool{}
	for _, n := range nodes {
		along[n], linear[n] = none, n.IsLeaf() || n.Kind == expr.Add || n.Kind == expr.Scale
		if n.Kind == expr.Axis && n.Index != pl.Time {
			along[n] = n.Index
		}
		for _, a := range n.Args {
			if linear[n] = linear[n] && linear[a]; along[n] == none {
				along[n] = along[a]
			} else if along[a] != none && along[a] != along[n] {
				along[n] = several
			}
		}
	}
	inner := map[*expr.Node]bool{} // the parts of a larger sum
	for _, n := range slices.Backward(nodes) {
		switch joins := n.Kind == expr.Add && along[n] == several; {
		case joins || n.Kind == expr.Scale && inner[n]:
			if !inner[n] {
				sums = append(sums, n)
			}
			for _, a := range n.Args {
				inner[a] = true
			}
		case inner[n] && !linear[n] && along[n] != none:
			terms = append(terms, n)
		}
	}
	slices.Reverse(terms)
	return sums, terms
}

// addNetwork makes the ansatz. Each input gets mean 0 and variance 1 over the region, and the trailing ones share theirs.
func (pl *Plan) addNetwork(leading, trailing []*expr.Node, unknown *expr.Node) error {
	g, n := pl.Graph, pl.Problem.Network
	candidates, seen := slices.Concat(leading, trailing), map[*expr.Node]bool{}
	var inputs []*expr.Node
	for i, values := range pl.evaluate(pl.survey.points, candidates...) {
		mean, deviation := stat.MeanStdDev(values, nil)
		if _, rest := expr.Split(candidates[i]); deviation > 1e-12*math.Abs(mean) && num.Finite(deviation) && !seen[rest] {
			if seen[rest] = true; i < len(leading) {
				pl.leading++
			} else {
				deviation *= math.Sqrt(max(1, float64(len(trailing))/2))
			}
			inputs = append(inputs, g.Scale(1/deviation, g.Sub(candidates[i], g.Const(mean))))
		}
	}
	pl.shape = network.Shape{Kind: n.Kind, Inputs: len(inputs), Layers: cmp.Or(n.Layers, defaultLayers), Width: cmp.Or(n.Width, defaultWidth), Outputs: 1}
	if weights := pl.shape.Weights(); weights > problem.MaxWeights {
		return pl.Refuse(fmt.Sprintf("the network would have %.3g weights", weights), "use a smaller network")
	}
	activation := n.Activation
	if _, chosen := n.Keys["activation"]; !chosen {
		// Solutions on unbounded axes keep growing, and so does swish.
		activation = g.Mul(g.Input(0), network.Logistic(g, g.Input(0)))
	}
	pl.ansatz = &network.Ansatz{Calls: []network.Call{{Inputs: inputs}}, Unknowns: []*expr.Node{unknown}}
	for _, a := range pl.Axes {
		pl.ansatz.Lengths = append(pl.ansatz.Lengths, (a.Hi-a.Lo)/2)
	}
	pl.ansatz.Add(pl.shape, slices.Repeat([]*expr.Node{activation}, pl.shape.Layers))
	return nil
}

// initialWeights leaves the last layer at zero, so that the solution starts as the softened data.
func (pl *Plan) initialWeights(key sample.Key) []float64 {
	const manyTrailing, quiet = 8, 0.1
	weights, layers := make([]float64, pl.ansatz.Weights), pl.ansatz.Networks[0].Layers
	for l, layer := range layers[:len(layers)-1] {
		for i, block := range layer.Weights {
			for j := range block.Of(weights) {
				size := math.Sqrt(6 / float64(block.Columns))
				if layer.Sources[i] == 0 {
					if size = math.Sqrt(3 / float64(pl.leading+1)); j%block.Columns >= pl.leading && block.Columns-pl.leading > manyTrailing {
						size *= quiet
					}
				}
				block.Of(weights)[j] = size * key.Signed(block.Offset+j)
			}
		}
		for j := 0; l == 0 && j < layer.Units; j++ {
			layer.Bias.Of(weights)[j] = key.Signed(layer.Bias.Offset + j)
		}
	}
	return weights
}

// resolved returns the ansatz as a model keeps it, with a correction at the origin, and within the obstacle and the unknown's bounds.
func (pl *Plan) resolved(correction float64) *network.Ansatz {
	g, ansatz, u := pl.Graph, *pl.ansatz, pl.Problem.Unknowns[0]
	unknown := g.Add(ansatz.Unknowns[0], g.Scale(correction, pl.correction()))
	if pl.Obstacle != nil {
		unknown = g.Call(map[float64]string{1: "max", -1: "min"}[pl.Sense], unknown, pl.Obstacle)
	}
	if !math.IsInf(u.Min, 0) || !math.IsInf(u.Max, 0) {
		unknown = g.Call("clip", unknown, g.Const(u.Min), g.Const(u.Max))
	}
	ansatz.Unknowns = []*expr.Node{unknown}
	return &ansatz
}
