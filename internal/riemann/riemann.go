package riemann

import "math"

// State is the density, velocity and pressure of a gas. Vacuum has no density and no pressure.
type State struct{ Rho, U, P float64 }

func (s State) mirrored() State { return State{s.Rho, -s.U, s.P} }

func (s State) valid() bool {
	sum := s.Rho + s.U + s.P
	return !math.IsNaN(sum) && !math.IsInf(sum, 0) && (s.Rho > 0 && s.P > 0 || s.Rho == 0 && s.P == 0)
}

// gas is an ideal gas, given by its ratio of specific heats.
type gas float64

// Sample returns the state at x/t = speed, when left and right meet at x = 0 at
// t = 0. In a vacuum the velocity is speed, which continues that of the fans
// beside it. The result is NaN unless gamma > 1 and both states are physical.
func Sample(speed, gamma float64, left, right State) State {
	if !(gamma > 1) || math.IsInf(gamma, 0) || math.IsNaN(speed) || !left.valid() || !right.valid() {
		return State{math.NaN(), math.NaN(), math.NaN()}
	}
	g := gas(gamma)
	// The right wave is the left wave of the mirrored problem.
	right = right.mirrored()
	pressure, leftEdge, rightEdge := 0.0, g.front(left), -g.front(right)
	if leftEdge > rightEdge {
		pressure = g.starPressure(left, right)
		leftEdge = (left.U - g.slowing(left, pressure) - right.U + g.slowing(right, pressure)) / 2
		rightEdge = leftEdge
	}
	switch {
	case speed <= leftEdge && left.Rho > 0:
		return g.leftWave(left, pressure, leftEdge, speed)
	case speed >= rightEdge && right.Rho > 0:
		return g.leftWave(right, pressure, -rightEdge, -speed).mirrored()
	}
	return State{U: speed}
}

func (g gas) sound(s State) float64 { return math.Sqrt(float64(g) * s.P / s.Rho) }

// front returns the speed at which s would expand to the right into a vacuum.
func (g gas) front(s State) float64 {
	if s.Rho == 0 {
		return math.Inf(-1)
	}
	return s.U + 2*g.sound(s)/float64(g-1)
}

// slowing returns how much velocity s loses across the left wave that brings it to the pressure p.
func (g gas) slowing(s State, p float64) float64 {
	gamma := float64(g)
	if p > s.P {
		return (p - s.P) * math.Sqrt(2/(s.Rho*((gamma+1)*p+(gamma-1)*s.P)))
	}
	return 2 * g.sound(s) / (gamma - 1) * math.Expm1((gamma-1)/(2*gamma)*math.Log(p/s.P))
}

// starPressure returns the pressure between the waves. Positive floats are ordered as their bits
// are, so bisecting the bits finds it to the last place in 63 steps, however close to vacuum.
func (g gas) starPressure(left, mirroredRight State) float64 {
	low, high := uint64(0), math.Float64bits(1e300)
	for high-low > 1 {
		middle := low + (high-low)/2
		if p := math.Float64frombits(middle); g.slowing(left, p)+g.slowing(mirroredRight, p) < left.U+mirroredRight.U {
			low = middle
		} else {
			high = middle
		}
	}
	return math.Float64frombits(high)
}

// leftWave samples the wave that joins s to the pressure p and velocity u on its right.
func (g gas) leftWave(s State, p, u, speed float64) State {
	gamma, c, ratio := float64(g), g.sound(s), p/s.P
	if ratio > 1 {
		if speed < s.U-c*math.Sqrt(((gamma+1)*ratio+gamma-1)/(2*gamma)) {
			return s
		}
		m := (gamma - 1) / (gamma + 1)
		return State{s.Rho * (ratio + m) / (m*ratio + 1), u, p}
	}
	switch {
	case speed <= s.U-c:
		return s
	case speed >= u-c*math.Pow(ratio, (gamma-1)/(2*gamma)):
		return State{s.Rho * math.Pow(ratio, 1/gamma), u, p}
	}
	sound := max(0, (2*c+(gamma-1)*(s.U-speed))/(gamma+1))
	return State{s.Rho * math.Pow(sound/c, 2/(gamma-1)), speed + sound, s.P * math.Pow(sound/c, 2*gamma/(gamma-1))}
}
