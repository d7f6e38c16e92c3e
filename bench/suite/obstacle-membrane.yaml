title: A membrane stretched over a paraboloid
domain:
  x: [-1, 1]
  y: [-1, 1]
constants:
  a: 0.4
unknowns: [u]
define:
  r2: x^2 + y^2
  obstacle: 1 - r2
  free: 1 - a^2 - a^2*log(r2/a^2)
equations:
  - min(-lap(u), u - obstacle) = 0
conditions:
  boundary: u = free
reference:
  u: if(r2 < a^2, obstacle, free)
