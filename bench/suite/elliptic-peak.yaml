title: Poisson equation with a sharply peaked source
domain:
  x: [0, 1]
  y: [0, 1]
constants:
  a: 1000
unknowns: [u]
define:
  r2: (x - 0.6)^2 + (y - 0.45)^2
equations:
  - -lap(u) = 4*a*(1 - a*r2)*exp(-a*r2)
conditions:
  boundary: u = 0 # the peak has fallen to 1e-69 there
reference:
  u: exp(-a*r2)
