package syntax

import (
	"strconv"
	"strings"
	"testing"
)

func show(n *Node) string {
	switch n.Kind {
	case Number:
		return strconv.FormatFloat(n.Value, 'g', -1, 64)
	case Name:
		return n.Text
	}
	words := []string{n.Text}
	if word, ok := map[Kind]string{Sum: "+", List: "list", Index: "index"}[n.Kind]; ok {
		words[0] = word
	}
	for _, a := range n.Args {
		words = append(words, show(a))
	}
	return "(" + strings.Join(words, " ") + ")"
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"-x^2":                "(neg (^ x 2))",
		"2^3^4":               "(^ 2 (^ 3 4))",
		"a**-b*c":             "(* (^ a (neg b)) c)",
		"a - b - c*d":         "(+ a (neg b) (neg (* c d)))",
		"a/b/c":               "(/ (/ a b) c)",
		"+.5e-1 + 1.":         "(+ 0.05 1)",
		"0 < x <= 1":          "(and (< 0 x) (<= x 1))",
		"not a == b and c":    "(and (not (= a b)) c)",
		"a or b and c":        "(or a (and b c))",
		"f(a, [b, 1])[2]^2":   "(^ (index (f a (list b 1)) 2) 2)",
		"m[1, 2]":             "(index (index m 1) 2)",
		"−ρ₀×u²\u00a0≤ 10⁻³":  "(<= (* (neg ρ₀) (^ u 2)) (^ 10 -3))",
		"order + android*1e3": "(+ order (* android 1000))",
	} {
		if tree, err := Parse(text, 0); err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := show(tree); got != want {
			t.Errorf("%s parses as %s, want %s", text, got, want)
		}
	}
}

func TestPositions(t *testing.T) {
	tree, _ := Parse("a + (b + c) * d", 100)
	if product := tree.Args[1]; product.Source != "(b + c) * d" || product.Start != 104 || product.Pos != 112 {
		t.Errorf("got %+v", product)
	}
	for text, want := range map[string]Pos{"": 0, "a b": 2, "a * * b": 4, "f()": 2, "[a, b)": 0, "a < b = c": 6, "x⁻": 1, "é $": 3} {
		if _, err := Parse(text, 0); err == nil || err.Pos != want {
			t.Errorf("%q gives %+v, want a mistake at %d", text, err, want)
		}
	}
}
