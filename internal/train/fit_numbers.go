package train

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/optimize"
)

// numbers is what the normal equations say of the fitted numbers. A push on one of them moves the weights so
// that the solution follows it, and what that does to the rows gives the covariance and shows what the data leave open.
type numbers struct {
	list   []model.Number
	system engine.System
	// sizes holds the size of a large change in each, and distances how far each is from its best fit.
	values, sizes, distances []float64
	covariance               mat.Dense
	// open marks those that can change by their size without the data or the equations showing it,
	// and unclear those for which the network's own error is still too large to tell.
	open, unclear []bool

	pushes, gradients, effects, compliance mat.Dense
}

func (t *trainer) newNumbers() *numbers {
	f, n := t.formulation, &numbers{}
	// This fails only for an instruction set, which the engines have already accepted.
	n.list, _ = (&model.Model{Names: t.plan.Problem.Names, Pieces: []model.Piece{{Ansatz: f.Resolved(t.Annealed, nil), Weights: t.Weights}}}).Numbers()
	var programs []*compile.Program
	var points [][]float64
	for i, number := range n.list {
		if i == 0 || number.Field != n.list[i-1].Field {
			programs, points = append(programs, compile.Differentiable(f.Ansatz, f.Fields[number.Field:][:1])), append(points, nil)
		}
		points[len(points)-1] = append(points[len(points)-1], number.Point...)
	}
	if count := len(n.list); count > 0 {
		n.system = t.exact.NewSystem(len(t.Weights), programs...)
		for i := range programs {
			n.system.Bind(i, points[i], len(f.Axes))
		}
		n.values, n.sizes, n.open, n.unclear = make([]float64, count), make([]float64, count), make([]bool, count), make([]bool, count)
		n.distances = make([]float64, count)
		n.pushes.ReuseAs(count, len(t.Weights))
		n.gradients.ReuseAs(count, len(t.Weights))
	}
	return n
}

// weighNumbers brings the numbers up to date with normal equations that have been factored.
func (t *trainer) weighNumbers(newton *optimize.GaussNewton) {
	const smallest = 0.1
	d := t.fitter
	if d.numbers == nil {
		d.numbers = t.newNumbers()
	}
	n, own, rows := d.numbers, t.equationRows(), len(newton.Rows())
	if len(n.list) == 0 {
		return
	}
	n.effects.Reset()
	n.effects.ReuseAs(len(n.list), rows)
	for i := range n.list {
		clear(n.values)
		n.values[i] = 1
		n.system.Pullback(t.Weights, n.values, n.gradients.RawRowView(i))
		newton.Yield(n.pushes.RawRowView(i), n.gradients.RawRowView(i))
		newton.System().Pushforward(t.Weights, n.pushes.RawRowView(i), n.effects.RawRowView(i))
	}
	n.system.Residuals(t.Weights, n.values)
	for i, number := range n.list {
		u := t.plan.Problem.Unknowns[number.Field]
		// A logarithm sets its own scale, unless the number is on its way to 0.
		isSliding := t.Fitting.Easings > 0 || t.heldBack(i)/n.values[i] < -1
		if n.sizes[i] = math.Abs(n.values[i]); math.IsInf(u.Min, 0) && math.IsInf(u.Max, 0) || isSliding {
			n.sizes[i] = max(n.sizes[i], smallest*t.Setting.Scales.Sizes[number.Field])
		}
	}
	n.compliance.Mul(&n.gradients, n.pushes.T())
	n.compliance.Apply(func(i, j int, value float64) float64 { return value / (n.sizes[i] * n.sizes[j]) }, &n.compliance)
	// The equations' rows have no noise. Those of the priors count as if they had.
	noisy := n.effects.Slice(0, len(n.list), own, rows)
	n.covariance.Mul(noisy, noisy.T())
	n.covariance.Scale(t.Fitting.Price, &n.covariance)
	t.findOpen(own, rows-len(d.roots))
}

