package optimize

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// forms returns every form, by name. The sketch has the given size.
func (o *oscillator) forms(size int) map[string]Form {
	n := len(o.weights)
	return map[string]Form{
		primalForm:     NewPrimal(o.engine, o, n),
		dualForm:       NewDual(o),
		sketchedForm:   NewSketched(o.engine, o, n, size, counter()),
		matrixFreeForm: NewMatrixFree(o, n, counter()),
	}
}

// denseStep minimizes |J step + rows|² + damping |step|² by QR, and returns the step and its gain.
func denseStep(t *testing.T, j mat.Matrix, rows []float64, damping float64) (*mat.VecDense, float64) {
	_, n := j.Dims()
	var stacked mat.Dense
	stacked.Stack(j, mat.NewDiagDense(n, slices.Repeat([]float64{math.Sqrt(damping)}, n)))
	right := make([]float64, len(rows)+n)
	floats.ScaleTo(right[:len(rows)], -1, rows)
	var step mat.VecDense
	if err := step.SolveVec(&stacked, mat.NewVecDense(len(right), right)); err != nil {
		t.Fatal(err)
	}
	return &step, -mat.Inner(mat.NewVecDense(len(rows), rows), j, &step)
}

func expectStep(t *testing.T, what string, form Form, rows []float64, damping float64, want *mat.VecDense, wantGain, tolerance float64) {
	t.Helper()
	if !form.Factor(damping) {
		t.Fatalf("%s does not factor", what)
	}
	step := make([]float64, want.Len())
	gain := form.Solve(step, rows)
	expectClose(t, what+": the step", step, want.RawVector().Data, tolerance)
	expectClose(t, what+": the gain", []float64{gain}, []float64{wantGain}, tolerance)
}

func TestFormsAgreeWithDenseLeastSquares(t *testing.T) {
	const width, damping = 11, 0.5
	double, single := newOscillator(newEngine[float64](t, 2), width, 2), newOscillator(newEngine[float32](t, 2), width, 2)
	n := len(double.weights)
	doubles, singles := double.forms(n), single.forms(n)
	for _, points := range []int{70, 170, 9} {
		double.draw(points)
		single.draw(points)
		rows := randomVector(2, double.Len(), 1)
		want, gain := denseStep(t, differenceJacobian(double, double.weights), rows, damping)
		for name, tolerance := range map[string]float64{primalForm: 1e-8, dualForm: 1e-8, sketchedForm: 1e-8, matrixFreeForm: 5e-3} {
			what := fmt.Sprintf("the %s form at %d points", name, points)
			doubles[name].Linearize(double.weights)
			expectStep(t, what, doubles[name], rows, damping, want, gain, tolerance)
			singles[name].Linearize(single.weights)
			expectStep(t, what+" in float32", singles[name], rows, damping, want, gain, max(10*tolerance, 2e-3))
		}
	}
}

func TestSketchSolvesWithinItsSubspace(t *testing.T) {
	const size, damping = 37, 1e-3
	o := newOscillator(newEngine[float64](t, 2), 67, 20) // a layer wider than what the engine sketches at once
	n := len(o.weights)
	form, rows := NewSketched(o.engine, o, n, size, counter()).(*sketched), randomVector(2, o.Len(), 1)
	j := differenceJacobian(o, o.weights)
	var earlier []int32
	for range 2 {
		form.Linearize(o.weights)
		basis := mat.NewDense(n, size, nil)
		for i, bucket := range form.sketch.Buckets {
			basis.Set(i, int(bucket), form.sketch.Factors[i])
		}
		var gram, reduced mat.Dense
		if gram.Mul(basis.T(), basis); !mat.EqualApprox(&gram, mat.NewDiagDense(size, slices.Repeat([]float64{1}, size)), 1e-12) {
			t.Error("the directions are not orthonormal")
		}
		reduced.Mul(j, basis)
		short, gain := denseStep(t, &reduced, rows, damping)
		var want mat.VecDense
		want.MulVec(basis, short)
		expectStep(t, "the sketch", form, rows, damping, &want, gain, 1e-7)
		if slices.Equal(earlier, form.sketch.Buckets) {
			t.Error("a new key gives the same subspace")
		}
		earlier = slices.Clone(form.sketch.Buckets)
	}
}

