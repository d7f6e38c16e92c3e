package paths

import (
	"math"

	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/sample"
)

// Deep Galerkin. The loss is the mean square of the residual at points of the region, and of the shortfall on the walls.
// Where the residual is sampled, the product of two independent estimates stands for its square, which leaves no bias.

// estimates returns the number of residuals that the interior program gives.
func (pl *Plan) estimates() int {
	if pl.sampled {
		return 2
	}
	return 1
}

// runInterior finds the residuals at the tile. A steered equation needs the motion program to have run there.
func (w *walker) runInterior(m *cpu.Runner, key sample.Key) {
	for j := 0; w.sampled && j < 2; j++ {
		w.noise.Signs(key.Child(j))
		w.shake(w.interior, firstNoise+j)
	}
	*w.interior.Input(w.number(frozenValue)) = *m.Output(valueRow)
	for i, k := range w.carried {
		*w.interior.Input(w.input(carriedBlock, k)) = *m.Output(firstNext + len(w.Axes) + i)
	}
	w.interior.Load(w.at)
	w.interior.Run(w.weights)
}

// The residual is integrated over pairs of steps, from its value at the node between them. That lies at a random time,
// so no layer is missed however thin, as one at a free boundary is. Paths may stop only between pairs.

// splitPair sets the stride of the step from a node.
func (w *walker) splitPair(m *cpu.Runner, strides *row, key sample.Key, node int) {
	shares := key.Child(-1 - node/2)
	for lane, stride := range strides {
		share := shares.Uniform(lane)
		if node%2 == 1 {
			share = 1 - share
		}
		m.Input(w.strideInput())[lane] = 2 * share * stride
	}
}

// integrate sets the residuals of a pair at its middle node. At its first, it finds what going on for a pair is worth beyond the trial solution.
func (w *walker) integrate(m *cpu.Runner, key sample.Key, p *progress) {
	n := len(w.nodes) - 1
	if n%2 == 0 && w.Obstacle == nil {
		return
	}
	w.runInterior(m, key)
	first, second := w.interior.Output(0), w.interior.Output(w.estimates()-1)
	for lane, length := range m.Output(durationRow) {
		residual := (first[lane] + second[lane]) / 2
		if length == 0 {
			residual = 0
		}
		if n%2 == 0 {
			p.worth[lane] = 2 * p.strides[lane] * residual
		} else {
			w.nodes[n-1].residual[lane], w.nodes[n].residual[lane] = p.lengths[lane]*residual, length*residual
			p.worth[lane] = w.Sense * math.MaxFloat64
		}
	}
}

// The points of Deep Galerkin reach as far as the paths from the region, and stop short of the data, where a kink has no derivative.
func twiceAsOld(uniform float64) float64 { return 2 * uniform * uniform }
func beforeData(uniform float64) float64 { return uniform * (1 - 1e-4) }

// collocate adds the gradient of the loss at a fresh tile of points, and returns that loss.
func (w *walker) collocate(key sample.Key, gradient []float32) (loss float64) {
	const points, directions, sides = 0, 1, 2
	w.scatter(key.Child(points), twiceAsOld, beforeData)
	if len(w.carried) > 0 {
		w.motion.Load(w.at)
		w.motion.Run(w.weights)
	}
	w.runInterior(w.motion, key.Child(directions))
	count, scale := w.estimates(), w.lifetime()/w.size
	for lane := range lanes {
		first, second := scale*w.interior.Output(0)[lane], scale*w.interior.Output(count - 1)[lane]
		if w.Obstacle != nil {
			gap := w.interior.Output(count)[lane] * obstacleWeight / w.size
			if w.interior.Seed(count)[lane] = 0; w.Sense*gap > w.Sense*(first+second)/2 {
				loss, w.interior.Seed(count)[lane] = loss+gap*gap, gap*obstacleWeight/w.size/lanes
				first, second = 0, 0
			}
		}
		loss += first * second
		w.interior.Seed(0)[lane], w.interior.Seed(count - 1)[lane] = second*scale/float64(count*lanes), first*scale/float64(count*lanes)
	}
	w.interior.Reverse(gradient)
	if len(w.Walls) > 0 {
		loss += w.pressToWalls(key.Child(sides), gradient)
	}
	return loss / lanes
}

// obstacleWeight makes a gap count for more than a residual, which averages out along paths.
const obstacleWeight = 4

// pressToWalls moves each point of the tile onto some side, adds the gradient of the loss there, and returns its sum.
func (w *walker) pressToWalls(key sample.Key, gradient []float32) (loss float64) {
	for lane := range lanes {
		sides := w.Walls[int(key.Uniform(2*lane)*float64(len(w.Walls)))].Sides
		side := sides[int(key.Uniform(2*lane+1)*float64(len(sides)))]
		w.at[side.Axis][lane] = side.Lo
	}
	w.fit.Load(w.at)
	w.fit.Run(w.weights)
	for lane, miss := range w.fit.Output(0) {
		miss /= w.size
		loss, w.fit.Seed(0)[lane] = loss+miss*miss, miss/w.size/lanes
	}
	w.fit.Reverse(gradient)
	return loss
}
