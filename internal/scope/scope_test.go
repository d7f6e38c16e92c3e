package scope

import (
	"math"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

// evaluate returns the components of text where the space axes, of which there are dimensions, are x = 2, y = 3 and z = 5.
func evaluate(t *testing.T, text string, dimensions int) []float64 {
	s := New(func(e *syntax.Error) { t.Fatalf("%s: %v", text, e) })
	var space []*expr.Node
	for i, name := range []string{"x", "y", "z"}[:dimensions] {
		space = append(space, s.Graph.Axis(i))
		s.Declare(&Symbol{Name: name, Kind: Axis, Value: Scalar(space[i])})
	}
	s.SetSpace(space)
	parse := func(text string) *syntax.Node {
		tree, err := syntax.Parse(text, 0)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		return tree
	}
	s.Declare(&Symbol{Name: "f", Kind: Define, Body: parse("x^3*y^2")})
	s.Declare(&Symbol{Name: "A", Kind: Constant, Body: parse("[[1, 2, 3], [4, 5, 6]]")})
	s.Declare(&Symbol{Name: "slope", Kind: Define, Params: []string{"s", "y"}, Body: parse("s_x*y + f")})
	v, _ := s.Lower(parse(text), nil)
	return expr.NewTape(v.Parts...).At([]float64{2, 3, 5}, nil)
}

func TestValues(t *testing.T) {
	for _, c := range []struct {
		text       string
		dimensions int
		want       []float64
	}{
		{"[f_x, f_xxy, dy(f), diff(f, x, 3), diff(f, y), diff(f, y, 0)]", 2, []float64{108, 72, 48, 54, 48, 72}},
		{"slope(x^2, 10)", 2, []float64{112}},
		{"grad([x*y, y^2])", 2, []float64{3, 2, 0, 6}},
		{"hess(f)", 2, []float64{108, 72, 72, 16}},
		{"lap([f, x^2])", 2, []float64{124, 2}},
		{"div([[x, x*y], [y, y^2]])", 2, []float64{3, 6}},
		{"div(x^2) + lap(x^3)", 1, []float64{16}},
		{"curl([-y, x*x])", 2, []float64{5}},
		{"curl(f)", 2, []float64{48, -108}},
		{"curl([y*z^2, x^2, y*y])", 3, []float64{6, 30, -21}},
		{"dot(A, [x, y, z])", 3, []float64{23, 53}},
		{"dot([x, y], A)", 2, []float64{14, 19, 24}},
		{"dot(A, transpose(A))", 1, []float64{14, 32, 32, 77}},
		{"outer([x, y], [1, 10])", 2, []float64{2, 20, 3, 30}},
		{"diag([x, y]) + 2*eye(2)", 2, []float64{4, 0, 0, 5}},
		{"diag(hess(f)) / trace(eye(2))", 2, []float64{54, 8}},
		{"[norm([y, 4]), norm(-x), sum(A), prod(A[2]), A[2][1]]", 2, []float64{5, 2, 21, 120, 4}},
		{"[min(A[2]), max(A), max(x, 1, y)]", 2, []float64{4, 6, 3}},
		{"min([1, 7], x)^2", 1, []float64{1, 4}},
		{"[1 < x < 3, x > 2, x >= 2, x != 2, not x, x = 2 and y, x < 0 or y < 0, 0 or y]", 2, []float64{1, 0, 1, 0, 0, 1, 0, 1}},
		{"if([x, y] < 2.5, 1, log(-x)*0 - 1)", 2, []float64{1, -1}},
	} {
		got := evaluate(t, c.text, c.dimensions)
		for i := range max(len(got), len(c.want)) {
			if len(got) != len(c.want) || !(math.Abs(got[i]-c.want[i]) < 1e-12) {
				t.Errorf("%s = %v, want %v", c.text, got, c.want)
				break
			}
		}
	}
}

func TestNearest(t *testing.T) {
	for typed, want := range map[string]string{"widht": "width", "Layers": "layers", "rh": "rho", "depth": "", "v": ""} {
		if got := words.Nearest(typed, []string{"u", "rho", "layers", "width"}); got != want {
			t.Errorf("the nearest to %s is %q, want %q", typed, got, want)
		}
	}
}