func TestFormIsChosenBySize(t *testing.T) {
	for _, c := range []struct {
		weights, rows int
		want          string
	}{
		{1000, 4000, primalForm}, {1000, 900, primalForm}, {1000, 500, dualForm}, {12_000, 1000, dualForm},
		{12_000, 3000, sketchedForm}, {250_000, 3000, sketchedForm}, {1_000_000, 3000, matrixFreeForm},
	} {
		if got := FormName(c.weights, c.rows); got != c.want {
			t.Errorf("%d weights and %d rows get the %s form, want the %s", c.weights, c.rows, got, c.want)
		}
		if bytes := FormBytes(c.weights, c.rows); bytes < 8*int64(c.weights) || bytes > 1<<30 {
			t.Errorf("%d weights and %d rows need %d bytes", c.weights, c.rows, bytes)
		}
	}
}

func TestDualFormYieldsToManyRows(t *testing.T) {
	o := newOscillator(newEngine[float64](t, 1), 8, 10)
	form := NewForm(o.engine, o, len(o.weights), o.Len(), counter()).(*dualWhileWide)
	for _, points := range []int{11, 80, 10} {
		o.draw(points)
		form.Linearize(o.weights)
		if _, isDual := form.Form.(*dual); isDual != (points < 80) {
			t.Errorf("%d points get the form %T", points, form.Form)
		}
	}
}

func TestGaussNewtonSolvesWithEveryForm(t *testing.T) {
	for name, tolerance := range map[string]float64{primalForm: 1e-6, dualForm: 1e-6, sketchedForm: 1e-6, matrixFreeForm: 1e-3} {
		o := newOscillator(newEngine[float64](t, 1), 10, 40)
		newton, damping := NewGaussNewton(o, o.forms(50)[name], len(o.weights)), 0.0
		for range 50 {
			newton.Linearize(o.weights)
			newton.Step(o.weights, &damping)
		}
		if worst := o.worstError(); !(worst < tolerance) {
			t.Errorf("the %s form leaves an error of %.2g", name, worst)
		}
	}
}

// formSteps returns functions that each take one damped step with a form.
func formSteps(o *oscillator) map[string]func() {
	steps := map[string]func(){}
	for name, form := range o.forms(100) {
		step, rows := make([]float64, len(o.weights)), make([]float64, o.Len())
		steps[name] = func() {
			o.Residuals(o.weights, rows)
			form.Linearize(o.weights)
			form.Factor(10)
			form.Solve(step, rows)
			floats.Add(o.weights, step)
		}
	}
	return steps
}

// The factor alone leaves most of these rows, since it is damped by the matrix's rounding.
func TestPrimalFormSolvesBelowTheRoundingOfItsMatrix(t *testing.T) {
	o := newOscillator(newEngine[float64](t, 2), 11, 200)
	n := len(o.weights)
	j, column := mat.NewDense(o.Len(), n, nil), make([]float64, o.Len())
	for i := range n {
		unit := make([]float64, n)
		unit[i] = 1
		o.Pushforward(o.weights, unit, column)
		j.SetCol(i, column)
	}
	var svd mat.SVD
	var left mat.Dense
	svd.Factorize(j, mat.SVDThin)
	svd.UTo(&left)
	form, step := NewPrimal(o.engine, o, n), make([]float64, n)
	size, values := form.Linearize(o.weights), svd.Values(nil)
	weak := slices.IndexFunc(values, func(value float64) bool { return value*value < 1e-15*size })
	if weak < 0 || !form.Factor(1e-4*values[weak]*values[weak]) {
		t.Fatalf("no weak direction to solve along, among %g", values)
	}
	rows := mat.Col(nil, weak, &left)
	form.Solve(step, rows)
	o.Pushforward(o.weights, step, column)
	if floats.Add(column, rows); !(floats.Dot(column, column) < 0.2) {
		t.Errorf("the step leaves %g of the rows' sum of squares", floats.Dot(column, column))
	}
}
