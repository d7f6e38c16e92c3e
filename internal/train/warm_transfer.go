package train

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
	"github.com/gridless-pde/gridless/internal/words"
)

// NewWarm lays out the networks of a model for a plan, with so many of their first layers frozen. The
// scales are the plan's own, so a solution that only grows with its data is right from the start.
// The error says why the model does not suit.
func NewWarm(pl *plan.Plan, m *model.Model, frozen int) (*Warm, error) {
	if err := checkKinship(pl.Problem.Names, m.Names); err != nil {
		return nil, err
	}
	pieces := slices.Clone(m.Pieces)
	if pl.Horizon.End < pl.Horizon.Start {
		slices.Reverse(pieces)
	}
	w := &Warm{Frozen: frozen}
	for i, piece := range pieces {
		if piece.Recipe == nil {
			piece.Recipe = apparentRecipe(pl, piece.Ansatz)
		}
		window := plan.Window{Start: piece.Recipe.Window[0], End: piece.Recipe.Window[1]}
		if window != (plan.Window{}) || len(pieces) > 1 {
			isWithin := window.Length() > 0 && window.Overlap(pl.Horizon) == window.Length()
			switch {
			case frozen > 0:
				return nil, errors.New("it has a network for each window of time, and those cannot be frozen; leave out --freeze")
			case i == 0 && (!isWithin || window.Start != pl.Horizon.Start):
				return nil, errors.New("it was solved in windows of time that do not suit this problem or its training")
			case !isWithin:
				return w, nil
			}
		}
		guide, err := newGuide(pl, m.Names, piece, window)
		if err != nil {
			return nil, err
		}
		w.Guides = append(w.Guides, guide)
	}
	if layers, _ := pieces[0].Ansatz.Extent(); frozen > layers {
		return nil, fmt.Errorf("it has %s, so %d cannot be frozen", words.Count(layers, "hidden layer"), frozen)
	}
	return w, nil
}

func checkKinship(ours, theirs problem.Names) error {
	domain := func(names problem.Names) (axes []string) {
		for _, a := range names.Axes {
			if a.Role != problem.Parameter {
				axes = append(axes, a.Name)
			}
		}
		return axes
	}
	switch {
	case !slices.Equal(domain(ours), domain(theirs)):
		return fmt.Errorf("its axes are %s, and this problem's are %s", words.List(domain(theirs)), words.List(domain(ours)))
	case len(ours.Unknowns) != len(theirs.Unknowns):
		return fmt.Errorf("it has %s, and this problem has %d", words.Count(len(theirs.Unknowns), "unknown"), len(ours.Unknowns))
	}
	return nil
}

// apparentRecipe stands in for that of a model of format 1, which has none.
func apparentRecipe(pl *plan.Plan, a *network.Ansatz) *model.Recipe {
	layers, width := a.Extent()
	return &model.Recipe{Layers: layers - min(pl.Problem.Network.Fourier.Count, 1), Width: width}
}

func newGuide(pl *plan.Plan, names problem.Names, piece model.Piece, window plan.Window) (Guide, error) {
	setting, err := settingOf(pl, piece)
	if err != nil {
		return Guide{}, err
	}
	setting.Window = window
	f := pl.Formulate(setting)
	if swings := piece.Recipe.Oscillations; !isAlike(f.Ansatz, piece.Ansatz) && len(swings) == len(setting.Scales.Oscillations) {
		setting.Scales.Oscillations = swings // which keeps a first layer of sines, or of none
		f = pl.Formulate(setting)
	}
	if !isAlike(f.Ansatz, piece.Ansatz) {
		return Guide{}, errors.New("its network is of another kind or activation than this problem's; give both the same keys under network")
	}
	weights := f.InitialWeights(sample.Key(pl.Problem.Train.Seed).Child(weightStream))
	f.Inherit(weights, &plan.Formulation{Ansatz: piece.Ansatz}, piece.Weights)

	reached := make([]float64, len(f.Annealed))
	for i, a := range f.Annealed {
		reached[i] = a.From
		if value, ok := piece.Recipe.Annealed[a.Name]; ok {
			reached[i] = value
		} else if c := slices.IndexFunc(names.Constants, func(c problem.Constant) bool { return c.Name == a.Name }); c >= 0 {
			reached[i] = names.Constants[c].Values[0]
		}
	}
	return Guide{setting, weights, positionOf(f.Annealed, reached)}, nil
}

// settingOf returns the plan's first setting, with the size of a piece's network and what its training had revised.
func settingOf(pl *plan.Plan, piece model.Piece) (plan.Setting, error) {
	setting, r, asked := pl.Start, piece.Recipe, pl.Problem.Network
	setting.Viscous = setting.Viscous || r.Viscous && pl.MayBreak()
	if pl.Automatic() {
		setting.Sketch = min(max(setting.Sketch, r.Sketch), plan.MostDenseWeights)
	}
	if len(r.Resized) == len(setting.Scales.Sizes) && pl.MayRescale() {
		setting.Scales.Sizes = slices.Clone(setting.Scales.Sizes)
		for k, factor := range r.Resized {
			setting.Scales.Sizes[k] *= cmp.Or(math.Abs(factor), 1)
		}
	}
	if r.Harmonics > 0 {
		if pl.SeriesAxis() < 0 || r.Harmonics > len(piece.Weights) {
			return setting, errors.New("it is a Fourier series, which does not suit this problem or its keys under network")
		}
		return pl.WithSeries(setting, r.Harmonics), nil
	}
	switch setting.Layers, setting.Width = r.Layers, r.Width; {
	case min(r.Layers, r.Width) < 1 || max(r.Layers, r.Width) > max(len(piece.Weights), pl.Start.Width):
		return setting, errors.New("its network is not one that this problem can have")
	case asked.Width != 0 && asked.Width != setting.Width:
		return setting, fmt.Errorf("its network has the width %d, and network.width is %d; make them equal, or leave the key out", setting.Width, asked.Width)
	case asked.Layers != 0 && asked.Layers != setting.Layers:
		return setting, fmt.Errorf("its network has %s, and network.layers is %d; make them equal, or leave the key out", words.Count(setting.Layers, "hidden layer"), asked.Layers)
	}
	return setting, nil
}

// isAlike reports whether two ansatzes have the same layers, whatever their inputs.
func isAlike(a, b *network.Ansatz) bool {
	sameLayer := func(k, l network.Layer) bool {
		if k.Units != l.Units || !slices.Equal(k.Sources, l.Sources) || (k.Formula == nil) != (l.Formula == nil) {
			return false
		}
		return k.Formula == nil || reflect.DeepEqual(expr.Store(k.Formula), expr.Store(l.Formula))
	}
	return slices.EqualFunc(a.Networks, b.Networks, func(m, n network.Network) bool { return slices.EqualFunc(m.Layers, n.Layers, sameLayer) })
}
