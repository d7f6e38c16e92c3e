package riemann

import (
	"math"
	"math/rand/v2"
	"testing"
)

func near(a, b State, tolerance float64) bool {
	return math.Abs(a.Rho-b.Rho) < tolerance && math.Abs(a.U-b.U) < tolerance && math.Abs(a.P-b.P) < tolerance
}

func TestSod(t *testing.T) {
	left, right := State{1, 0, 1}, State{0.125, 0, 0.1}
	for _, c := range []struct{ gamma, p, u, rhoLeft, rhoRight, tail, shock float64 }{
		{5.0 / 3, 0.2939451877, 0.8411948522, 0.4796890587, 0.2298057493, -0.1694013125, 1.8444733671},
		{1.1, 0.3188682147, 1.0619610119, 0.3537834250, 0.3512093212, 0.0662502143, 1.6487853116},
		{1.4, 0.3031301781, 0.9274526200, 0.4263194282, 0.2655737117, -0.0702728126, 1.7521557320},
		{2, 0.2859752782, 0.7600624292, 0.5347665642, 0.2043443363, -0.2741199186, 1.9574737134},
	} {
		sound := math.Sqrt(c.gamma)
		fan := 2 * (sound - 0.5) / (c.gamma + 1)
		a := 1 - (c.gamma-1)*fan/(2*sound)
		for speed, want := range map[float64]State{
			math.Inf(-1): left, -sound - 1e-9: left,
			-0.5:           {math.Pow(a, 2/(c.gamma-1)), fan, math.Pow(a, 2*c.gamma/(c.gamma-1))},
			c.tail - 1e-10: {c.rhoLeft, c.u, c.p},
			c.u - 1e-9:     {c.rhoLeft, c.u, c.p}, c.u + 1e-9: {c.rhoRight, c.u, c.p},
			c.shock - 1e-9: {c.rhoRight, c.u, c.p}, c.shock + 1e-9: right, math.Inf(1): right,
		} {
			if got := Sample(speed, c.gamma, left, right); !near(got, want, 1e-9) {
				t.Errorf("gamma %v at %v: got %v, want %v", c.gamma, speed, got, want)
			}
		}
	}
}

// Over a range that holds all waves, mass, momentum and energy change by the fluxes at its ends.
func TestConservation(t *testing.T) {
	const gamma, reach, cells = 1.4, 16.0, 4000
	densities := func(s State) (conserved, flux State) {
		energy := s.P/(gamma-1) + s.Rho*s.U*s.U/2
		return State{s.Rho, s.Rho * s.U, energy}, State{s.Rho * s.U, s.Rho*s.U*s.U + s.P, s.U * (energy + s.P)}
	}
	add := func(sum *State, factor float64, s State) {
		*sum = State{sum.Rho + factor*s.Rho, sum.U + factor*s.U, sum.P + factor*s.P}
	}
	pairs := [][2]State{{{1, -5, 0.4}, {1, 4, 0.4}}, {{1, 0, 1}, {}}, {{}, {1, 1, 1}}, {{1, -2, 0.4}, {1, 2, 0.4}}, {{1, 1, 1}, {1, -1, 1}}}
	random := rand.New(rand.NewPCG(1, 1))
	state := func() State { return State{0.2 + random.Float64(), 2*random.Float64() - 1, 0.1 + random.Float64()} }
	for range 8 {
		pairs = append(pairs, [2]State{state(), state()})
	}
	for _, pair := range pairs {
		var got, want State
		for i := range cells {
			conserved, _ := densities(Sample(reach*(2*(float64(i)+0.5)/cells-1), gamma, pair[0], pair[1]))
			add(&got, 2*reach/cells, conserved)
		}
		for i, sign := range []float64{1, -1} {
			conserved, flux := densities(pair[i])
			add(&want, reach, conserved)
			add(&want, sign, flux)
		}
		if !near(got, want, 0.04) {
			t.Errorf("%v: the totals are %v, want %v", pair, got, want)
		}
	}
}

// A fan keeps its entropy and its Riemann invariant, from its head at u - c to the vacuum at u + 2c/(gamma - 1).
func TestFansIntoVacuum(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		gamma, s := 1.1+random.Float64(), State{0.1 + random.Float64(), 4*random.Float64() - 2, 0.1 + random.Float64()}
		sound := math.Sqrt(gamma * s.P / s.Rho)
		head, front := s.U-sound, s.U+2*sound/(gamma-1)
		share := random.Float64()
		inside := front + share*(head-front)
		fan := State{s.Rho * math.Pow(share, 2/(gamma-1)), inside + share*sound, s.P * math.Pow(share, 2*gamma/(gamma-1))}
		// The vacuum is there from the start, or opens behind a gas that flees.
		for _, other := range []State{{}, {U: -50}, {1, front + 40, 1}} {
			for speed, want := range map[float64]State{head - 1e-9: s, inside: fan, front + 1e-3: {U: front + 1e-3}} {
				if got := Sample(speed, gamma, s, other); !near(got, want, 1e-9) {
					t.Fatalf("%v beside %v at %v: got %v, want %v", s, other, speed, got, want)
				}
				if got := Sample(-speed, gamma, other.mirrored(), s.mirrored()); !near(got, want.mirrored(), 1e-9) {
					t.Fatalf("the mirror image of %v beside %v at %v: got %v", s, other, speed, got)
				}
			}
		}
	}
}

// Between two equal fans the pressure has a closed form, which falls to 0 as they part at 2c/(gamma - 1).
func TestNearVacuum(t *testing.T) {
	const gamma = 1.4
	for _, share := range []float64{0.5, 1e-2, 1e-4, 1e-6} {
		u := (1 - share) * 2 * math.Sqrt(gamma) / (gamma - 1)
		if got, want := Sample(0, gamma, State{1, -u, 1}, State{1, u, 1}), math.Pow(share, 7); !(math.Abs(got.P/want-1) < 1e-7) || got.U != 0 {
			t.Errorf("at %v: got %v, want the pressure %v", u, got, want)
		}
	}
	if got := Sample(2, gamma, State{}, State{}); got != (State{U: 2}) {
		t.Errorf("between two vacuums: got %v", got)
	}
}

func TestVacuumAndInvalidStates(t *testing.T) {
	if got := Sample(0.1, 1.4, State{1, -5, 0.4}, State{1, 5, 0.4}); got != (State{U: 0.1}) {
		t.Errorf("between two fast fans: got %v", got)
	}
	gas := State{1, 0, 1}
	for _, got := range []State{Sample(0, 1, gas, gas), Sample(math.NaN(), 1.4, gas, gas), Sample(0, 1.4, gas, State{1, 0, -1})} {
		if !math.IsNaN(got.Rho) {
			t.Errorf("got %v, want NaN", got)
		}
	}
}
