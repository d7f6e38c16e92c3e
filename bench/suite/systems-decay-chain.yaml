title: Decay chain of polonium-218, lead-214 and bismuth-214, in minutes
domain:
  t: [0, 180]
constants:
  k1: log(2)/3.1
  k2: log(2)/26.8
  k3: log(2)/19.9
  N0: 1e6
unknowns: [Po, Pb, Bi]
define:
  bateman(a, b, c): exp(-a*t)/((b - a)*(c - a))
equations:
  - dt(Po) = -k1*Po
  - dt(Pb) = k1*Po - k2*Pb
  - dt(Bi) = k2*Pb - k3*Bi
conditions:
  t = 0: [Po = N0, Pb = 0, Bi = 0]
reference:
  Po: N0*exp(-k1*t)
  Pb: N0*k1/(k2 - k1)*(exp(-k1*t) - exp(-k2*t))
  Bi: N0*k1*k2*(bateman(k1, k2, k3) + bateman(k2, k3, k1) + bateman(k3, k1, k2))
