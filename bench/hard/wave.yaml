# From PINNacle.
title: A wave of two modes
domain: {x: [0, 1], t: [0, 1]}
unknowns: [u]
equations:
  - u_tt = 4*u_xx
conditions:
  boundary: u = 0
  t = 0: [u = sin(pi*x) + sin(4*pi*x)/2, u_t = 0]
reference:
  u: sin(pi*x)*cos(2*pi*t) + sin(4*pi*x)*cos(8*pi*t)/2
train: {tolerance: 1e-5}
