package diagnosis

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// Sum writes terms as they are added to a side of an equation, as in "+ 0.1*u_xx - u^2".
func Sum(terms []Term) string {
	var parts []string
	for _, t := range terms {
		sign := "+"
		if t.Coefficient < 0 {
			sign = "-"
		}
		parts = append(parts, strings.TrimSuffix(fmt.Sprintf("%s %.4g*%s", sign, math.Abs(t.Coefficient), t.Term), "*1"))
	}
	return strings.Join(parts, " ")
}

// component matches the end of the name of a part of an equation.
var component = regexp.MustCompile(`((?:\[\d+\])*)(?: \((real|imaginary) part\))?$`)

// corrected returns the text of an equation with terms added to its right side. Of an equation
// between vectors or complex numbers it returns the one component.
func corrected(e problem.Equation, terms []Term) string {
	left, right := e.Text, "0"
	if tree, err := syntax.Parse(e.Text, 0); err == nil && tree.Is("=") {
		left, right = tree.Args[0].Source, tree.Args[1].Source
	}
	if match := component.FindStringSubmatch(e.Name); match != nil && e.Name != e.Text && match[0] != "" {
		left, right = fmt.Sprintf("%s(%s - (%s))%s", map[string]string{"real": "re", "imaginary": "im"}[match[2]], left, right, match[1]), "0"
	}
	if sum := Sum(terms); right == "0" && sum != "" {
		right = strings.Replace(strings.TrimPrefix(sum, "+ "), "- ", "-", strings.Count(sum[:1], "-"))
	} else if sum != "" {
		right += " " + sum
	}
	return left + " = " + right
}
