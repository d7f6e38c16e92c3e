package paths

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/diffusion"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
)

// programs holds the runners that each worker forks.
type programs struct {
	// free moves points with no network. Motion takes a step of a path, and careful also weighs what linearizing leaves out.
	free, motion, careful *cpu.Runner
	// fit gives the unknown, less its value on the wall that a point lies on. Interior gives Deep Galerkin's residuals.
	fit, interior *cpu.Runner
	// carried lists the axes for which motion has a result that the next program takes.
	carried []int
	mixing  []float32
	// tileBytes is the memory of one worker's programs.
	tileBytes int64
}

// A program's coordinates are the axes, then these numbers, and then blocks with a row for each axis.
const (
	firstBend = iota // the distances along two curves through a point, which are 0
	secondBend
	stride
	frozenValue
	valueError // the sizes of errors in the unknown, in its slopes as a share of them, and in its slopes in random directions
	slopeShare
	slopeError
	numberCount
)

const (
	firstNoise = iota
	secondNoise
	carriedBlock
	blockCount
)

func (pl *Plan) number(which int) int   { return len(pl.Axes) + which }
func (pl *Plan) strideInput() int       { return pl.number(stride) }
func (pl *Plan) input(block, i int) int { return pl.number(numberCount) + block*len(pl.Axes) + i }
func (pl *Plan) coordinates() int       { return pl.input(blockCount, 0) }

// noiseIn returns the formulas of a block of noise.
func (pl *Plan) noiseIn(block int) func(int) *expr.Node {
	return func(i int) *expr.Node { return pl.Graph.Axis(pl.input(block, i)) }
}

func asTheyAre(formulas ...*expr.Node) []*expr.Node { return formulas }

func (pl *Plan) runner(p *compile.Program) *cpu.Runner {
	pl.tileBytes += cpu.TileBytes[float32](p)
	return cpu.NewRunner(p, pl.coordinates(), pl.isa)
}

func (pl *Plan) compile() {
	forward := compile.Sloped
	if pl.Driver == nil {
		forward = compile.Forward
	}
	results := pl.newStep().truncatedResults()
	pl.motion = pl.runner(forward(pl.ansatz, results))
	if !pl.IsLinear() {
		results[remainderRow] = pl.truncated(pl.remainder())[0]
		pl.careful = pl.runner(forward(pl.ansatz, results))
	}
	pl.fit = pl.runner(compile.Differentiable(pl.ansatz, []*expr.Node{pl.Graph.Sub(pl.Unknown(), pl.wallValue())}))
	if pl.galerkin {
		pl.interior = pl.runner(pl.compileInterior())
	}
}

// compileInterior gives the residual, or two independent estimates of it, and then the gap to any obstacle.
func (pl *Plan) compileInterior() *compile.Program {
	g := pl.Graph
	var gaps []*expr.Node
	if pl.Obstacle != nil {
		gaps = append(gaps, g.Sub(pl.Obstacle, pl.Unknown()))
	}
	if !pl.sampled {
		return compile.Differentiable(pl.ansatz, append([]*expr.Node{pl.Residual}, gaps...))
	}
	// Half the second derivative along x + s*shock + s²*velocity has the mean tr(a hess(u))/2 + velocity·grad(u).
	velocities, rest := pl.splitDriver()
	bends := []int{pl.number(firstBend), pl.number(secondBend)}
	curve, rows := make([]*expr.Node, len(pl.Axes)), make([]*expr.Node, len(bends))
	for k := range curve {
		curve[k] = g.Axis(k)
	}
	for j, bend := range bends {
		s := g.Axis(bend)
		for k, shock := range pl.Shocks(pl.noiseIn(firstNoise+j), asTheyAre) {
			curve[k] = g.Sum(curve[k], g.Mul(s, g.Mul(pl.Stretch(k), shock)), g.Mul(g.Square(s), velocities[k]))
		}
		rows[j] = g.Add(g.Scale(0.5, pl.Unknown(bend, bend)), rest)
	}
	bent, along := *pl.ansatz, func(leaf *expr.Node) *expr.Node { return curve[leaf.Index] }
	bent.Lengths, bent.Calls = append(slices.Clone(bent.Lengths), 1, 1), slices.Clone(bent.Calls)
	bent.Calls[0].Inputs, bent.Unknowns = pl.Replace(expr.Axis, along, bent.Calls[0].Inputs...), pl.Replace(expr.Axis, along, bent.Unknowns...)
	return compile.AtOrigin(&bent, append(rows, gaps...), bends...)
}

// splitDriver writes the terms without second derivatives as velocities·grad(u) + rest, with time among the axes.
// Where the driver is not linear in the slopes it is linearized at the present ones, which leaves its value and gradient as they are.
func (pl *Plan) splitDriver() (velocities []*expr.Node, rest *expr.Node) {
	g := pl.Graph
	frozen := func(leaf *expr.Node) *expr.Node {
		if axes := leaf.Order.Axes(); len(axes) > 0 {
			return g.Axis(pl.input(carriedBlock, axes[0]))
		}
		return g.Axis(pl.number(frozenValue))
	}
	velocities, rest = pl.Replace(expr.Field, frozen, pl.Velocities...), pl.Replace(expr.Field, func(leaf *expr.Node) *expr.Node {
		if leaf.Order == "" {
			return leaf
		}
		return frozen(leaf)
	}, pl.Driver)[0]
	if pl.isSteered() {
		for _, k := range pl.Space {
			rest = g.Sub(rest, g.Mul(velocities[k], frozen(pl.Unknown(k))))
		}
	} else {
		rest = pl.Without(1, pl.Driver)[0]
	}
	if pl.Time >= 0 {
		velocities[pl.Time] = g.Const(pl.Direction)
	}
	return velocities, rest
}

// isSteered reports whether the drift depends on the solution.
func (pl *Plan) isSteered() bool { return diffusion.Order(pl.Velocities...) >= 0 }

// onWall returns the formula that is 1 on a wall, and 0 elsewhere.
func (pl *Plan) onWall(wall diffusion.Wall) *expr.Node {
	g := pl.Graph
	tests := make([]*expr.Node, len(wall.Sides))
	for i, side := range wall.Sides {
		tests[i] = g.Equal(g.Axis(side.Axis), g.Const(side.Lo))
	}
	return g.Less(g.Const(0), g.Sum(tests...))
}

// wallValue returns the value of the wall that a point lies on, or 0 if there are none.
func (pl *Plan) wallValue() *expr.Node {
	value := pl.Graph.Const(0)
	for i, wall := range pl.Walls {
		if i == 0 {
			value = wall.Value
		} else {
			value = pl.Graph.If(pl.onWall(wall), wall.Value, value)
		}
	}
	return value
}
