title: Poisson equation on an L, with the singularity of its inner corner
domain:
  x, y: box([-1, -1], [1, 1]) - box([0, -1], [1, 0])
unknowns: [u]
define:
  angle: 3*pi/4 + atan2(-x - y, y - x)
  singular: (x^2 + y^2)^(1/3)*sin(2*angle/3)
  exact: (1 - x^2)*(1 - y^2)*singular
equations:
  - lap(u) = lap(exact)
conditions:
  boundary: u = 0
reference:
  u: exact
