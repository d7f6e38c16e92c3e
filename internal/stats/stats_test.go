package stats

import (
	"math"
	"testing"
)

func input(t *testing.T, lo, hi float64, name string, args ...float64) Input {
	t.Helper()
	law, err := NewLaw(name, args)
	if err != nil {
		t.Fatal(err)
	}
	return Input{Law: law, Lo: lo, Hi: hi}
}

func rowwise(f func(x []float64) float64) Function {
	return func(values, inputs []float64) {
		size := len(inputs) / len(values)
		for i := range values {
			values[i] = f(inputs[i*size:][:size])
		}
	}
}

var identity = rowwise(func(x []float64) float64 { return x[0] })

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %g, not %g", what, got, want)
	}
}

func TestLawsHaveTheirMoments(t *testing.T) {
	for _, c := range []struct {
		name           string
		args           []float64
		mean, variance float64
	}{
		{"normal", []float64{3, 2}, 3, 4},
		{"uniform", []float64{1, 4}, 2.5, 0.75},
		{"lognormal", []float64{0, 0.2}, math.Exp(0.02), (math.Exp(0.04) - 1) * math.Exp(0.04)},
		{"loguniform", []float64{1, math.E}, math.E - 1, (math.E*math.E-1)/2 - (math.E-1)*(math.E-1)},
		{"triangular", []float64{0, 1, 3}, 4.0 / 3, 7.0 / 18},
		{"beta", []float64{2, 3}, 0.4, 0.04},
		{"beta", []float64{2, 3, 1, 6}, 3, 1},
		{"gamma", []float64{4, 0.5}, 2, 1},
		{"exponential", []float64{2}, 0.5, 0.25},
		{"weibull", []float64{2, 1}, math.SqrtPi / 2, 1 - math.Pi/4},
	} {
		in := input(t, -50, 50, c.name, c.args...)
		d := NewDesign([]Input{in}, 1<<15, 1)
		f, _, _ := d.Describe(identity, nil, nil)
		near(t, c.name+"'s mean", f.Mean, c.mean, 1e-3*c.mean)
		near(t, c.name+"'s spread", f.Std, math.Sqrt(c.variance), 1e-3*f.Std)
		near(t, c.name+"'s mass outside", in.Outside(), 0, 1e-12)
		if least, greatest := d.Extremes(identity); !(-50 <= least.Value && least.Value < f.Mean && f.Mean < greatest.Value && greatest.Value <= 50) {
			t.Errorf("%s reaches from %v to %v", c.name, least, greatest)
		}
	}
}

func TestHalfOfANormal(t *testing.T) {
	in := input(t, 0, 40, "normal", 0, 1)
	f, _, _ := NewDesign([]Input{in}, 1<<15, 0).Describe(identity, []float64{0.5}, []float64{1})
	near(t, "the mass outside", in.Outside(), 0.5, 1e-15)
	near(t, "the mean", f.Mean, math.Sqrt(2/math.Pi), 1e-3)
	near(t, "the median", f.Quantiles[0], math.Sqrt2*math.Erfinv(0.5), 1e-3)
	near(t, "the chance", f.Exceed[0], math.Erfc(1/math.Sqrt2), 1e-3)
	near(t, "the skewness", f.Skewness, math.Sqrt2*(4-math.Pi)/math.Pow(math.Pi-2, 1.5), 1e-2)
	near(t, "the kurtosis", f.ExcessKurtosis, 8*(math.Pi-3)/math.Pow(math.Pi-2, 2), 5e-2)
}

func TestIshigamiFunction(t *testing.T) {
	const a, b = 7, 0.1
	ishigami := rowwise(func(x []float64) float64 {
		return math.Sin(x[0])*(1+b*x[2]*x[2]*x[2]*x[2]) + a*math.Sin(x[1])*math.Sin(x[1])
	})
	in, quartic := input(t, -4, 4, "uniform", -math.Pi, math.Pi), b*math.Pow(math.Pi, 4)
	v1, v2, v13 := (1+quartic/5)*(1+quartic/5)/2, a*a/8.0, quartic*quartic*8/225
	variance := v1 + v2 + v13
	d := NewDesign([]Input{in, in, in}, 1<<17, 0)
	f, errors, _ := d.Describe(ishigami, nil, nil)
	near(t, "the mean", f.Mean, a/2.0, min(1e-3, 6*errors.Mean))
	for i, parts := range [][2]float64{{v1, v1 + v13}, {v2, v2}, {0, v13}} {
		near(t, "a first index", f.First[i], parts[0]/variance, min(1e-3, 6*errors.First[i]))
		near(t, "a total index", f.Total[i], parts[1]/variance, min(1e-3, 6*errors.Total[i]))
	}
	least, greatest := d.Extremes(ishigami)
	near(t, "the least", least.Value, -1-quartic, 1e-9)
	near(t, "its first input", least.Inputs[0], -math.Pi/2, 1e-6)
	near(t, "the greatest", greatest.Value, 1+quartic+a, 1e-9)
}

func TestValuesThatAreNotFiniteAreCounted(t *testing.T) {
	d, root := NewDesign([]Input{input(t, -1, 3, "uniform", -1, 3)}, 1<<12, 0), rowwise(func(x []float64) float64 { return math.Sqrt(x[0]) })
	f, _, undefined := d.Describe(root, []float64{0.9}, []float64{1})
	if near(t, "the share", undefined, 0.25, 1e-3); !math.IsNaN(f.Exceed[0]) || !math.IsNaN(f.Quantiles[0]) {
		t.Errorf("there are figures: %v", f)
	}
	_, greatest := d.Extremes(root)
	near(t, "the greatest", greatest.Value, math.Sqrt(3), 1e-9)
}

func TestConstantHasNoVariance(t *testing.T) {
	in, constant := input(t, 0, 1, "uniform", 0, 1), rowwise(func([]float64) float64 { return 0.1 })
	d := NewDesign([]Input{in, in}, 1<<10, 0)
	f, _, _ := d.Describe(constant, nil, []float64{0.1})
	if least, _ := d.Extremes(constant); f.Mean != 0.1 || f.Std != 0 || f.Exceed[0] != 0 || !math.IsNaN(f.First[0]) || least.Value != 0.1 {
		t.Error(f, least)
	}
}
