title: Three years of a circular Kepler orbit, in astronomical units
domain:
  t: [0, 3]
constants:
  GM: 4*pi^2
unknowns: [x, y]
define:
  r: sqrt(x^2 + y^2)
equations:
  - x_tt = -GM*x/r^3
  - y_tt = -GM*y/r^3
conditions:
  t = 0: [x = 1, y = 0, x_t = 0, y_t = 2*pi]
reference:
  x: cos(2*pi*t)
  y: sin(2*pi*t)
