title: Screened Poisson equation with only fluxes given
domain:
  x: [0, 2]
  y: [0, 1]
unknowns: [u]
equations:
  - u - lap(u) = (1 + 5*pi^2)*cos(pi*x)*cos(2*pi*y) + x^2/2 - 1
conditions:
  x = 2: dn(u) = 2
  elsewhere: dn(u) = 0
reference:
  u: cos(pi*x)*cos(2*pi*y) + x^2/2
