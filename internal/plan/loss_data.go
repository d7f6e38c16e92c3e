package plan

import (
	"cmp"
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// DataTerm is the part of the loss that draws some formulas toward targets. A point
// of it is its coordinates and then, for each formula, the root of its weight and its target.
type DataTerm struct {
	Formulas, Rows []*expr.Node
	// Points is about the most that a step should take.
	Points int
}

// Stride returns how many numbers a point has, given those of its coordinates.
func (d DataTerm) Stride(axes int) int { return axes + 2*len(d.Formulas) }

// Spread is the size of a series.
type Spread struct {
	// Count is the number of values that are fitted. Size is their standard deviation, or if they are all alike some other measure of them.
	Count                   int
	Mean, Size, Least, Most float64
}

// Balances reports whether training weighs the data against the equations, and keeps the network from fitting noise.
func (pl *Plan) Balances() bool { return pl.adapts() && len(pl.Problem.Data) > 0 }

// IsPlainFit reports whether the problem has data in place of equations.
func (pl *Plan) IsPlainFit() bool { return len(pl.Problem.Terms[0].Equations) == 0 }

// Sources returns their indices among the unknowns.
func (pl *Plan) Sources() (sources []int) {
	for k, u := range pl.Problem.Unknowns {
		if u.Source {
			sources = append(sources, k)
		}
	}
	return sources
}

// addData gives the formulation a term for each set of data, and one more for the penalty on the sources.
func (f *formulator) addData() {
	const rowsPerWeight, fewestRows, mostFactor = 3, 2048, 3
	add := func(formulas []*expr.Node, points int) {
		term := DataTerm{Points: points}
		for i, formula := range formulas {
			root, target := f.g.Axis(len(f.Axes)+2*i), f.g.Axis(len(f.Axes)+2*i+1)
			formula = f.withinTables(f.withinBounds(formula))
			term.Formulas, term.Rows = append(term.Formulas, formula), append(term.Rows, f.g.Mul(root, f.g.Sub(formula, target)))
		}
		f.Data = append(f.Data, term)
	}
	// The more axes there are, the wider is a box of a given share of the rows.
	rows, sets := max(rowsPerWeight*f.Directions*min(max(len(f.Axes)-1, 1), mostFactor), fewestRows), len(f.Problem.Data)
	for _, set := range f.Problem.Data {
		var formulas []*expr.Node
		for _, s := range set.Series {
			formulas = append(formulas, f.own(s.Formula))
		}
		add(formulas, max(rows/len(formulas)/sets, fewestRows/8))
	}
	var sources []*expr.Node
	for _, k := range f.Sources() {
		sources = append(sources, f.Fields[k])
	}
	if sources != nil {
		add(sources, wholeTiles(float64(f.Terms[0].Points/4)))
	}
	if f.IsPlainFit() { // these points only measure the fields
		const points = 512
		f.Terms[0].Points, f.Terms[0].JudgingPoints = points, 4*points
	}
}

// WeightRole tells what a weight stands for.
type WeightRole uint8

// The roles of a weight. That of a bounded number is a logarithm.
const (
	InNetwork WeightRole = iota
	FreeNumber
	BoundedNumber
)

// WeightRoles returns that of each weight.
func (pl *Plan) WeightRoles(f *Formulation) []WeightRole {
	roles := make([]WeightRole, f.Ansatz.Weights)
	for k, o := range f.outlets {
		if !f.groups[o.group].table {
			continue
		}
		u, layer, role := pl.Problem.Unknowns[k], f.Ansatz.Networks[o.group].Layers[0], FreeNumber
		if isBounded(u) {
			role = BoundedNumber
		}
		roles[layer.Bias.Offset+o.row] = role
		for block, column := layer.Weights[0], 0; column < block.Columns; column++ {
			roles[block.Offset+o.row*block.Columns+column] = role
		}
	}
	return roles
}

// SpreadOf measures the fitted rows of a series.
func SpreadOf(set *problem.Dataset, s *problem.Series) Spread {
	spread, squares := Spread{Least: math.Inf(1), Most: math.Inf(-1)}, 0.0
	for _, value := range s.Values[:set.Fitted] {
		if !math.IsNaN(value) {
			spread.Count++
			gap := value - spread.Mean
			spread.Mean += gap / float64(spread.Count)
			squares, spread.Least, spread.Most = squares+gap*(value-spread.Mean), min(spread.Least, value), max(spread.Most, value)
		}
	}
	if spread.Size = math.Sqrt(squares / float64(max(spread.Count, 1))); isRounding(spread.Size, spread.Mean) {
		spread.Size = cmp.Or(math.Abs(spread.Mean), s.Noise, 1)
	}
	return spread
}
