package tests

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
)

func TestExactConditionsThatDisagreeNameTheCorner(t *testing.T) {
	_, err := must(Parse(corner+"unknowns: [u]", "train.conditions=exact")).Check(Options{})
	for _, want := range []string{"problem:4:", "problem:6:", "x = 0, t = 0", " 5", " 2"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Fatalf("no %q in\n%v", want, err)
		}
	}
}
