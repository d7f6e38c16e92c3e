package paths

import (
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
	*w.interior.Input(w.number(frozenValue)) = *m.Output(value)
	for i, k := range w.carried {
		*w.interior.Input(w.input(carriedBlock, k)) = *m.Output(firstNext + len(w.Axes) + i)
	}
	w.interior.Load(w.at)
	w.interior.Run(w.weights)
}

// integrate sets the residual of the step from a node of a path.
func (w *walker) integrate(here *node, m *cpu.Runner, key sample.Key) {
	w.runInterior(m, key)
	first, second := w.interior.Output(0), w.interior.Output(w.estimates()-1)
	for lane, length := range m.Output(duration) {
		if here.residual[lane] = 0; length > 0 {
			here.residual[lane] = length * (first[lane] + second[lane]) / 2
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
	count, scale := w.estimates(), w.memory/w.size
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
