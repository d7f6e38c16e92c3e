package cpu

import (
	"math"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/kernel"
)

// instruction is a kernel.Instruction whose operands have no place in memory yet.
type instruction struct {
	op          kernel.Op
	to          compile.Tensor
	args        []compile.Tensor
	alpha, beta float64
	call        func(expr.Args) float64
}

// vectorOps lists the functions that have vector code. The rest are called an element at a time.
var vectorOps = map[string]kernel.Op{
	"min": kernel.Min, "max": kernel.Max, "<": kernel.Less, "<=": kernel.LessEqual, "=": kernel.Equal, "if": kernel.Select,
	"abs": kernel.Abs, "sqrt": kernel.Sqrt, "exp": kernel.Exp, "log": kernel.Log, "sin": kernel.Sin, "cos": kernel.Cos, "tanh": kernel.Tanh,
	Minmod.Name: kernel.Minmod, HalfSlope.Name: kernel.HalfSlope,
}

// selector covers a formula with few instructions. Each is a pass over memory,
// so literal factors, and products that have one use, are folded into their user.
type selector struct {
	code      []instruction
	computed  map[*expr.Node]compile.Tensor
	outputs   map[*expr.Node]compile.Tensor
	uses      map[*expr.Node]int
	temporary func() compile.Tensor
}

func selectInstructions(f *compile.Formula, temporary func() compile.Tensor) []instruction {
	s := selector{computed: f.Known(), outputs: map[*expr.Node]compile.Tensor{}, uses: map[*expr.Node]int{}, temporary: temporary}
	count := func(n *expr.Node) {
		_, rest := s.split(n)
		s.uses[rest]++
	}
	for _, n := range f.Nodes() {
		if _, known := s.computed[n]; !known && n.Kind != expr.Scale {
			for _, arg := range n.Args {
				count(arg)
			}
		}
	}
	for _, out := range f.Outputs {
		count(out.Node)
		s.outputs[out.Node] = out.Tensor
	}
	for _, out := range f.Outputs {
		if from := s.value(out.Node); from != out.Tensor {
			s.code = append(s.code, instruction{op: kernel.Affine, to: out.Tensor, args: []compile.Tensor{from}, alpha: 1})
		}
	}
	return s.code
}

func (s *selector) split(n *expr.Node) (float64, *expr.Node) {
	if _, known := s.computed[n]; known {
		return 1, n
	}
	return expr.Split(n)
}

// foldable reports whether n can become part of its only user's instruction.
func (s *selector) foldable(n *expr.Node, kind expr.Kind) bool {
	_, known := s.computed[n]
	return n.Kind == kind && !known && s.uses[n] == 1
}

// value returns the tensor that holds n, and emits its code on first use.
func (s *selector) value(n *expr.Node) compile.Tensor {
	if tensor, ok := s.computed[n]; ok {
		return tensor
	}
	var in instruction
	switch factor, rest := expr.Split(n); {
	case rest == nil:
		in = instruction{op: kernel.Fill, beta: factor}
	case rest == n || s.foldable(rest, expr.Add) || s.foldable(rest, expr.Mul) || s.foldable(rest, expr.Div):
		in = s.operation(factor, rest)
	default:
		in = instruction{op: kernel.Affine, args: s.values(rest), alpha: factor}
	}
	var isOutput bool
	if in.to, isOutput = s.outputs[n]; !isOutput {
		in.to = s.temporary()
	}
	s.computed[n] = in.to
	s.code = append(s.code, in)
	return in.to
}

func (s *selector) values(nodes ...*expr.Node) []compile.Tensor {
	tensors := make([]compile.Tensor, len(nodes))
	for i, n := range nodes {
		tensors[i] = s.value(n)
	}
	return tensors
}

// operation returns the instruction for factor * n. The factor of a call is 1.
func (s *selector) operation(factor float64, n *expr.Node) instruction {
	switch n.Kind {
	case expr.Add:
		return s.sum(factor, n)
	case expr.Mul:
		return instruction{op: kernel.Mul, args: s.values(n.Args...), alpha: factor}
	case expr.Div:
		return instruction{op: kernel.Div, args: s.values(n.Args...), alpha: factor}
	}
	if op, ok := vectorOps[n.Func.Name]; ok {
		return instruction{op: op, args: s.values(n.Args...)}
	}
	if n.Func.Name == "^" && (n.Args[1].Kind != expr.Const || !isWhole(n.Args[1].Value)) {
		return s.power(n.Args[0], n.Args[1])
	}
	return instruction{op: kernel.Call, args: s.values(n.Args...), call: n.Func.Value}
}

func isWhole(x float64) bool { return x == math.Trunc(x) }

// power takes exp(exponent*log(base)), which has vector code. Unless the exponent is whole, that is right at and below zero too.
func (s *selector) power(base, exponent *expr.Node) instruction {
	operands, work := s.values(base), []compile.Tensor{s.temporary()}
	product := instruction{op: kernel.Affine, to: work[0], args: work, alpha: exponent.Value}
	if exponent.Kind != expr.Const {
		operands = append(operands, s.value(exponent))
		product = instruction{op: kernel.Mul, to: work[0], args: []compile.Tensor{work[0], operands[1]}, alpha: 1}
	}
	s.code = append(s.code, instruction{op: kernel.Log, to: work[0], args: operands[:1]}, product)
	if exponent.Kind == expr.Const {
		return instruction{op: kernel.Exp, args: work}
	}
	s.code = append(s.code, instruction{op: kernel.Exp, to: work[0], args: work})
	return instruction{op: kernel.Call, args: append(operands, work[0]), call: func(a expr.Args) float64 {
		if isWhole(a[1]) {
			return math.Pow(a[0], a[1])
		}
		return a[2]
	}}
}

func (s *selector) sum(factor float64, n *expr.Node) instruction {
	term := func(n *expr.Node) (float64, []*expr.Node) {
		switch own, rest := s.split(n); {
		case rest == nil:
			return factor * own, nil
		case s.foldable(rest, expr.Mul):
			return factor * own, rest.Args
		default:
			return factor * own, []*expr.Node{rest}
		}
	}
	alpha, long := term(n.Args[0])
	beta, short := term(n.Args[1])
	if len(long) < len(short) {
		alpha, beta, long, short = beta, alpha, short, long
	}
	op := [...][3]kernel.Op{
		1: {kernel.Affine, kernel.Add},
		2: {kernel.Mul, kernel.MulAdd, kernel.MulMulAdd},
	}[len(long)][len(short)]
	return instruction{op: op, args: append(s.values(long...), s.values(short...)...), alpha: alpha, beta: beta}
}
