package kernel

import "math"

var elementary = [Call]func(float64) float64{
	Exp: plainExp, Log: plainLog, Sin: math.Sin, Cos: math.Cos, Tanh: math.Tanh,
}

// plainExp mends math.Exp, which on amd64 overflows a little early.
func plainExp(x float64) float64 {
	if x > 709 {
		return math.E * math.Exp(x-1)
	}
	return math.Exp(x)
}

// plainLog mends math.Log, which on amd64 misreads subnormal numbers.
func plainLog(x float64) float64 {
	if x < 0x1p-1022 {
		return math.Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}

func plainInterpret[T Float](steps []step, arena []T) *step {
	i := 0
	for ; steps[i].op != Call; i++ {
		plainStep(&steps[i], arena)
	}
	return &steps[i]
}

func plainStep[T Float](s *step, arena []T) {
	for row := range int(s.rows) {
		arg := func(n int) []T { return arena[s.args[n]+row*int(s.strides[n]):] }
		plainRow(s.op, T(s.double[0]), T(s.double[1]), arena[s.dst+row*Lanes[T]():], arg(0), arg(1), arg(2), arg(3))
	}
}

func plainRow[T Float](op Op, alpha, beta T, dst, a, b, c, d []T) {
	lanes := Lanes[T]()
	dst, a, b, c, d = dst[:lanes], a[:lanes], b[:lanes], c[:lanes], d[:lanes]
	switch op {
	case Affine:
		for p := range dst {
			dst[p] = alpha*a[p] + beta
		}
	case Add:
		for p := range dst {
			dst[p] = alpha*a[p] + beta*b[p]
		}
	case Mul:
		for p := range dst {
			dst[p] = alpha*a[p]*b[p] + beta
		}
	case MulAdd:
		for p := range dst {
			dst[p] = alpha*a[p]*b[p] + beta*c[p]
		}
	case MulMulAdd:
		for p := range dst {
			dst[p] = alpha*a[p]*b[p] + beta*c[p]*d[p]
		}
	case Div:
		for p := range dst {
			dst[p] = alpha * a[p] / b[p]
		}
	case Fill:
		fill(dst, beta)
	case Min:
		for p := range dst {
			dst[p] = min(a[p], b[p])
		}
	case Max:
		for p := range dst {
			dst[p] = max(a[p], b[p])
		}
	case Less:
		for p := range dst {
			dst[p] = pick[T](a[p] < b[p], 1, 0)
		}
	case LessEqual:
		for p := range dst {
			dst[p] = pick[T](a[p] <= b[p], 1, 0)
		}
	case Equal:
		for p := range dst {
			dst[p] = pick[T](a[p] == b[p], 1, 0)
		}
	case Select:
		for p := range dst {
			dst[p] = pick(a[p] != 0, b[p], c[p])
		}
	case Minmod:
		for p := range dst {
			dst[p] = minmod(a[p], b[p], c[p])
		}
	case HalfSlope:
		for p := range dst {
			dst[p] = minmod(b[p]-a[p], c[p]-b[p], (c[p]-a[p])/4)
		}
	case Abs:
		for p := range dst {
			dst[p] = T(math.Abs(float64(a[p])))
		}
	case Sqrt:
		for p := range dst {
			dst[p] = T(math.Sqrt(float64(a[p])))
		}
	default:
		function := elementary[op]
		for p := range dst {
			dst[p] = T(function(float64(a[p])))
		}
	}
}

func minmod[T Float](a, b, c T) T { return max(min(a, b, c), min(max(a, b, c), 0)) }

func pick[V any](condition bool, yes, no V) V {
	if condition {
		return yes
	}
	return no
}
