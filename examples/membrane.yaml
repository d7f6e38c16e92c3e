# The four lowest modes of a rectangular membrane. The last two lie close together.
#
# Source:   separation of variables
# Command:  gridless solve examples/membrane.yaml
# Expected: a relative L2 error below 1e-3
title: Modes of a membrane
domain:
  x: [0, a]
  y: [0, b]
constants:
  a: 2
  b: 1.3
unknowns: [u]
eigen: {value: k, modes: 4}
define:
  m: if(mode = 2, 2, if(mode = 4, 3, 1))
  n: if(mode = 3, 2, 1)
equations:
  - lap(u) + k^2*u = 0
conditions:
  boundary: u = 0
reference:
  u: 2/sqrt(a*b)*sin(m*pi*x/a)*sin(n*pi*y/b)
  k: pi*sqrt((m/a)^2 + (n/b)^2)