// findOpen marks the numbers that take part in a change which the equations and the data hardly show.
func (t *trainer) findOpen(equationRows, dataEnd int) {
	const roughest, overError, involved = 1e-3, 300, 0.05
	n, unseen := t.fitter.numbers, roughest*min(t.plan.Tolerance, roughest)
	if !t.plan.Balances() {
		dataEnd = len(n.effects.RawRowView(0))
	}
	for i, size := range n.sizes {
		row := n.effects.RawRowView(i)
		floats.Scale(1/size, row)
		floats.Scale(1/math.Sqrt(t.Fitting.Pull), row[equationRows:])
	}
	// Each row of changes is what a change of one number by its size does, with the others held.
	var changes mat.Dense
	var squares mat.SymDense
	var eigen mat.EigenSym
	clear(n.open)
	clear(n.unclear)
	if err := changes.Solve(&n.compliance, n.effects.Slice(0, len(n.list), 0, dataEnd)); err != nil && changes.IsEmpty() {
		return
	}
	if squares.SymOuterK(1, &changes); !num.Finite(mat.Trace(&squares)) || !eigen.Factorize(&squares, true) {
		return
	}
	var directions mat.Dense
	eigen.VectorsTo(&directions)
	for j, square := range eigen.Values(nil) {
		var members []int
		for i := range n.list {
			if math.Abs(directions.At(i, j)) > involved {
				members = append(members, i)
			}
		}
		// Noise can hide a combination too. One number that it hides may simply be zero, and has its standard error.
		hidden := square < unseen || len(members) > 1 && square < t.Fitting.Price/t.Fitting.Pull && t.fitter.remaining < linearRange
		for _, i := range members {
			n.open[i], n.unclear[i] = n.open[i] || hidden, n.unclear[i] || square < overError*t.fitter.equations
		}
	}
}

// judgeNumbers returns the yardstick and the tally of an unknown under fit, and reports whether the data leave it open. Of its values
// in several experiments, the least settled that they fix counts. One that is zero within its noise is judged against that noise.
func (t *trainer) judgeNumbers(unknown int, yardstick float64, tally Tally, explained, floor float64) (_ float64, _ Tally, open bool) {
	const deviations = 10
	n, size, tolerance := t.fitter.numbers, t.Setting.Scales.Sizes[unknown], t.plan.Tolerance
	worst := math.Inf(-1)
	for i, number := range n.list {
		if number.Field != unknown {
			continue
		}
		square, gradient := max(n.values[i]*n.values[i], deviations*deviations*n.covariance.At(i, i)), n.gradients.RawRowView(i)
		tug, whole := floats.Dot(gradient, t.estimator.correction), floats.Dot(gradient, t.fitter.step)
		own := tally
		if own.Error = max(tug*tug/explained, whole*whole, floor*size*size, t.underfit()*square); n.unclear[i] {
			own.Error = max(own.Error, square*tolerance*tolerance)
		}
		n.distances[i] = math.Sqrt(own.Error)
		var alone Estimate
		alone.add(own, square, size, tolerance)
		rank := alone.worst()
		if n.open[i] {
			rank = -1
		}
		if !(rank <= worst) {
			worst, yardstick, tally, open = rank, square, own, n.open[i]
		}
	}
	return yardstick, tally, open
}

// nearBound returns a bound of the i-th number that is within its standard error. The bound then holds the number, and shrinks that error.
func (t *trainer) nearBound(i int) (bound float64, isNear bool) {
	n := t.fitter.numbers
	u := t.plan.Problem.Unknowns[n.list[i].Field]
	if bound = u.Min; u.Max-n.values[i] < n.values[i]-u.Min {
		bound = u.Max
	}
	return bound, !n.open[i] && t.knowsNoise() && math.Abs(n.values[i]-bound) < math.Sqrt(n.covariance.At(i, i))
}

// openLabels names the numbers that the data leave open.
func (n *numbers) openLabels() (labels []string) {
	for i, number := range n.list {
		if n.open[i] {
			labels = append(labels, number.Label)
		}
	}
	return labels
}
