# From PINNacle: ten waves along x, and half a wave along y.
title: Anisotropic heat equation
domain: {x: [0, 1], y: [0, 1], t: [0, 5]}
unknowns: [u]
equations:
  - u_t = u_xx/(500*pi)^2 + u_yy/pi^2
conditions:
  boundary: u = 0
  t = 0: u = sin(20*pi*x)*sin(pi*y)
reference:
  u: sin(20*pi*x)*sin(pi*y)*exp(-1.0016*t)
