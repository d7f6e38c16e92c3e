package gridless

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
	"github.com/gridless-pde/gridless/internal/svcca"
)

// LayerOptions steers CompareLayers.
type LayerOptions struct {
	// Keep is the share of a layer's variance that its leading directions must hold, up to 1. The default is 0.99.
	Keep float64
	// Points says where to compare. The default is well-spread points of all the domains.
	Points Selection
}

// LayerComparison tells how alike the hidden layers of some networks are, as functions on their domain.
type LayerComparison struct {
	Runs   []string `json:"runs"`
	Keep   float64  `json:"keep"`
	Points int      `json:"points"`
	// Layers holds those that all the networks have, from the first.
	Layers []Layer `json:"layers"`
}

// Layer compares one hidden layer. Its lists are in the order of the runs.
type Layer struct {
	Layer int `json:"layer"`
	// Directions counts the leading ones among the Units.
	Units      []int `json:"units"`
	Directions []int `json:"directions"`
	// Similarity holds the mean canonical correlation of each pair, from 0 to 1, and Mean that of all different pairs.
	Similarity [][]float64 `json:"similarity"`
	Mean       float64     `json:"mean"`
	// WeightSpread is the standard deviation of a weight from run to run, over the weights' root mean square.
	// It is about 1 for unrelated weights, and nil if the layers differ in size.
	WeightSpread *float64 `json:"weight_spread"`
}

// The limits of a comparison of layers.
const (
	mostLayerRuns, mostLayerUnits = 1000, 1024
	mostLayerValues               = 100_000_000
	// Unrelated units correlate by chance unless there are many more points than units.
	leastPointsPerUnit, usualPointsPerUnit = 4, 20
)

// CompareLayers compares the hidden layers of two or more networks on the same axes, by SVCCA.
func CompareLayers(runs []Run, o LayerOptions) (*LayerComparison, error) {
	c := &LayerComparison{Keep: cmp.Or(o.Keep, 0.99)}
	if !(c.Keep > 0 && c.Keep <= 1) {
		return nil, mistake("cannot keep %g of the variance; use a share above 0 and up to 1", o.Keep)
	}
	layers, units, err := checkLayered(runs)
	if err != nil {
		return nil, err
	}
	points, err := sharedPoints(runs, o.Points, units)
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		c.Runs = append(c.Runs, run.Name)
	}
	c.Points = len(points) / len(runs[0].Model.Axes())
	for number := 1; number <= layers; number++ {
		layer, err := c.compare(runs, number, points)
		if err != nil {
			return nil, err
		}
		c.Layers = append(c.Layers, layer)
	}
	return c, nil
}

// checkLayered returns how many hidden layers all runs have, and the most units in one.
func checkLayered(runs []Run) (layers, units int, err error) {
	if len(runs) < 2 || len(runs) > mostLayerRuns {
		return 0, 0, mistake("layers are compared among 2 to %d runs, and there are %d", mostLayerRuns, len(runs))
	}
	layers = math.MaxInt
	for _, run := range runs {
		if run.Model == nil {
			return 0, 0, mistake("the run %q has no model", run.Name)
		}
		m, first := run.Model.inner, runs[0].Model.inner
		depth, _ := m.Pieces[0].Ansatz.Extent()
		widest := 0
		for _, n := range m.Pieces[0].Ansatz.Networks {
			if len(n.Hidden()) > 0 {
				widest += slices.MaxFunc(n.Layers[:len(n.Layers)-1], func(a, b network.Layer) int { return a.Units - b.Units }).Units
			}
		}
		switch {
		case !slices.EqualFunc(m.Names.Axes, first.Names.Axes, func(a, b Axis) bool { return a.Name == b.Name }):
			return 0, 0, mistake("%s and %s have other axes; compare runs on the same axes", runs[0].Name, run.Name)
		case len(m.Pieces) > 1:
			return 0, 0, mistake("%s has a network for each of %d windows of time, so no layer covers its domain; solve over a shorter time",
				run.Name, len(m.Pieces))
		case depth == 0:
			return 0, 0, mistake("%s has no hidden layer", run.Name)
		case widest > mostLayerUnits:
			return 0, 0, mistake("%s has a layer of %d units, and at most %d can be compared", run.Name, widest, mostLayerUnits)
		}
		layers, units = min(layers, depth), max(units, widest)
	}
	return layers, units, nil
}

