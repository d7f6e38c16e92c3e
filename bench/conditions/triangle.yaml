title: Zero on a triangle, with a source
domain:
  x, y: polygon([0, 0], [1, 0], [1, 1])
unknowns: [u]
define:
  exact: sin(pi*x)*sin(3*pi*y) - sin(3*pi*x)*sin(pi*y)
equations:
  - -lap(u) = 10*pi^2*exact
conditions:
  boundary: u = 0
reference:
  u: exact
