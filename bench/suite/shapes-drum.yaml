title: A circular drum that swings in a mode with one nodal line
domain:
  x, y: disk([0, 0], 1)
  t: [0, 1]
constants:
  k: 3.8317059702075125
define:
  r: sqrt(x^2 + y^2)
  mode: besselj(1, k*r)*x/r
unknowns: [u]
equations:
  - u_tt = lap(u)
conditions:
  t = 0: [u = mode, u_t = 0]
  boundary: u = 0
reference:
  u: mode*cos(k*t)
