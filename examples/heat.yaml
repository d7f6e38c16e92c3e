# The heat equation u_t = k u_xx in a rod with cold ends. Of its two modes, the
# finer decays nine times as fast.
#
# Source:   separation of variables
# Command:  gridless solve examples/heat.yaml
# Expected: a relative L2 error below 1e-3
title: Heat equation
domain:
  x: [0, 1]
  t: [0, 1]
constants:
  k: 0.1
unknowns: [u]
equations:
  - u_t = k*u_xx
conditions:
  t = 0: u = sin(pi*x) + sin(3*pi*x)/2
  boundary: u = 0
reference:
  u: exp(-k*pi^2*t)*sin(pi*x) + exp(-9*k*pi^2*t)*sin(3*pi*x)/2
