title: Clamped Kirchhoff plate
domain:
  x: [0, 1]
  y: [0, 1]
unknowns: [w]
define:
  load: 4*pi^4*(4*cos(2*pi*x)*cos(2*pi*y) - cos(2*pi*x) - cos(2*pi*y))
equations:
  - lap(lap(w)) = load
conditions:
  boundary:
    - w = 0
    - dn(w) = 0
reference:
  w: sin(pi*x)^2*sin(pi*y)^2
