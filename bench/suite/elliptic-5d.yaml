title: Poisson equation in five dimensions
domain:
  x: {range: [-1, 1], dim: 5}
unknowns: [u]
define:
  r2: sum(x^2)
equations:
  - -lap(u) = (5 - r2)*exp(-r2/2)
conditions:
  boundary: u = exp(-r2/2)
reference:
  u: exp(-r2/2)
