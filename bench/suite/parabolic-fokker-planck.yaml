title: Fokker-Planck equation of a particle that relaxes in a harmonic trap
domain:
  x: [-6, 6]
  t: [0, 3]
constants:
  k: 1
  D: 0.5
  x0: 2
  s0: 0.15
unknowns: [p]
define:
  variance: D/k + (s0^2 - D/k)*exp(-2*k*t)
equations:
  - p_t = dx(k*x*p) + D*p_xx
conditions:
  t = 0: p = exp(-(x - x0)^2/(2*s0^2))/sqrt(2*pi*s0^2)
  boundary: p = 0
reference:
  p: exp(-(x - x0*exp(-k*t))^2/(2*variance))/sqrt(2*pi*variance)
