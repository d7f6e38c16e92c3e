package kernel

// An Op is a pointwise operation on the arguments A, B, C and D of an
// instruction. Only those that mention α or β use them.
type Op uint8

// The operations.
const (
	Affine    Op = iota // αA + β
	Add                 // αA + βB
	Mul                 // αAB + β
	MulAdd              // αAB + βC
	MulMulAdd           // αAB + βCD
	Div                 // αA / B
	Fill                // β
	Min                 // NaN if A or B is
	Max                 // NaN if A or B is
	Less                // 1 if A < B, else 0
	LessEqual           // 1 if A ≤ B, else 0
	Equal               // 1 if A = B, else 0
	Select              // B if A ≠ 0, else C, whatever the other holds
	Abs
	Sqrt
	Exp
	Log
	Sin
	Cos
	Tanh
	Minmod    // the one of A, B and C nearest to 0 if all have one sign, else 0; any value if one is NaN
	HalfSlope // Minmod of B - A, C - B and (C - A)/4
	Call      // Func of up to eight arguments, in Go, an element at a time
)

// arity is the number of arguments of each operation but Call.
var arity = [Call]int{
	Affine: 1, Add: 2, Mul: 2, MulAdd: 3, MulMulAdd: 4, Div: 2, Fill: 0,
	Min: 2, Max: 2, Less: 2, LessEqual: 2, Equal: 2, Select: 3,
	Abs: 1, Sqrt: 1, Exp: 1, Log: 1, Sin: 1, Cos: 1, Tanh: 1, Minmod: 3, HalfSlope: 3,
}

// Storage says how an operand's memory relates to the rows of a formula.
type Storage uint8

// The kinds of storage.
const (
	Tensor    Storage = iota // as many rows as the formula has
	Scratch                  // a temporary of up to StripRows rows, reused for each strip
	Broadcast                // one row that serves every row; never a destination
)

// StripRows is the number of rows that go through all of a formula's
// instructions together, few enough for temporaries to stay in the L1 cache.
const StripRows = 8

// An Operand is a place in an arena.
type Operand struct {
	Storage Storage
	Offset  int // in elements from the start of the arena; a multiple of Lanes
}

// An Instruction sets each element of Dst from the same element of each of
// Args. Dst may be one of Args, but must not overlap one in any other way.
type Instruction struct {
	Op          Op
	Dst         Operand
	Args        []Operand
	Alpha, Beta float64
	Func        func(args [8]float64) float64 // for Call
}
