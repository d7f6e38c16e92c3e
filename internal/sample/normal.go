package sample

import (
	"math"
	"math/bits"

	"github.com/gridless-pde/gridless/internal/kernel"
)

// Noise draws random numbers of mean 0 and variance 1 for a tile of points, in vector code. It serves one goroutine.
type Noise struct {
	// Values holds the latest draw, as rows of a tile.
	Values []float32

	arena, uniform, earlier      []float32
	normal, signs, merge, square *kernel.Formula[float32]
	kernels                      *kernel.Set[float32]
}

// NewNoise prepares to draw so many rows.
func NewNoise(rows int, kernels *kernel.Set[float32]) *Noise {
	lanes, half := kernel.Lanes[float32](), (rows+1)/2
	size := half * lanes
	part := func(i int) kernel.Operand { return kernel.Operand{Storage: kernel.Tensor, Offset: i * size} }
	radius := kernel.Operand{Storage: kernel.Scratch, Offset: 6 * size}
	other := kernel.Operand{Storage: kernel.Scratch, Offset: 6*size + kernel.StripRows*lanes}
	do := func(to kernel.Operand, op kernel.Op, alpha, beta float64, args ...kernel.Operand) kernel.Instruction {
		return kernel.Instruction{Op: op, Dst: to, Args: args, Alpha: alpha, Beta: beta}
	}
	arena := kernel.Aligned[float32](6*size + 2*kernel.StripRows*lanes)
	return &Noise{
		arena: arena, uniform: arena[:2*size], Values: arena[2*size:][:rows*lanes], earlier: arena[4*size : 6*size],
		normal: kernels.Compile([]kernel.Instruction{ // Box and Muller's pairs
			do(radius, kernel.Log, 0, 0, part(0)), do(radius, kernel.Affine, -2, 0, radius), do(radius, kernel.Sqrt, 0, 0, radius),
			do(other, kernel.Affine, 2*math.Pi, -math.Pi, part(1)), do(part(2), kernel.Cos, 0, 0, other), do(part(3), kernel.Sin, 0, 0, other),
			do(part(2), kernel.Mul, 1, 0, part(2), radius), do(part(3), kernel.Mul, 1, 0, part(3), radius),
		}, half),
		kernels: kernels, square: kernels.Compile([]kernel.Instruction{do(part(0), kernel.Mul, 1, 0, part(0), part(0))}, rows),
		signs: kernels.Compile([]kernel.Instruction{
			do(other, kernel.Fill, 0, 0.5), do(other, kernel.Less, 0, 0, part(0), other), do(part(2), kernel.Affine, 2, -1, other),
		}, 2*half),
		merge: kernels.Compile([]kernel.Instruction{do(part(2), kernel.Add, 1/math.Sqrt2, 1/math.Sqrt2, part(2), part(4))}, 2*half),
	}
}

// fill draws the uniform numbers by Wang Yi's wyrand, which takes one multiplication for two of them.
func (n *Noise) fill(k Key) {
	const mantissa, one, belowOne = 1<<23 - 1, 0x3f800000, 1 - 1.0/(1<<24)
	state := k.bits(0)
	for rest := n.uniform; len(rest) >= 2; rest = rest[2:] {
		state += 0xa0761d6478bd642f
		high, low := bits.Mul64(state, state^0xe7037ed1a0b428db)
		rest[0] = math.Float32frombits(one|uint32(high^low)&mantissa) - belowOne
		rest[1] = math.Float32frombits(one|uint32((high^low)>>32)&mantissa) - belowOne
	}
}

// Normal draws normal numbers.
func (n *Noise) Normal(k Key) {
	n.fill(k)
	n.normal.Run(n.arena)
}

// Merged draws the normal numbers of one step that spans the two steps with the given keys.
func (n *Noise) Merged(first, second Key) {
	n.Normal(first)
	copy(n.earlier, n.Values)
	n.Normal(second)
	n.merge.Run(n.arena)
}

// SumOfSquares returns that of each lane of Values, or of other rows of the same size.
func (n *Noise) SumOfSquares(rows []float32) (sums [kernel.RowBytes / 4]float64) {
	copy(n.uniform, rows)
	n.square.Run(n.arena)
	n.kernels.Product(n.earlier, unit, 0, 0, n.uniform, 1, len(rows)/len(sums), nil, false)
	for lane := range sums {
		sums[lane] = float64(n.earlier[lane])
	}
	return sums
}

var unit = []float32{1}

// Signs draws numbers that are 1 or -1.
func (n *Noise) Signs(k Key) {
	n.fill(k)
	n.signs.Run(n.arena)
}
