package paths

import (
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/sample"
)

// lanes is the number of points or paths in a tile.
const lanes = cpu.RunnerLanes

type row = cpu.Row

func fill(r *row, value float64) {
	for lane := range r {
		r[lane] = value
	}
}

// cloud is a tile of points, and the means to move it. It serves one goroutine.
type cloud struct {
	*Plan
	// at has a row for each axis.
	at      []row
	free    *cpu.Runner
	kernels *kernel.Set[float32]
	noise   *sample.Noise
	// mixed is room for a product with the correlation's root.
	mixed []float32
}

func (pl *Plan) newCloud() *cloud {
	kernels := kernel.For[float32](pl.isa)
	if pl.mixing == nil && pl.Mixing != nil {
		pl.mixing = make([]float32, len(pl.Mixing))
		kernels.Narrow(pl.mixing, pl.Mixing)
	}
	return &cloud{
		Plan: pl, at: make([]row, len(pl.Axes)), free: pl.free.Fork(), kernels: kernels,
		noise: sample.NewNoise(len(pl.Noisy), kernels), mixed: kernel.Aligned[float32](len(pl.Noisy) * lanes),
	}
}

// A spacing turns a uniform number into a share of the horizon.
type spacing func(uniform float64) float64

func evenly(uniform float64) float64 { return uniform }

// scatter draws points of the region: the free motion carries the origin for a time that age gives, and the clock is then set by when.
// Bounded axes are covered evenly.
func (c *cloud) scatter(key sample.Key, age, when spacing) {
	const ages, times, places, moves = 0, 1, 2, 3
	c.gather(c.origin)
	for k, a := range c.Axes {
		if a.IsUnbounded() || k == c.Time {
			continue
		}
		along := key.Child(places).Child(k)
		for lane := range lanes {
			c.at[k][lane] = model.Coordinate(a, along.Uniform(lane), 1)
		}
	}
	if c.isUnbounded() {
		for lane := range lanes {
			c.free.Input(c.strideInput())[lane] = age(key.Child(ages).Uniform(lane)) * c.horizon / float64(c.warmUp)
		}
		for step := range c.warmUp {
			c.drift(key.Child(moves).Child(step))
		}
	}
	for lane := 0; c.Time >= 0 && lane < lanes; lane++ {
		c.at[c.Time][lane] = c.origin[c.Time] + c.Direction*c.horizon*when(key.Child(times).Uniform(lane))
	}
}

// gather puts all lanes at one point.
func (c *cloud) gather(point []float64) {
	for k, x := range point {
		fill(&c.at[k], x)
	}
}

// drift takes one step of the free motion.
func (c *cloud) drift(key sample.Key) {
	c.noise.Normal(key)
	c.shake(c.free, firstNoise)
	c.free.Load(c.at)
	c.free.Run(nil)
	for k := range c.at {
		c.at[k] = *c.free.Output(k)
	}
}

// shake correlates the latest noise, and hands it to a program.
func (c *cloud) shake(to *cpu.Runner, block int) {
	values, count := c.noise.Values, len(c.Noisy)
	if c.mixing != nil {
		c.kernels.Product(c.mixed, c.mixing, count, 1, values, count, count, nil, false)
		values = c.mixed
	}
	for i := range count {
		c.kernels.Widen(to.Input(c.input(block, i))[:], values[i*lanes:][:lanes])
	}
}

func (c *cloud) appendPoint(points []float64, lane int) []float64 {
	for k := range c.at {
		points = append(points, c.at[k][lane])
	}
	return points
}

func (c *cloud) appendPoints(points []float64) []float64 {
	for lane := range lanes {
		points = c.appendPoint(points, lane)
	}
	return points
}
