title: Cooling of a disk
domain:
  x, y: disk([0, 0], 1)
  t: [0, 1]
unknowns: [u]
define:
  mode: y*(1 - x^2 - y^2)*exp(x)
  exact: mode*exp(-2*t)
equations:
  - u_t - 0.1*lap(u) = dt(exact) - 0.1*lap(exact)
conditions:
  t = 0: u = mode
  boundary: u = 0
reference:
  u: exact
