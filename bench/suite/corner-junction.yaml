title: Laplace equation where a held edge turns into an insulated one
domain: {x: [-1, 1], y: [0, 1]}
unknowns: [u]
define:
  mode(k): (x^2 + y^2)^(k/2)*sin(k*atan2(y, x))
  exact: mode(0.5) + 0.3*mode(1.5)
equations:
  - lap(u) = 0
conditions:
  y = 0 and x > 0: u = 0
  y = 0 and x < 0: dn(u) = 0
  elsewhere: u = exact
reference:
  u: exact
