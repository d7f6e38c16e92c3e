title: Values on a circle
domain:
  x, y: disk([0, 0], 1)
unknowns: [u]
define:
  exact: sin(3*x)*cos(2*y) + x*y
equations:
  - lap(u) = lap(exact)
conditions:
  boundary: u = x*y + sin(3*x)*cos(2*y)*(x^2 + y^2)^2 # the same on the circle only
reference:
  u: exact
