package stats

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"
)

// Law is the distribution of one input.
type Law interface {
	CDF(x float64) float64
	Quantile(p float64) float64
}

// family is a row of the table of distributions.
type family struct {
	// usage is the name with its arguments, and needs what they must satisfy.
	usage, needs string
	valid        func(a []float64) bool
	law          func(a []float64) Law
}

func secondPositive(a []float64) bool { return a[1] > 0 }
func rising(a []float64) bool         { return a[0] < a[1] }
func allPositive(a []float64) bool    { return slices.Min(a) > 0 }

var families = []family{
	{"normal(mean, sd)", "sd > 0", secondPositive, func(a []float64) Law { return distuv.Normal{Mu: a[0], Sigma: a[1]} }},
	{"uniform(low, high)", "low < high", rising, func(a []float64) Law { return distuv.Uniform{Min: a[0], Max: a[1]} }},
	{"lognormal(mu, sigma)", "sigma > 0", secondPositive, func(a []float64) Law { return exponentOf{distuv.Normal{Mu: a[0], Sigma: a[1]}} }},
	{"loguniform(low, high)", "0 < low < high", func(a []float64) bool { return allPositive(a) && rising(a) },
		func(a []float64) Law { return exponentOf{distuv.Uniform{Min: math.Log(a[0]), Max: math.Log(a[1])}} }},
	{"triangular(low, mode, high)", "low <= mode <= high and low < high", func(a []float64) bool { return slices.IsSorted(a) && a[0] < a[2] },
		func(a []float64) Law { return distuv.NewTriangle(a[0], a[2], a[1], nil) }},
	{"beta(a, b)", "a > 0 and b > 0", allPositive, func(a []float64) Law { return distuv.Beta{Alpha: a[0], Beta: a[1]} }},
	{"beta(a, b, low, high)", "a > 0, b > 0 and low < high", func(a []float64) bool { return allPositive(a[:2]) && rising(a[2:]) },
		func(a []float64) Law { return stretched{distuv.Beta{Alpha: a[0], Beta: a[1]}, a[2], a[3] - a[2]} }},
	{"gamma(shape, scale)", "shape > 0 and scale > 0", allPositive, func(a []float64) Law { return distuv.Gamma{Alpha: a[0], Beta: 1 / a[1]} }},
	{"exponential(rate)", "rate > 0", allPositive, func(a []float64) Law { return distuv.Exponential{Rate: a[0]} }},
	{"weibull(shape, scale)", "shape > 0 and scale > 0", allPositive, func(a []float64) Law { return distuv.Weibull{K: a[0], Lambda: a[1]} }},
}

// Laws lists the distributions, each with its arguments.
func Laws() (usages []string) {
	for _, f := range families {
		usages = append(usages, f.usage)
	}
	return usages
}

// NewLaw returns the distribution of a name, for finite arguments.
func NewLaw(name string, args []float64) (Law, error) {
	var usages []string
	for _, f := range families {
		switch {
		case !strings.HasPrefix(f.usage, name+"("):
		case strings.Count(f.usage, ",")+1 != len(args):
			usages = append(usages, f.usage)
		case !f.valid(args):
			return nil, fmt.Errorf("%s needs %s", f.usage, f.needs)
		default:
			return f.law(args), nil
		}
	}
	if usages != nil {
		return nil, fmt.Errorf("the count of arguments is wrong; write %s", strings.Join(usages, " or "))
	}
	return nil, fmt.Errorf("there is no distribution %q; use one of %s", name, strings.Join(Laws(), ", "))
}

// exponentOf is the law of exp(x).
type exponentOf struct{ Law }

func (e exponentOf) CDF(x float64) float64      { return e.Law.CDF(math.Log(max(x, 0))) }
func (e exponentOf) Quantile(p float64) float64 { return math.Exp(e.Law.Quantile(p)) }

// stretched is the law of shift + scale*x.
type stretched struct {
	Law
	shift, scale float64
}

func (s stretched) CDF(x float64) float64      { return s.Law.CDF((x - s.shift) / s.scale) }
func (s stretched) Quantile(p float64) float64 { return s.shift + s.scale*s.Law.Quantile(p) }

// Choice is the law of some rising values that are all as likely.
type Choice []float64

// CDF implements Law.
func (c Choice) CDF(x float64) float64 {
	upTo, _ := slices.BinarySearch(c, math.Nextafter(x, math.Inf(1)))
	return float64(upTo) / float64(len(c))
}

// Quantile implements Law.
func (c Choice) Quantile(p float64) float64 { return c[min(int(p*float64(len(c))), len(c)-1)] }

// Input is a law, given that its value lies from Lo to Hi.
type Input struct {
	Law    Law
	Lo, Hi float64
	// Log spreads the search for extremes evenly in the logarithm.
	Log bool
}

// Outside returns the mass that the range cuts off the law.
func (in Input) Outside() float64 { return in.Law.CDF(in.Lo) + (1 - in.Law.CDF(in.Hi)) }

// quantiles returns the inverse distribution function of what is left.
func (in Input) quantiles() func(p float64) float64 {
	below, upTo := in.Law.CDF(in.Lo), in.Law.CDF(in.Hi)
	return func(p float64) float64 { return in.clamp(in.Law.Quantile(min(below+p*(upTo-below), 1))) }
}

func (in Input) clamp(x float64) float64 { return min(max(x, in.Lo), in.Hi) }

// support returns the function that takes 0 to 1 onto all the values that the input can have.
func (in Input) support() func(part float64) float64 {
	if choice, ok := in.Law.(Choice); ok {
		return choice.Quantile
	}
	lo, hi := in.clamp(in.Law.Quantile(0)), in.clamp(in.Law.Quantile(1))
	if in.Log {
		return func(part float64) float64 { return in.clamp(math.Pow(lo, 1-part) * math.Pow(hi, part)) }
	}
	return func(part float64) float64 { return in.clamp(lo*(1-part) + hi*part) }
}
