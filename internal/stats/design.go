package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/sample"
)

// Replicates is how many independent sets of samples there are. Their scatter gives the errors of sampling.
const Replicates = 8

// Function stores its value at each row of inputs.
type Function func(values, inputs []float64)

// Design is the samples of some inputs, which serve any number of functions. It is not safe for concurrent use.
type Design struct {
	inputs []Input
	key    sample.Key
	// first and second are independent draws, a row for each sample. One input needs no second.
	first, second []float64
	mixed         []float64
	// values holds the function on first, on second, and on first with each input in turn from second.
	values [][]float64
}

// Evaluations returns how many times a function of so many inputs is evaluated for each sample.
func Evaluations(inputs int) int {
	if inputs == 1 {
		return 1
	}
	return inputs + 2
}

// NewDesign draws randomised Sobol points. The count of samples is a multiple of Replicates.
func NewDesign(inputs []Input, samples int, seed uint64) *Design {
	size, each := len(inputs), samples/Replicates
	d := &Design{inputs: inputs, key: sample.Key(seed), first: make([]float64, samples*size)}
	draws := [][]float64{d.first}
	if size > 1 {
		d.second, d.mixed = make([]float64, samples*size), make([]float64, samples*size)
		draws = append(draws, d.second)
	}
	// The two draws of an input are neighbours, so that the first inputs get the best coordinates.
	width := size * len(draws)
	uniform := make([]float64, each*width)
	for r := range Replicates {
		d.key.Child(r).Sobol(uniform, width)
		for i, in := range inputs {
			quantile := in.quantiles()
			for k, draw := range draws {
				for row := range each {
					draw[(r*each+row)*size+i] = quantile(uniform[row*width+i*len(draws)+k])
				}
			}
		}
	}
	for range Evaluations(size) {
		d.values = append(d.values, make([]float64, samples))
	}
	return d
}

// Figures describes a function's values. What is not defined, such as the skewness of a constant, is NaN.
type Figures struct {
	Mean, Std, Variance, Skewness, ExcessKurtosis float64
	// Quantiles has one for each level, and Exceed a chance for each threshold.
	Quantiles, Exceed []float64
	// First and Total are the Sobol indices of each input.
	First, Total []float64
}

// each lists the places of all figures.
func (f *Figures) each() []*float64 {
	all := []*float64{&f.Mean, &f.Std, &f.Variance, &f.Skewness, &f.ExcessKurtosis}
	for _, list := range [][]float64{f.Quantiles, f.Exceed, f.First, f.Total} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

// Describe returns the figures of a function and the standard error of each. If the function is
// not finite for some share of the samples, that share is returned and every figure is NaN.
func (d *Design) Describe(f Function, levels, thresholds []float64) (figures, errors Figures, undefined float64) {
	d.evaluate(f)
	samples := len(d.values[0])
	figures = d.figures(0, samples, levels, thresholds)
	var replicates [Replicates][]*float64
	for r := range replicates {
		replicates[r] = new(d.figures(r*samples/Replicates, (r+1)*samples/Replicates, levels, thresholds)).each()
	}
	size := len(d.inputs)
	errors = Figures{Quantiles: slices.Clone(levels), Exceed: slices.Clone(thresholds), First: make([]float64, size), Total: make([]float64, size)}
	places := errors.each()
	for _, values := range d.values {
		undefined += float64(floats.Count(num.NotFinite, values)) / float64(samples*len(d.values))
	}
	for i, figure := range figures.each() {
		var scatter [Replicates]float64
		for r := range scatter {
			scatter[r] = *replicates[r][i]
		}
		if *places[i] = stat.StdDev(scatter[:], nil) / math.Sqrt(Replicates); undefined > 0 {
			*figure, *places[i] = math.NaN(), math.NaN()
		}
	}
	return figures, errors, undefined
}

func (d *Design) evaluate(f Function) {
	if f(d.values[0], d.first); d.second == nil {
		return
	}
	f(d.values[1], d.second)
	copy(d.mixed, d.first)
	for i, values := range d.values[2:] {
		takeColumn := func(from []float64) {
			for at := i; at < len(from); at += len(d.inputs) {
				d.mixed[at] = from[at]
			}
		}
		takeColumn(d.second)
		f(values, d.mixed)
		takeColumn(d.first)
	}
}

// figures describes the samples from start up to end.
func (d *Design) figures(start, end int, levels, thresholds []float64) (f Figures) {
	var sorted []float64
	for _, values := range d.values[:min(2, len(d.values))] {
		sorted = append(sorted, values[start:end]...)
	}
	slices.Sort(sorted)
	count := float64(len(sorted))
	f.moments(sorted)
	for _, level := range levels {
		// Each value stands for the middle of its share of the mass.
		position := min(max(level*count-0.5, 0), count-1)
		below, above := sorted[int(position)], sorted[int(math.Ceil(position))]
		f.Quantiles = append(f.Quantiles, below+(position-math.Floor(position))*(above-below))
	}
	for _, threshold := range thresholds {
		upTo, _ := slices.BinarySearch(sorted, math.Nextafter(threshold, math.Inf(1)))
		f.Exceed = append(f.Exceed, 1-float64(upTo)/count)
	}
	for i := range d.inputs {
		first, total := f.Variance, f.Variance
		if d.second != nil {
			first, total = partialVariances(d.values[0][start:end], d.values[1][start:end], d.values[2+i][start:end], f.Mean)
		}
		f.First, f.Total = append(f.First, first/f.Variance), append(f.Total, total/f.Variance)
	}
	return f
}

func (f *Figures) moments(sorted []float64) {
	// About the median, a constant has no variance at all.
	median, count := sorted[len(sorted)/2], float64(len(sorted))
	var shift, second, third, fourth float64
	for _, x := range sorted {
		shift += (x - median) / count
	}
	f.Mean = median + shift
	for _, x := range sorted {
		x -= f.Mean
		second, third, fourth = second+x*x, third+x*x*x, fourth+x*x*x*x
	}
	f.Variance = second / count
	f.Std = math.Sqrt(f.Variance)
	f.Skewness, f.ExcessKurtosis = third/second/f.Std, fourth/second/f.Variance-3
}

// partialVariances uses the estimators of Saltelli and of Jansen. Mixed shares one input with second, and the rest with first.
func partialVariances(first, second, mixed []float64, mean float64) (alone, total float64) {
	for k := range first {
		change := mixed[k] - first[k]
		alone, total = alone+(second[k]-mean)*change, total+change*change/2
	}
	return alone / float64(len(first)), total / float64(len(first))
}
