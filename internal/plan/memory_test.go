package plan

import (
	"testing"

	"github.com/gridless-pde/gridless/internal/machine"
)

// wide has 482,401 weights, so that half of a square matrix takes about a terabyte.
const wide = "domain: {x: [0, 1]}\nequations: [u_xx = 1]\nconditions: {boundary: u = 0}\nnetwork: {layers: 4, width: 400}\n"

func TestBroydenMatrixCountsTowardMemory(t *testing.T) {
	if machine.Memory() > 900e9 {
		t.Skip("the memory is vast, or of unknown size")
	}
	expectRefusal(t, read(t, wide+"train: {stages: [{optimizer: broyden, steps: 1}]}"), 4, "of memory, but this machine has")
}

func TestGaussNewtonOnFewRowsNeedsNoSquareMatrix(t *testing.T) {
	if s := planFor(t, wide+"train: {points: 64, stages: [{optimizer: gauss-newton, steps: 1}]}").Summary(); s.Bytes > 4e9 {
		t.Errorf("%d weights need %d bytes", s.Weights, s.Bytes)
	}
}
