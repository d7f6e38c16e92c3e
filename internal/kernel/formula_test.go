package kernel

import (
	"math"
	"slices"
	"sync"
	"testing"
)

const testAlpha, testBeta = 1.5, -0.25

var definitions = map[Op]func(a, b, c, d float64) float64{
	Affine:    func(a, _, _, _ float64) float64 { return testAlpha*a + testBeta },
	Add:       func(a, b, _, _ float64) float64 { return testAlpha*a + testBeta*b },
	Mul:       func(a, b, _, _ float64) float64 { return testAlpha*a*b + testBeta },
	MulAdd:    func(a, b, c, _ float64) float64 { return testAlpha*a*b + testBeta*c },
	MulMulAdd: func(a, b, c, d float64) float64 { return testAlpha*a*b + testBeta*c*d },
	Div:       func(a, b, _, _ float64) float64 { return testAlpha * a / b },
	Fill:      func(_, _, _, _ float64) float64 { return testBeta },
	Min:       func(a, b, _, _ float64) float64 { return min(a, b) },
	Max:       func(a, b, _, _ float64) float64 { return max(a, b) },
	Less:      func(a, b, _, _ float64) float64 { return pick(a < b, 1.0, 0) },
	LessEqual: func(a, b, _, _ float64) float64 { return pick(a <= b, 1.0, 0) },
	Equal:     func(a, b, _, _ float64) float64 { return pick(a == b, 1.0, 0) },
	Select:    func(a, b, c, _ float64) float64 { return pick(a != 0, b, c) },
	Abs:       func(a, _, _, _ float64) float64 { return math.Abs(a) },
	Sqrt:      func(a, _, _, _ float64) float64 { return math.Sqrt(a) },
}

func TestExactOperations(t *testing.T) { eachSet(t, testExactOperations, testExactOperations) }

// testExactOperations tries each operation on awkward values, with each argument
// in turn broadcast, and then with each in turn overwritten.
func testExactOperations[T Float](t *testing.T, s *Set[T]) {
	random, lanes := seeded(), Lanes[T]()
	specials := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1)}
	for op := range Exp {
		for variant := range 9 {
			rows := []int{1, StripRows, 2*StripRows + 3}[variant%3]
			size := rows * lanes
			arena := guarded[T](t, random, 5*size)
			for range len(arena) / 4 {
				arena[random.IntN(len(arena))] = T(specials[random.IntN(len(specials))])
			}
			in := Instruction{Op: op, Dst: Operand{Tensor, 4 * size}, Alpha: testAlpha, Beta: testBeta}
			for i := range arity[op] {
				in.Args = append(in.Args, Operand{Tensor, i * size})
				if variant == i {
					in.Args[i].Storage = Broadcast
				} else if variant == 4+i {
					in.Dst = in.Args[i]
				}
			}
			want := slices.Clone(arena)
			for at := range size {
				var x [4]float64
				for i, arg := range in.Args {
					x[i] = float64(arena[arg.Offset+at])
					if arg.Storage == Broadcast {
						x[i] = float64(arena[arg.Offset+at%lanes])
					}
				}
				want[in.Dst.Offset+at] = T(definitions[op](x[0], x[1], x[2], x[3]))
			}
			s.Compile([]Instruction{in}, rows).Run(arena)
			expectSame(t, arena, want, "op", op, "variant", variant)
		}
	}
}

func TestProgram(t *testing.T) { eachSet(t, testProgram, testProgram) }

// testProgram passes a temporary in and out of Go, in several goroutines at once.
func testProgram[T Float](t *testing.T, s *Set[T]) {
	const rows = 2*StripRows + 1
	random, lanes := seeded(), Lanes[T]()
	size := rows * lanes
	x, y := Operand{Tensor, 0}, Operand{Tensor, size}
	row, temporary := Operand{Broadcast, 2 * size}, Operand{Scratch, 2*size + lanes}
	f := s.Compile([]Instruction{
		{Op: Mul, Dst: temporary, Args: []Operand{x, row}, Alpha: 2, Beta: 1},
		{Op: Call, Dst: temporary, Args: []Operand{temporary, x, x, x, x, x, y, row}, Func: func(v [8]float64) float64 { return v[0]*v[6] + v[7] }},
		{Op: Add, Dst: y, Args: []Operand{temporary, x}, Alpha: 1, Beta: -1},
		{Op: Call, Dst: x, Func: func(v [8]float64) float64 { return 7 + v[0] }},
	}, rows)

	var arenas, wants [3][]T
	var group sync.WaitGroup
	for i := range arenas {
		arena := guarded[T](t, random, temporary.Offset+StripRows*lanes)
		arenas[i], wants[i] = arena, make([]T, 2*size)
		for at := range size {
			r := arena[row.Offset+at%lanes]
			wants[i][at], wants[i][size+at] = 7, (2*arena[at]*r+1)*arena[size+at]+r-arena[at]
		}
		group.Go(func() { f.Run(arena) })
	}
	group.Wait()
	for i := range arenas {
		expectSame(t, arenas[i], wants[i])
	}
	expectNoAllocation(t, "Run", func() { f.Run(arenas[0]) })
	expectPanic(t, "Run on a short arena", func() { f.Run(arenas[0][1:]) })
}

func TestMalformedInstructionsPanic(t *testing.T) {
	for name, in := range map[string]Instruction{
		"missing argument":      {Op: Add, Args: []Operand{{}}},
		"broadcast destination": {Op: Fill, Dst: Operand{Storage: Broadcast}},
		"negative offset":       {Op: Fill, Dst: Operand{Offset: -32}},
		"offset inside a row":   {Op: Abs, Args: []Operand{{Offset: 1}}},
		"no function":           {Op: Call},
		"unknown operation":     {Op: Call + 1},
	} {
		expectPanic(t, name, func() { For[float64](Plain).Compile([]Instruction{in}, 1) })
	}
}
