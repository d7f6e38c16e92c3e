package scope

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// complexParts lowers a text in which z is x + i*y. It returns a tape of its parts, or else the first mistake.
func complexParts(t *testing.T, text string) (tape *expr.Tape, mistake string) {
	t.Helper()
	s := New(func(e *syntax.Error) { mistake += e.Cause })
	x, y := s.Graph.Axis(0), s.Graph.Axis(1)
	s.Declare(&Symbol{Name: "x", Kind: Axis, Value: Scalar(x)})
	s.Declare(&Symbol{Name: "z", Kind: Define, Value: s.Complex(x, y)})
	s.SetSpace([]*expr.Node{x, y})
	tree, err := syntax.Parse(text, 0)
	if err != nil {
		t.Fatal(err)
	}
	if v, _ := s.Lower(tree, nil); !v.Failed() {
		re, im := s.Parts(tree, v)
		tape = expr.NewTape(re.Parts[0], im.Parts[0])
	}
	return tape, mistake
}

func TestComplexFormulasMatchTheStandardLibrary(t *testing.T) {
	type function = func(z complex128) complex128
	random := rand.New(rand.NewPCG(1, 2))
	for text, want := range map[string]function{
		"exp(z)": cmplx.Exp, "log(z)": cmplx.Log, "log10(z)": cmplx.Log10, "sqrt(z)": cmplx.Sqrt, "conj(z)": cmplx.Conj,
		"sin(z)": cmplx.Sin, "cos(z)": cmplx.Cos, "tan(z)": cmplx.Tan, "asin(z)": cmplx.Asin, "acos(z)": cmplx.Acos, "atan(z)": cmplx.Atan,
		"sinh(z)": cmplx.Sinh, "cosh(z)": cmplx.Cosh, "tanh(z)": cmplx.Tanh,
		"sech(z)":                 func(z complex128) complex128 { return 1 / cmplx.Cosh(z) },
		"(z^3 - i)/(z + 2*i)^2":   func(z complex128) complex128 { return (z*z*z - 1i) / ((z + 2i) * (z + 2i)) },
		"z^(0.3 + i) + 2^z":       func(z complex128) complex128 { return cmplx.Pow(z, 0.3+1i) + cmplx.Pow(2, z) },
		"abs(z)^3*re(z) + im(z)":  func(z complex128) complex128 { return complex(math.Pow(cmplx.Abs(z), 3)*real(z)+imag(z), 0) },
		"norm(vec(z, i))":         func(z complex128) complex128 { return complex(math.Hypot(cmplx.Abs(z), 1), 0) },
		"dx(z*exp(i*z))":          func(z complex128) complex128 { return (1 + 1i*z) * cmplx.Exp(1i*z) },
		"lap(z^4) + max(i*i, -2)": func(complex128) complex128 { return -1 },
		"if(x < 9, z, i)":         func(z complex128) complex128 { return z },
	} {
		tape, mistake := complexParts(t, text)
		if tape == nil {
			t.Fatalf("%s: %s", text, mistake)
		}
		for range 50 {
			z := complex(2*random.NormFloat64(), random.NormFloat64())
			if parts := tape.At([]float64{real(z), imag(z)}, nil); !(cmplx.Abs(complex(parts[0], parts[1])-want(z)) < 1e-11*(1+cmplx.Abs(want(z)))) {
				t.Fatalf("%s at %v is %v, want %v", text, z, parts, want(z))
			}
		}
	}
}

func TestSquaredModulusHasASlopeAtZero(t *testing.T) {
	for _, text := range []string{"dx(abs(z)^2*z)", "dx(abs(z)*abs(z))", "dx(norm(vec(z, z))^2)"} {
		tape, _ := complexParts(t, text)
		if parts := tape.At([]float64{0, 0}, nil); parts[0] != 0 || parts[1] != 0 {
			t.Errorf("%s is %v at 0", text, parts)
		}
	}
}

func TestRealFunctionsRefuseComplexNumbers(t *testing.T) {
	for _, text := range []string{"z < 1", "max(z, 0)", "erf(z)", "sign(z)", "if(z, 1, 2)", "besselj(0, z)"} {
		if _, mistake := complexParts(t, text); !strings.Contains(mistake, "is not defined for complex numbers") {
			t.Errorf("%s gives %q", text, mistake)
		}
	}
}