// sharedPoints returns those of a selection that lie in every run's domain.
func sharedPoints(runs []Run, s Selection, units int) (shared []float64, err error) {
	const usualPoints = 4096
	m := runs[0].Model
	var points []float64
	if s.isEmpty() {
		points = slices.Concat(sample.NewRegion(m.Axes(), problem.Place{}, nil).Spread(1, max(usualPoints, usualPointsPerUnit*units))...)
	} else if chosen, err := m.Points(s); err != nil {
		return nil, err
	} else if chosen.Len() > mostLayerValues/(len(runs)*units+len(m.Axes())) {
		return nil, mistake("%d points are too many for layers of %d units in %d runs; some thousands will do", chosen.Len(), units, len(runs))
	} else {
		points = chosen.Append(nil, 0, chosen.Len())
	}
	count := 0
	for point := range slices.Chunk(points, len(m.Axes())) {
		if !slices.ContainsFunc(runs, func(run Run) bool { return !run.Model.Contains(point...) }) {
			shared, count = append(shared, point...), count+1
		}
	}
	if count < leastPointsPerUnit*units {
		return nil, mistake("only %d of the points lie in all the domains, and layers of %d units need %d; give more with --grid or --points",
			count, units, leastPointsPerUnit*units)
	}
	return shared, nil
}

func (c *LayerComparison) compare(runs []Run, number int, points []float64) (Layer, error) {
	layer := Layer{Layer: number}
	var spans []svcca.Directions
	var weights [][]float64
	for _, run := range runs {
		f, units, err := run.Model.inner.HiddenUnits(number)
		if err != nil {
			return layer, err
		}
		values := make([]float64, c.Points*units)
		f.Eval(values, points)
		if slices.ContainsFunc(values, num.NotFinite) {
			return layer, mistake("layer %d of %s is not finite at some points; choose others with --grid or --points", number, run.Name)
		}
		span := svcca.Leading(mat.NewDense(c.Points, units, values), c.Keep)
		spans, weights = append(spans, span), append(weights, run.Model.inner.HiddenWeights(number))
		layer.Units, layer.Directions = append(layer.Units, units), append(layer.Directions, span.Count())
		layer.Similarity = append(layer.Similarity, make([]float64, len(runs)))
	}
	for i := range runs {
		layer.Similarity[i][i] = 1
		for j := range i {
			similarity := svcca.Similarity(spans[i], spans[j])
			layer.Similarity[i][j], layer.Similarity[j][i] = similarity, similarity
			layer.Mean += similarity / float64(len(runs)*(len(runs)-1)/2)
		}
	}
	layer.WeightSpread = weightSpread(weights)
	return layer, nil
}

func weightSpread(runs [][]float64) *float64 {
	if slices.ContainsFunc(runs, func(weights []float64) bool { return len(weights) != len(runs[0]) }) {
		return nil
	}
	variance, square, one := 0.0, math.SmallestNonzeroFloat64, make([]float64, len(runs))
	for i := range runs[0] {
		for run, weights := range runs {
			one[run] = weights[i]
			square += weights[i] * weights[i] / float64(len(runs))
		}
		variance += stat.Variance(one, nil)
	}
	return new(math.Sqrt(variance / square))
}

// String returns what the command layers prints: a line for each layer, and for a few runs each pair's similarity.
func (c *LayerComparison) String() string {
	const mostPaired = 4
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	var pairs [][2]int
	fmt.Fprint(w, "layer\tsimilarity\tdirections\tunits\tweight spread")
	for i := range c.Runs {
		for j := i + 1; j < len(c.Runs) && 2 < len(c.Runs) && len(c.Runs) <= mostPaired; j++ {
			pairs = append(pairs, [2]int{i, j})
			fmt.Fprintf(w, "\truns %d, %d", i+1, j+1)
		}
	}
	for _, layer := range c.Layers {
		spread := "none"
		if layer.WeightSpread != nil {
			spread = fmt.Sprintf("%.2f", *layer.WeightSpread)
		}
		fmt.Fprintf(w, "\n%d\t%.3f\t%s\t%s\t%s", layer.Layer, layer.Mean, countRange(layer.Directions), countRange(layer.Units), spread)
		for _, pair := range pairs {
			fmt.Fprintf(w, "\t%.3f", layer.Similarity[pair[0]][pair[1]])
		}
	}
	fmt.Fprintf(w, "\n\nSVCCA of %d runs at %d points, with the directions that hold %.6g%% of each layer's variance\n",
		len(c.Runs), c.Points, 100*c.Keep)
	w.Flush()
	return text.String()
}

func countRange(counts []int) string {
	if least, most := slices.Min(counts), slices.Max(counts); least < most {
		return fmt.Sprintf("%d to %d", least, most)
	}
	return fmt.Sprint(counts[0])
}
