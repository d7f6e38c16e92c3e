# A bound state of two solitons breathes. The reference's columns u and v are the parts of h.
# reference: schrodinger.csv
title: Nonlinear Schrödinger equation
domain:
  x: {range: [-5, 5], periodic: true}
  t: [0, pi/2]
unknowns:
  h: {complex: true}
define:
  u: re(h)
  v: im(h)
equations:
  - i*h_t + h_xx/2 + abs(h)^2*h = 0
conditions:
  t = 0: h = 2*sech(x)
train: {tolerance: 5e-5}
