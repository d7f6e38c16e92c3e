package plan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/problem"
)

func TestDerivativesThatExpandTooFarAreRefused(t *testing.T) {
	for equation, dimensions := range map[string]int{"lap(lap(lap(lap(u))))": 10, "dx1(dx2(dx3(dx4(dx5(dx6(dx7(dx8(dx9(dx10(dx11(u)))))))))))": 11} {
		text := fmt.Sprintf("domain: {x: {range: [0, 1], dim: %d}}\nunknowns: [u]\nequations: [%s = 1]\nconditions: {boundary: u = 0}", dimensions, equation)
		_, err := New(must(problem.Read("p.yaml", []byte(text), "", nil)))
		if err == nil || !strings.Contains(err.Error(), "p.yaml:3:13: the derivatives expand to") {
			t.Errorf("%s gives %v", equation, err)
		}
	}
}
