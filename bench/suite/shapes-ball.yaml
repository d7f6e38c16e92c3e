title: A steel ball that cools in a bath, in SI units
domain:
  x, y, z: ball([0, 0, 0], R)
  t: [0, 20]
constants:
  R: 0.02
  k: 45
  capacity: 7800*480
  h: k/R
  m: pi/(2*R)
define:
  r: sqrt(x^2 + y^2 + z^2)
  mode: sin(m*r)/(m*r)
unknowns: [T]
equations:
  - capacity*T_t = k*lap(T)
conditions:
  t = 0: T = 300 + 500*mode
  boundary: -k*dn(T) = h*(T - 300)
reference:
  T: 300 + 500*mode*exp(-k*m^2*t/capacity)
