title: Poisson equation with a fine ripple on a slow wave
domain:
  x: [0, 1]
unknowns: [u]
equations:
  - -u_xx = 4*pi^2*sin(2*pi*x) + 250*pi^2*sin(50*pi*x)
conditions:
  x = 0 or x = 1: u = 0
reference:
  u: sin(2*pi*x) + 0.1*sin(50*pi*x)
