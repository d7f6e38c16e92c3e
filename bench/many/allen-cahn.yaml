# Han, Jentzen and E (PNAS 2018). The reference is a finite-difference solution in the radius.
title: Allen-Cahn equation in 100 dimensions
domain:
  x: {range: [-inf, inf], dim: 100, around: 0}
  t: [0, 0.3]
unknowns: [u]
equations:
  - u_t = lap(u) + u - u^3
conditions:
  t = 0: u = 1/(2 + 0.4*sum(x^2))
reference:
  - {u: 0.052781, at: {x: 0, t: 0.3}}
train:
  goal: u(x=0, t=0.3)
